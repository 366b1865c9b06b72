#include "runtime/base/graph_keeper.h"

#include <ATen/core/Dict.h>
#include <torch/csrc/autograd/variable.h>

#include <new>

namespace capi::runtime {

void GraphKeeper::add(const NodePointer& node) noexcept {
  try {
    if (node) nodes_.push_back(node);
  } catch (const std::bad_alloc&) {
    return;  // LibTorch then frees it in its own way
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): get_backward_view throws only without has_bw_view
void GraphKeeper::keep(const c10::TensorImpl& tensor) noexcept {
  const auto* const meta = static_cast<const torch::autograd::AutogradMeta*>(tensor.autograd_meta());
  if (meta == nullptr) return;
  const auto keep_if_last = [this](const at::Tensor& held) {
    if (held.defined() && held.use_count() == 1) keep(*held.unsafeGetTensorImpl());
  };
  add(meta->grad_fn_);
  keep_if_last(meta->grad_);
  if (!meta->is_view_) return;
  const auto* const view = static_cast<const torch::autograd::DifferentiableViewMeta*>(meta);
  if (view->has_bw_view()) keep_if_last(view->get_backward_view().base_);
}

void GraphKeeper::keep(const c10::IValue& value) noexcept {
  if (value.use_count() != 1) return;
  if (value.isTensor()) {
    keep(*value.unsafeToTensorImpl());
  } else if (value.isList() || value.isTuple()) {
    for (const c10::IValue& item : value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef())
      keep(item);
  } else if (value.isGenericDict()) {
    for (const auto& entry : value.toGenericDict()) keep(entry.value());
  }
}

// A node's successors are held while it is freed, so its destructor goes no further.
void GraphKeeper::free_in_a_loop() noexcept {
  while (!nodes_.empty()) {
    const NodePointer node = std::move(nodes_.back());
    nodes_.pop_back();
    if (node.use_count() != 1) continue;
    for (const torch::autograd::Edge& edge : node->next_edges()) add(edge.function);
  }
}

}  // namespace capi::runtime
