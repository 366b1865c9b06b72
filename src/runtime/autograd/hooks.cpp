// LibTorch removes a hook by its place in a list that an in-place operator replaces, never shrinks that list, and
// destroys a hook even while it runs. So it gets one hook of ours for each tensor, which calls the host's.
#include "declared/autograd/hooks.h"

#include <torch/csrc/autograd/variable.h>

#include <map>
#include <mutex>

#include "runtime/autograd/hook.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {

// No host code runs under the lock, so a hook or its destructor may add and remove hooks.
class HookList {
 public:
  uint64_t add(const std::shared_ptr<TensorHook>& hook) {
    const std::scoped_lock lock(mutex_);
    hooks_.emplace(++last_number_, hook);
    return last_number_;
  }

  std::shared_ptr<TensorHook> take(uint64_t number) {
    const std::scoped_lock lock(mutex_);
    auto node = hooks_.extract(number);
    return node ? std::move(node.mapped()) : nullptr;
  }

  // As in Python, the hooks that run are those there were at the start.
  at::Tensor run(at::Tensor grad) {
    for (const std::shared_ptr<TensorHook>& hook : snapshot()) {
      at::Tensor replacement = (*hook)(grad);
      if (!replacement.defined()) continue;
      check_replacement(grad, replacement);
      grad = std::move(replacement);
    }
    return grad;
  }

 private:
  std::vector<std::shared_ptr<TensorHook>> snapshot() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<TensorHook>> hooks;
    hooks.reserve(hooks_.size());
    for (const auto& entry : hooks_) hooks.push_back(entry.second);
    return hooks;
  }

  static void check_replacement(const at::Tensor& grad, const at::Tensor& replacement) {
    if (!grad.defined()) throw BadCallback("a hook gave a tensor in place of a gradient that is NULL");
    const auto shape = [](const at::Tensor& tensor) {
      return c10::str(tensor.sizes(), " ", c10::getDtypeNames(tensor.scalar_type()).first, " on ", tensor.device());
    };
    if (replacement.dtype() != grad.dtype() || replacement.device() != grad.device() ||
        !replacement.is_same_size(grad)) {
      throw BadCallback("a hook gave ", shape(replacement), " in place of a gradient of ", shape(grad));
    }
  }

  std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<TensorHook>> hooks_;
  uint64_t last_number_ = 0;
};

namespace {

struct RunHooks {
  std::shared_ptr<HookList> list;
  at::TensorBase operator()(const at::TensorBase& grad) const { return list->run(at::Tensor(grad)); }
};

std::shared_ptr<HookList> hooks_of(const at::Tensor& tensor) {
  tensor.grad_fn();  // a view whose base has changed gets its new step, and a new list, only when asked
  const torch::autograd::AutogradMeta* meta = torch::autograd::impl::get_autograd_meta(tensor);
  if (meta != nullptr && meta->cpp_hooks_list_ && !meta->cpp_hooks_list_->empty()) {
    if (const auto* ours = meta->cpp_hooks_list_->back().target<RunHooks>()) return ours->list;
  }
  auto list = std::make_shared<HookList>();
  at::impl::GetVariableHooks()->_register_hook(tensor, RunHooks{list});
  return list;
}

}  // namespace

Ref<Hook> tensor_register_hook(const at::Tensor& self, TensorHook hook) {
  if (!self.requires_grad()) throw InvalidArgument("self", "does not require a gradient, so no hook would run");
  auto result = c10::make_intrusive<Hook>();
  const std::shared_ptr<HookList> list = hooks_of(self);
  result->number = list->add(std::make_shared<TensorHook>(std::move(hook)));
  result->list = list;
  return result;
}

void hook_remove(Hook& self) {
  if (const std::shared_ptr<HookList> list = self.list.lock()) list->take(self.number);
}

}  // namespace capi::runtime
