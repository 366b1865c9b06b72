#include "thc/results.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <vector>

#include "thc/geometry.h"

namespace capi::thc {
namespace {

// Whether two of its places may be one element, as in an expanded or an unfolded tensor.
bool may_repeat_elements(const at::Tensor& tensor) {
  if (tensor.is_non_overlapping_and_dense()) return false;
  std::vector<std::pair<int64_t, int64_t>> dimensions;
  for (int64_t d = 0; d < tensor.dim(); ++d) {
    if (tensor.size(d) > 1) dimensions.emplace_back(tensor.stride(d), tensor.size(d));
  }
  std::ranges::sort(dimensions);
  int64_t reach = 0;
  for (const auto& [stride, size] : dimensions) {
    if (stride <= reach) return true;
    reach += stride * (size - 1);
  }
  return false;
}

bool can_write_directly(const at::Tensor& target, const Inputs& inputs) {
  const auto meets = [&](const at::Tensor& input) { return may_overlap(target, input); };
  const auto meets_out_of_step = [&](const at::Tensor& input) {
    return meets(input) && !is_same_view(target, input);
  };
  return !may_repeat_elements(target) && std::ranges::none_of(inputs.in_step, meets_out_of_step) &&
         std::ranges::none_of(inputs.others, meets);
}

}  // namespace

void compute(const Operand& self, at::Device device, at::IntArrayRef sizes, const Inputs& inputs, Kernel kernel) {
  at::Tensor target = resized(*self, device, sizes);
  if (target.numel() > 0) {
    const bool direct = target.device() == device && can_write_directly(target, inputs);
    at::Tensor out = direct ? target : at::empty(target.sizes(), target.options().device(device));
    kernel(out);
    if (!direct) copy_elements(target, out);
  }
  commit(self, std::move(target));
}

void update(const Operand& self, at::TensorList inputs, Kernel kernel) {
  if (self->numel() == 0) return;
  if (may_repeat_elements(*self))
    self.refuse("is expanded or unfolded, so a write to one place would reach others");
  const bool direct = can_write_directly(*self, {.others = inputs});
  at::Tensor out = direct ? *self : self->clone(at::MemoryFormat::Contiguous);
  kernel(out);
  if (!direct) copy_elements(*self, out);
}

void assign(std::initializer_list<Assignment> assignments) {
  std::vector<at::Tensor> targets;
  for (const auto& [result, value, by_columns] : assignments) {
    const at::DimVector strides = by_columns ? at::DimVector{1, value.size(0)} : at::DimVector();
    targets.push_back(resized(*result, value.device(), value.sizes(), strides));
  }
  auto target = targets.begin();
  for (const Assignment& assignment : assignments) {
    copy_elements(*target, assignment.value);
    commit(assignment.result, std::move(*target++));
  }
}

void assign(const Operand& result, const at::Tensor& value) { assign({{result, value}}); }

void copy_elements(const at::Tensor& target, const at::Tensor& source) {
  if (target.numel() == 0 || is_same_view(target, source)) return;
  at::Tensor to = target;
  at::Tensor from = may_overlap(target, source) ? source.clone() : source;
  // LibTorch refuses to write an expanded tensor. TH let the last write win.
  for (int64_t d = 0; d < to.dim(); ++d) {
    if (to.stride(d) != 0) continue;
    from = from.narrow(d, to.size(d) - 1, 1);
    to = to.narrow(d, 0, 1);
  }
  to.copy_(from);
}

void commit(const Operand& self, at::Tensor value) {
  if (!self->is_same(value)) self.box().value = std::move(value);
}

}  // namespace capi::thc
