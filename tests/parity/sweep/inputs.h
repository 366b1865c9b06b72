// Inputs for real kernels, made up from an operator's schema: its types, and the names of its arguments.
#pragma once

#include <ATen/core/Tensor.h>

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "parity/sweep/overload.h"

enum class Form : uint8_t { Dense, NonContiguous, Coo, Csr, Mkldnn, Quantized, PerChannel, Nested };

// One way of making them up. Most do not suit a given operator, which LibTorch then says.
struct Recipe {
  std::string name;
  std::vector<int64_t> shape;
  at::ScalarType dtype = at::kFloat;
  Form form = Form::Dense;     // of the first tensor
  bool all_in_form = false;    // of the others too
  bool set_optionals = false;  // or else None
  bool tailored = false;       // with what the operator's family is known to need
  at::Device device = at::kCPU;
};

std::span<const Recipe> recipes();

// Values for the function's parameters. The same seed gives equal values, in new tensors. The outputs of an `out`
// overload are shaped like `outputs`, where there are any.
Values make_inputs(const nlohmann::json& function, const Overload& overload, const Recipe& recipe,
                   const Values& outputs);

// Random values, kept small and positive so that they serve as probabilities, sizes and indices too.
at::Tensor sample(at::IntArrayRef shape, at::ScalarType dtype = at::kFloat);
