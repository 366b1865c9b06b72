// The functions that the unmanaged layer calls here may throw std::bad_alloc: its guard stands around them.
#include "managed/callbacks.h"

#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/exported.h"
#include "core/list_check.h"
#include "managed/handles.h"
#include "managed/thread.h"
#include "unmanaged/guard.h"

namespace capi {
namespace {

// The managed handles that the host gets for one call, and the scopes that it opens in it. Both end with this.
class Loan {
 public:
  Loan() : thread_(this_thread()) {
    if (thread_ == nullptr) throw std::bad_alloc();
    context_ = thread_->current;
    outer_scope_ = thread_->scopes().innermost();
    outer_fence_ = std::exchange(thread_->scopes().fence, outer_scope_);
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  // Scopes are numbered in the order in which they were entered.
  ~Loan() {
    while (thread_->current == context_ && thread_->scopes().innermost() > outer_scope_) thread_->scopes().leave();
    if (thread_->current == context_) thread_->scopes().fence = outer_fence_;
    capi_m_release_array(handles_.data(), std::ssize(handles_));
  }

  template <class Managed>
  Managed lend(typename HandleTraits<Managed>::Unmanaged object) {
    if (object == nullptr) return nullptr;
    void*& handle = handles_.emplace_back();
    handle = adopt_handle(object, HandleTraits<Managed>::kind, "callback");
    if (handle == nullptr) throw std::bad_alloc();
    capi_u_retain(object);
    return static_cast<Managed>(handle);
  }

  std::vector<capi_m_tensor> lend_all(const capi_u_tensor* tensors, int64_t count) {
    std::vector<capi_m_tensor> lent(count);
    for (int64_t i = 0; i < count; ++i) lent[i] = lend<capi_m_tensor>(tensors[i]);
    return lent;
  }

 private:
  ManagedThread* thread_;
  capi_context* context_ = nullptr;
  uint64_t outer_scope_ = 0;
  uint64_t outer_fence_ = 0;
  std::vector<void*> handles_;
};

// Gives `objects` a reference of its own for each handle that the host returned, and releases those. All are read
// before any is released, so one handle may stand twice.
capi_error* take_results(capi_error* outcome, const capi_m_tensor* handles, int64_t count, Place place,
                         capi_u_tensor* objects) noexcept {
  for (int64_t i = 0; outcome == nullptr && i < count; ++i) {
    if (handles[i] == nullptr) continue;
    if (place.item >= 0) place.item = i;
    void* const object = pin_handle(handles[i], HandleTraits<capi_m_tensor>::kind, place, outcome);
    if (object == nullptr) break;
    objects[i] = static_cast<capi_u_tensor>(capi_u_retain(object));
    unpin_handle(handles[i]);
  }
  capi_m_release_array(static_cast<const void*>(handles), count);
  return outcome;
}

capi_error* call_tensor_hook(void* relayed, capi_u_tensor grad, capi_u_tensor* replacement) {
  const auto& host = *static_cast<Relayed<capi_m_tensor_hook>*>(relayed);
  Loan loan;
  capi_m_tensor result = nullptr;
  capi_error* const outcome = host.function(host.context, loan.lend<capi_m_tensor>(grad), &result);
  return take_results(outcome, &result, 1, {"tensor_hook", "replacement"}, replacement);
}

capi_error* call_loss_closure(void* relayed, capi_u_tensor* loss) {
  const auto& host = *static_cast<Relayed<capi_m_loss_closure>*>(relayed);
  const Loan loan;
  capi_m_tensor result = nullptr;
  capi_error* const outcome = host.function(host.context, &result);
  return take_results(outcome, &result, 1, {"loss_closure", "loss"}, loss);
}

// As take_results, for a list whose array it also frees. The unmanaged layer judges a list that makes no sense, and
// releases what it is given even after a failure.
capi_error* take_list(capi_error* outcome, capi_m_tensor* results, int64_t count, const char* callback,
                      capi_u_tensor** outputs) noexcept {
  const std::unique_ptr<void, void (*)(void*)> array(static_cast<void*>(results), capi_free);
  if (count == 0 || list_fault(array.get(), count) != nullptr) return outcome;
  *outputs = static_cast<capi_u_tensor*>(std::calloc(count, sizeof(capi_u_tensor)));
  if (*outputs == nullptr && outcome == nullptr) outcome = ran_out_of_memory();
  return take_results(outcome, results, count, {callback, "outputs", 0}, *outputs);
}

capi_error* call_autograd_pass(void* relayed, capi_u_autograd_ctx ctx, const capi_u_tensor* inputs,
                               int64_t inputs_count, capi_u_tensor** outputs, int64_t* outputs_count) {
  const auto& host = *static_cast<Relayed<capi_m_autograd_pass>*>(relayed);
  Loan loan;
  const std::vector<capi_m_tensor> lent = loan.lend_all(inputs, inputs_count);
  capi_m_tensor* results = nullptr;
  capi_error* const outcome = host.function(host.context, loan.lend<capi_m_autograd_ctx>(ctx), lent.data(),
                                            inputs_count, &results, outputs_count);
  return take_list(outcome, results, *outputs_count, "autograd_pass", outputs);
}

capi_error* call_tensor_function(void* relayed, const capi_u_tensor* inputs, int64_t inputs_count,
                                 capi_u_tensor** outputs, int64_t* outputs_count) {
  const auto& host = *static_cast<Relayed<capi_m_tensor_function>*>(relayed);
  Loan loan;
  const std::vector<capi_m_tensor> lent = loan.lend_all(inputs, inputs_count);
  capi_m_tensor* results = nullptr;
  capi_error* const outcome = host.function(host.context, lent.data(), inputs_count, &results, outputs_count);
  return take_list(outcome, results, *outputs_count, "tensor_function", outputs);
}

template <class Managed>
void destroy(void* relayed) {
  const std::unique_ptr<Relayed<Managed>> host(static_cast<Relayed<Managed>*>(relayed));
  if (host->destructor != nullptr) host->destructor(host->context);
}

// A NULL function is passed on for the unmanaged wrapper to judge.
template <class Unmanaged, class Managed>
Relayed<Unmanaged> relay_through(Unmanaged ours, ManagedCall& call, Relayed<Managed> host) noexcept {
  Relayed<Unmanaged> relayed{nullptr, host.context, host.destructor};
  if (host.function != nullptr) {
    if (auto* const kept = new (std::nothrow) Relayed<Managed>(host)) {
      relayed = {ours, kept, destroy<Managed>};
    } else {
      call.run_out_of_memory();
    }
  }
  call.on_refusal(relayed.context, relayed.destructor);
  return relayed;
}

}  // namespace

Relayed<capi_u_tensor_hook> relay(ManagedCall& call, capi_m_tensor_hook function, void* context,
                                  capi_destructor destructor) noexcept {
  return relay_through(call_tensor_hook, call, Relayed<capi_m_tensor_hook>{function, context, destructor});
}

Relayed<capi_u_autograd_pass> relay(ManagedCall& call, capi_m_autograd_pass function, void* context,
                                    capi_destructor destructor) noexcept {
  return relay_through(call_autograd_pass, call, Relayed<capi_m_autograd_pass>{function, context, destructor});
}

Relayed<capi_u_tensor_function> relay(ManagedCall& call, capi_m_tensor_function function, void* context,
                                      capi_destructor destructor) noexcept {
  return relay_through(call_tensor_function, call, Relayed<capi_m_tensor_function>{function, context, destructor});
}

Relayed<capi_u_loss_closure> relay(ManagedCall& call, capi_m_loss_closure function, void* context,
                                   capi_destructor destructor) noexcept {
  return relay_through(call_loss_closure, call, Relayed<capi_m_loss_closure>{function, context, destructor});
}

}  // namespace capi
