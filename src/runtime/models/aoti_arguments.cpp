#include "runtime/models/aoti_arguments.h"

#include <ATen/MemoryOverlap.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_strided.h>

#include <algorithm>
#include <set>

#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

// Export reports 2 for a size with no lower bound, and its code serves 1 too. It does not serve 0.
int64_t least_of(const ExpectedDim& dim) { return dim.least <= 2 ? 1 : dim.least; }

bool allows(const ExpectedDim& dim, int64_t size) {
  return dim.size ? size == *dim.size : size >= least_of(dim) && size <= dim.most;
}

std::string shape_in_words(const ExpectedInput& expected) {
  std::vector<std::string> dims;
  for (const ExpectedDim& dim : expected.dims) {
    const std::string range =
        c10::str(least_of(dim), dim.most == INT64_MAX ? " or more" : c10::str(" to ", dim.most));
    dims.push_back(dim.size ? std::to_string(*dim.size) : range);
  }
  return "[" + c10::Join(", ", dims) + "]";
}

void check_input(const at::Tensor& input, const ExpectedInput& expected, size_t place) {
  const auto refuse = [&](const auto& given, const auto& wanted) {
    return InvalidArgument("inputs", "has at ", place, " a tensor ", given, ", but the model was compiled for ",
                           wanted);
  };
  if (const std::string dtype(c10::getDtypeNames(input.scalar_type()).first); dtype != expected.dtype) {
    throw refuse("of " + dtype, expected.dtype);
  }
  if (expected.device_type && *expected.device_type != static_cast<int64_t>(input.device().type())) {
    throw refuse(c10::str("on ", input.device()), "another type of device");
  }
  if (!std::ranges::equal(expected.dims, input.sizes(), allows)) {
    throw refuse(c10::str("of the sizes ", input.sizes()), shape_in_words(expected));
  }
}

// The source does not say which size a dynamic one follows from, or how. But one with the same lower bound as all
// that are read is equal to one of them.
void check_shared_sizes(at::TensorList inputs, const std::vector<ExpectedInput>& expected) {
  std::set<int64_t> read;
  std::set<int64_t> bounds;
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (int64_t d = 0; d < inputs[i].dim(); ++d) {
      if (!expected[i].dims[d].is_read) continue;
      read.insert(inputs[i].size(d));
      bounds.insert(expected[i].dims[d].least);
    }
  }
  for (size_t i = 0; bounds.size() == 1 && i < inputs.size(); ++i) {
    for (int64_t d = 0; d < inputs[i].dim(); ++d) {
      const ExpectedDim& dim = expected[i].dims[d];
      if (dim.size || dim.least == 0 || !bounds.contains(dim.least) || read.contains(inputs[i].size(d))) continue;
      throw InvalidArgument(
          "inputs", "has at ", i, " a tensor of the sizes ", inputs[i].sizes(), ", but dimension ", d,
          " was compiled to share its size with an earlier dynamic one: ", c10::Join(" or ", read));
    }
  }
}

// A stride that depends on a dynamic size is not recorded. Those dimensions lie outside the others, in their order.
at::DimVector expected_strides(const ExpectedInput& expected, at::IntArrayRef sizes) {
  at::DimVector strides(sizes.size());
  int64_t extent = 1;
  for (size_t d = 0; d < sizes.size(); ++d) {
    strides[d] = expected.dims[d].stride.value_or(0);
    if (expected.dims[d].size != 1) extent = std::max(extent, strides[d] * sizes[d]);
  }
  for (size_t d = sizes.size(); d-- > 0;) {
    if (!expected.dims[d].stride) strides[d] = std::exchange(extent, extent * sizes[d]);
  }
  return strides;
}

bool lies_as(const at::Tensor& input, at::IntArrayRef strides) {
  for (int64_t d = 0; d < input.dim(); ++d) {
    if (input.size(d) > 1 && input.stride(d) != strides[d]) return false;
  }
  return !input.is_conj() && !input.is_neg();
}

at::Tensor bytes_of(const at::Tensor& tensor) {
  return at::empty({0}, tensor.options().dtype(at::kByte)).set_(tensor.storage());
}

}  // namespace

AotiArguments::AotiArguments(at::TensorList inputs, const std::optional<std::vector<ExpectedInput>>& expected) {
  if (expected && inputs.size() != expected->size()) {
    throw InvalidArgument("inputs", "has ", inputs.size(), " tensors, but the model takes ", expected->size());
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const at::Tensor& input = inputs[i];
    if (input.layout() != at::kStrided || input.is_nested() || input.is_meta() || input._is_zerotensor()) {
      throw InvalidArgument("inputs", "has at ", i, " a tensor with no block of memory");
    }
    if (expected) check_input(input, (*expected)[i], i);
  }
  if (expected) check_shared_sizes(inputs, *expected);
  for (size_t i = 0; i < inputs.size(); ++i) {
    at::Tensor& tensor = tensors_.emplace_back(inputs[i].detach());
    const at::DimVector strides =
        expected ? expected_strides((*expected)[i], tensor.sizes()) : at::DimVector(tensor.strides());
    if (lies_as(tensor, strides)) continue;
    const at::Tensor copy = at::empty_strided(tensor.sizes(), strides, tensor.options());
    if (at::has_internal_overlap(copy) == at::MemOverlap::Yes) {
      throw InvalidArgument("inputs", "has at ", i, " a tensor of the strides ", tensor.strides(),
                            ", but the model was compiled for an expanded one, of ", at::IntArrayRef(strides));
    }
    copy.copy_(tensor);
    copies_.push_back({std::exchange(tensor, copy), copy, bytes_of(copy).clone()});
  }
}

void AotiArguments::write_back() const {
  for (const Copy& each : copies_) {
    if (!bytes_of(each.copy).equal(each.bytes_before)) each.input.copy_(each.copy);
  }
}

}  // namespace capi::runtime
