#include "unmanaged/callbacks.h"

#include <ATen/core/functional.h>

#include <algorithm>

#include "core/exceptions.h"
#include "core/exported.h"
#include "core/handle_bit.h"
#include "core/list_check.h"
#include "runtime/autograd/autograd_ctx.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"
#include "unmanaged/handles.h"

namespace capi {
namespace {

// A std::function must be copyable, so the context is shared.
template <class Function>
class Callback {
 public:
  Callback(Function function, runtime::HostContext context, const char* name) : function_(function) {
    if (function == nullptr) refuse_null(name);
    context_ = std::make_shared<runtime::HostContext>(std::move(context));
  }

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    const runtime::ModeFence fence;
    const runtime::HostLocale locale;
    if (capi_error* error = function_(context_->get(), arguments...)) throw_host_error(error);
  }

 private:
  Function function_;
  std::shared_ptr<runtime::HostContext> context_;
};

capi_u_tensor lend(const at::Tensor& tensor) {
  return tensor.defined() ? reinterpret_cast<capi_u_tensor>(tensor.unsafeGetTensorImpl()) : nullptr;
}

// These two are where a callback writes a result. They release it, even if the callback failed after writing.
struct ReturnedTensor {
  capi_u_tensor handle = nullptr;

  ~ReturnedTensor() {
    if (!looks_managed(handle)) capi_u_release(handle);
  }

  static at::Tensor read(capi_u_tensor returned) {
    if (looks_managed(returned)) throw runtime::BadCallback("an unmanaged callback gave a managed handle");
    return returned != nullptr ? to_tensor(returned, "result") : at::Tensor();
  }
};

struct ReturnedTensors {
  capi_u_tensor* items = nullptr;
  int64_t count = 0;

  ~ReturnedTensors() {
    const bool readable = list_fault(static_cast<const void*>(items), count) == nullptr;
    for (int64_t i = 0; readable && i < count; ++i) const ReturnedTensor released{items[i]};
    capi_free(static_cast<void*>(items));
  }

  std::vector<at::Tensor> read() const {
    if (const char* fault = list_fault(static_cast<const void*>(items), count)) {
      throw runtime::BadCallback("the list that a callback gave ", fault);
    }
    std::vector<at::Tensor> tensors(count);
    for (int64_t i = 0; i < count; ++i) tensors[i] = ReturnedTensor::read(items[i]);
    return tensors;
  }
};

}  // namespace

runtime::TensorHook to_tensor_hook(capi_u_tensor_hook function, runtime::HostContext context, const char* name) {
  return [callback = Callback(function, std::move(context), name)](const at::Tensor& grad) {
    ReturnedTensor replacement;
    callback(lend(grad), &replacement.handle);
    return ReturnedTensor::read(replacement.handle);
  };
}

runtime::AutogradPass to_autograd_pass(capi_u_autograd_pass function, runtime::HostContext context,
                                       const char* name) {
  return
      [callback = Callback(function, std::move(context), name)](runtime::AutogradCtx& ctx, at::TensorList inputs) {
        const std::vector<capi_u_tensor> handles = c10::fmap(inputs, lend);
        ReturnedTensors outputs;
        callback(reinterpret_cast<capi_u_autograd_ctx>(&ctx), handles.data(), std::ssize(handles), &outputs.items,
                 &outputs.count);
        return outputs.read();
      };
}

runtime::TensorFunction to_tensor_function(capi_u_tensor_function function, runtime::HostContext context,
                                           const char* name) {
  return [callback = Callback(function, std::move(context), name)](at::TensorList inputs) {
    const std::vector<capi_u_tensor> handles = c10::fmap(inputs, lend);
    ReturnedTensors returned;
    callback(handles.data(), std::ssize(handles), &returned.items, &returned.count);
    std::vector<at::Tensor> outputs = returned.read();
    if (!std::ranges::all_of(outputs, &at::Tensor::defined))
      throw runtime::BadCallback("a function gave NULL as an output");
    return outputs;
  };
}

runtime::LossClosure to_loss_closure(capi_u_loss_closure function, runtime::HostContext context, const char* name) {
  return [callback = Callback(function, std::move(context), name)] {
    ReturnedTensor loss;
    callback(&loss.handle);
    if (loss.handle == nullptr) throw runtime::BadCallback("a closure gave no loss");
    return ReturnedTensor::read(loss.handle);
  };
}

}  // namespace capi
