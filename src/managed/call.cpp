#include "managed/call.h"

#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/exported.h"
#include "core/handle_bit.h"
#include "core/list_check.h"
#include "managed/handles.h"

namespace capi {

// The handles follow it in memory. They are copied because a result may be written over the caller's array.
struct ManagedCall::Pins {
  Pins* next;
  size_t count;

  const void** handles() noexcept { return reinterpret_cast<const void**>(this + 1); }
};

struct ManagedCall::Pending {
  Pending* next;
  Form form;
  uint8_t kind;
  size_t size;
  void* out;
  int64_t* count_out;
  int64_t count;
  union {
    void* pointer;
    std::array<std::byte, kLargestValue> bytes;
  };

  std::span<void*> handles() noexcept {
    if (form == Form::Handle) return {&pointer, 1};
    if (form != Form::HandleList || pointer == nullptr) return {};
    return {static_cast<void**>(pointer), static_cast<size_t>(count)};
  }
};

struct ManagedCall::Cleanup {
  Cleanup* next;
  void* context;
  capi_destructor destructor;
};

struct ManagedCall::Overflow {
  Overflow* next;
};

// Every size asked for is a multiple of 8.
void* ManagedCall::scratch(size_t bytes) noexcept {
  if (error_ != nullptr) return nullptr;
  if (bytes <= room_.size() - used_) {
    used_ += bytes;
    return room_.data() + used_ - bytes;
  }
  void* block = std::malloc(sizeof(Overflow) + bytes);
  if (block == nullptr) {
    error_ = out_of_memory_error();
    return nullptr;
  }
  overflow_ = new (block) Overflow{overflow_};
  return overflow_ + 1;
}

bool ManagedCall::pin_all(const void* const* handles, size_t count, uint8_t kind, const char* name, bool in_list,
                          void** objects) noexcept {
  void* memory = scratch(sizeof(Pins) + (count * sizeof(void*)));
  if (memory == nullptr) return false;
  pins_ = new (memory) Pins{pins_, 0};
  for (size_t i = 0; i < count; ++i) {
    const void* const handle = handles[i];
    objects[i] = nullptr;
    if (handle == nullptr) continue;
    objects[i] = pin_handle(handle, kind, {function_, name, in_list ? static_cast<int64_t>(i) : -1}, error_);
    if (objects[i] == nullptr) return false;
    pins_->handles()[pins_->count++] = handle;
  }
  return true;
}

void* ManagedCall::resolve_one(const void* handle, uint8_t kind, const char* name) noexcept {
  void* object = nullptr;
  pin_all(&handle, 1, kind, name, false, &object);
  return object;
}

const void* ManagedCall::resolve_list(const void* handles, int64_t count, uint8_t kind, const char* name) noexcept {
  if (list_fault(handles, count) != nullptr) return nullptr;
  const auto size = static_cast<size_t>(count);
  void* objects = scratch(size * sizeof(void*));
  pin_all(static_cast<const void* const*>(handles), size, kind, name, true, static_cast<void**>(objects));
  return objects;
}

void ManagedCall::on_refusal(void* context, capi_destructor destructor) noexcept {
  if (destructor == nullptr) return;
  if (void* memory = scratch(sizeof(Cleanup))) {
    cleanups_ = new (memory) Cleanup{cleanups_, context, destructor};
  } else {
    destructor(context);
  }
}

void ManagedCall::run_out_of_memory() noexcept {
  if (error_ == nullptr) error_ = out_of_memory_error();
}

ManagedCall::Places ManagedCall::expect(Form form, uint8_t kind, size_t size, void* out,
                                        int64_t* count_out) noexcept {
  void* memory = out != nullptr || count_out != nullptr ? scratch(sizeof(Pending)) : nullptr;
  if (memory == nullptr) return {nullptr, nullptr};
  results_ = new (memory) Pending{results_, form, kind, size, out, count_out, 0, {nullptr}};
  return {out != nullptr ? results_->bytes.data() : nullptr, &results_->count};
}

bool ManagedCall::adopt_results() noexcept {
  for (Pending* result = results_; result != nullptr; result = result->next) {
    for (void*& handle : result->handles()) {
      if (handle == nullptr) continue;
      void* const adopted = adopt_handle(handle, result->kind, function_);
      if (adopted == nullptr) return false;
      handle = adopted;
    }
  }
  return true;
}

void ManagedCall::write_results() noexcept {
  for (const Pending* result = results_; result != nullptr; result = result->next) {
    if (result->out != nullptr) std::memcpy(result->out, result->bytes.data(), result->size);
    if (result->count_out != nullptr) *result->count_out = result->count;
  }
}

// Some handles may have been adopted and the rest not; a handle's top bit tells which.
void ManagedCall::drop_results() noexcept {
  for (Pending* result = results_; result != nullptr; result = result->next) {
    for (void* handle : result->handles()) {
      (looks_managed(handle) ? capi_m_release : capi_u_release)(handle);
    }
    if (result->form == Form::Block || result->form == Form::HandleList) capi_free(result->pointer);
  }
}

capi_error* ManagedCall::finish(capi_error* outcome) noexcept {
  if (error_ != nullptr) {
    for (const Cleanup* cleanup = cleanups_; cleanup != nullptr; cleanup = cleanup->next) {
      cleanup->destructor(cleanup->context);
    }
    outcome = error_;
  }
  for (Pins* pins = pins_; pins != nullptr; pins = pins->next) {
    for (size_t i = 0; i < pins->count; ++i) unpin_handle(pins->handles()[i]);
  }
  if (outcome == nullptr && !adopt_results()) {
    drop_results();
    outcome = out_of_memory_error();
  }
  if (outcome == nullptr) write_results();
  while (overflow_ != nullptr) std::free(std::exchange(overflow_, overflow_->next));
  return outcome;
}

}  // namespace capi
