#pragma once

#include <ATen/core/Tensor.h>
#include <gtest/gtest.h>

// The same dtype, layout, device, shape, requires_grad and bits. Two undefined tensors are the same.
testing::AssertionResult same(const at::Tensor& actual, const at::Tensor& expected);
testing::AssertionResult same(at::TensorList actual, at::TensorList expected);

// All of that but the bits.
testing::AssertionResult same_metadata(const at::Tensor& actual, const at::Tensor& expected);

#define EXPECT_SAME(...) EXPECT_TRUE(same(__VA_ARGS__))
