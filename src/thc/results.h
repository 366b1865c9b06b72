// Writing a result, which may share memory with the inputs in any way. It takes its new sizes only on success.
#pragma once

#include <c10/util/FunctionRef.h>

#include <initializer_list>

#include "thc/arguments.h"

namespace capi::thc {

using Kernel = c10::function_ref<void(at::Tensor& out)>;

struct Inputs {
  // Each element is read only to make the result's element in the same place, so the result may be one of these.
  at::TensorList in_step{};
  at::TensorList others{};
};

// Gives `self` the sizes, on `device` if it has none yet, and has the kernel write every element.
void compute(const Operand& self, at::Device device, at::IntArrayRef sizes, const Inputs& inputs, Kernel kernel);

// Has the kernel change the elements of `self`.
void update(const Operand& self, at::TensorList inputs, Kernel kernel);

struct Assignment {
  const Operand& result;
  at::Tensor value;
  bool by_columns = false;  // for a matrix: lay it out as LAPACK does
};

// Each result takes the sizes and the elements of its value.
void assign(std::initializer_list<Assignment> assignments);
void assign(const Operand& result, const at::Tensor& value);

// Between tensors of the same sizes, on any devices and of any dtypes.
void copy_elements(const at::Tensor& target, const at::Tensor& source);

// Makes `self` that tensor, which view_of or resized gave.
void commit(const Operand& self, at::Tensor value);

}  // namespace capi::thc
