// Triangles of a matrix, and tensors joined.
#include <ATen/ops/cat.h>

#include <algorithm>
#include <vector>

#include "thc/call.h"
#include "thc/geometry.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

// LibTorch's own limit.
constexpr int64_t kMostDimensions = 64;

template <bool upper>
void triangle(const Call& /*call*/, const Operand& self, const Operand& src, const Int& k) {
  src.need_dims(2);
  const int64_t diagonal = std::clamp(k.value, -src->size(0), src->size(1));
  assign(self, upper ? src->triu(diagonal) : src->tril(diagonal));
}

at::Tensor padded(const at::Tensor& tensor, int64_t dims) {
  at::DimVector sizes(tensor.sizes());
  sizes.resize(dims, 1);
  return tensor.view(sizes);
}

void join(const Operand& result, std::vector<Operand> inputs, const Int& dimension) {
  if (dimension < 0 || dimension >= kMostDimensions) {
    dimension.refuse("is ", dimension.value, ", not from 0 to ", kMostDimensions - 1);
  }
  std::erase_if(inputs, [](const Operand& input) { return input.dims() == 0; });
  if (inputs.empty()) return assign(result, empty_tensor(at::kFloat));

  int64_t dims = dimension + 1;
  for (const Operand& input : inputs) dims = std::max(dims, input.dims());
  std::vector<at::Tensor> parts;
  at::DimVector sizes(padded(*inputs[0], dims).sizes());
  int64_t total = 0;
  for (const Operand& input : inputs) {
    const at::Tensor& part = parts.emplace_back(padded(*input, dims));
    sizes[dimension] = part.size(dimension);
    if (part.sizes() != sizes) {
      input.refuse("has the sizes ", input.sizes(), ", which do not join ", inputs[0].sizes(), " along dimension ",
                   dimension.value);
    }
    if (__builtin_add_overflow(total, sizes[dimension], &total)) input.refuse("makes the result too large");
  }
  sizes[dimension] = total;
  compute(result, parts[0].device(), sizes, {.others = parts},
          [&](at::Tensor& out) { at::cat_outf(parts, dimension.value, out); });
}

void join_two(const Call& /*call*/, const Operand& result, const Operand& ta, const Operand& tb,
              const Int& dimension) {
  join(result, {ta, tb}, dimension);
}

void join_array(const Call& call, const Operand& result, const Pointer<THCudaTensor*>& inputs, const Int& count,
                const Int& dimension) {
  if (count < 1) count.refuse("is ", count.value, ", not 1 or more");
  std::vector<Operand> operands(&*inputs, &*inputs + count);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (inputs.pointer[i] == nullptr) inputs.refuse("holds NULL as item ", i);
    operands[i].bind(call.argument_names, 2);
  }
  join(result, std::move(operands), dimension);
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

void THCudaTensor_tril(THCState* state, THCudaTensor* self, THCudaTensor* src, long k) {
  CALL(triangle<false>, self, src, k);
}

void THCudaTensor_triu(THCState* state, THCudaTensor* self, THCudaTensor* src, long k) {
  CALL(triangle<true>, self, src, k);
}

void THCudaTensor_cat(THCState* state, THCudaTensor* result, THCudaTensor* ta, THCudaTensor* tb, int dimension) {
  CALL(join_two, result, ta, tb, dimension);
}

void THCudaTensor_catArray(THCState* state, THCudaTensor* result, THCudaTensor** inputs, int numInputs,
                           int dimension) {
  CALL(join_array, result, inputs, numInputs, dimension);
}
