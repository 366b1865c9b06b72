// tests/parity/python runs the reader on what PyTorch writes.
#include "runtime/models/aoti_inputs.h"

#include <c10/util/StringUtil.h>
#include <gtest/gtest.h>

#include <random>

namespace {

using capi::runtime::ExpectedDim;
using capi::runtime::ExpectedInput;
using capi::runtime::read_expected_inputs;

std::vector<ExpectedInput> random_inputs(std::mt19937& random) {
  std::vector<ExpectedInput> inputs(1 + (random() % 12));
  for (ExpectedInput& input : inputs) {
    input = {random() % 2 == 0 ? "float32" : "int64", random() % 2, std::vector<ExpectedDim>(random() % 5)};
    for (ExpectedDim& dim : input.dims) {
      if (random() % 2 == 0) {
        dim.size = random();
      } else {
        dim = {.least = static_cast<int64_t>(random() % 9),
               .most = static_cast<int64_t>(random()),
               .is_read = random() % 2 == 0};
      }
      if (random() % 2 == 0) dim.stride = random();
    }
  }
  return inputs;
}

std::string as_source(const std::vector<ExpectedInput>& inputs, const char* line_end) {
  std::string source;
  const auto line = [&](const auto&... pieces) { source += c10::str("    ", pieces..., line_end); };
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string name = c10::str("arg", i, "_1");
    line("ConstantHandle ", name, " = ConstantHandle(input_handles[", i, "]);");
    line("int32_t ", name, "_expected_dtype = aoti_torch_dtype_", inputs[i].dtype, "();");
    line("int32_t ", name, "_expected_device_type = ", inputs[i].device_type.value_or(0), ";");
    for (size_t d = 0; d < inputs[i].dims.size(); ++d) {
      const ExpectedDim& dim = inputs[i].dims[d];
      if (dim.size) line("if (", *dim.size, " != ", name, "_size[", d, "]) {");
      if (!dim.size) line("if (", name, "_size[", d, "] < ", dim.least, ") {");
      if (!dim.size) line("if (", name, "_size[", d, "] > ", dim.most, ") {");
      if (dim.stride) line("if (", *dim.stride, " != ", name, "_stride[", d, "]) {");
      if (dim.is_read) line("int64_t s", d, " = ", name, "_size[", d, "];");
    }
  }
  return source;
}

TEST(AotiInputs, WhatIsWrittenIsReadBackAndADamagedSourceStaysWithinTheLimits) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int round = 0; round < 300; ++round) {
    const std::vector<ExpectedInput> inputs = random_inputs(random);
    std::string source = as_source(inputs, round % 2 == 0 ? "\n" : "\r\n");
    ASSERT_EQ(read_expected_inputs(source), inputs) << source;
    for (int change = 0; change < 20; ++change) source.insert(random() % source.size(), 1, "9-[\n_"[random() % 5]);
    source.resize(random() % source.size());
    for (const ExpectedInput& input : read_expected_inputs(source).value_or(std::vector<ExpectedInput>())) {
      ASSERT_TRUE(!input.dtype.empty() && std::ssize(input.dims) <= capi::runtime::kMostExpectedDims) << source;
    }
  }
}

TEST(AotiInputs, ASourceWithNoChecksGivesNothing) { EXPECT_FALSE(read_expected_inputs("int main() {}\n")); }

}  // namespace
