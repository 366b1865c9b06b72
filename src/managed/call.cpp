#include "managed/call.h"

#include <algorithm>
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
#include "unmanaged/guard.h"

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
inline void* ManagedCall::scratch(size_t bytes) noexcept {
  if (error_ != nullptr) return nullptr;
  if (bytes <= room_.size() - used_) {
    used_ += bytes;
    return room_.data() + used_ - bytes;
  }
  void* block = std::malloc(sizeof(Overflow) + bytes);
  if (block == nullptr) {
    error_ = ran_out_of_memory();
    return nullptr;
  }
  overflow_ = new (block) Overflow{overflow_};
  return overflow_ + 1;
}

[[gnu::noinline]] bool ManagedCall::move_singles() noexcept {
  void* const memory = scratch(sizeof(Pins) + sizeof singles_);
  if (memory == nullptr) return false;
  pins_ = new (memory) Pins{pins_, std::exchange(single_count_, 0)};
  std::ranges::copy(singles_, pins_->handles());
  return true;
}

void* ManagedCall::resolve_one(const void* handle, uint8_t kind, const char* name) noexcept {
  if (handle == nullptr || error_ != nullptr) return nullptr;
  if (single_count_ == singles_.size() && !move_singles()) [[unlikely]]
    return nullptr;
  void* const object = pin_handle(handle, kind, {function_, name, -1}, error_);
  if (object != nullptr) singles_[single_count_++] = handle;
  return object;
}

const void* ManagedCall::resolve_list(const void* handles, int64_t count, uint8_t kind, const char* name) noexcept {
  if (list_fault(handles, count) != nullptr) return nullptr;
  const auto size = static_cast<size_t>(count);
  auto* const objects = static_cast<void**>(scratch(size * sizeof(void*)));
  void* const memory = scratch(sizeof(Pins) + (size * sizeof(void*)));
  if (memory == nullptr) return nullptr;
  pins_ = new (memory) Pins{pins_, 0};
  const void** pinned = pins_->handles();
  for (int64_t i = 0; i < count; ++i) {
    const void* const handle = static_cast<const void* const*>(handles)[i];
    void* const object = handle != nullptr ? pin_handle(handle, kind, {function_, name, i}, error_) : nullptr;
    objects[i] = object;
    if (object != nullptr) {
      *pinned++ = handle;
    } else if (handle != nullptr) {
      break;
    }
  }
  pins_->count = pinned - pins_->handles();
  return error_ == nullptr ? static_cast<const void*>(objects) : nullptr;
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
  if (error_ == nullptr) error_ = ran_out_of_memory();
}

ManagedCall::Places ManagedCall::expect(Form form, uint8_t kind, size_t size, void* out,
                                        int64_t* count_out) noexcept {
  void* memory = out != nullptr || count_out != nullptr ? scratch(sizeof(Pending)) : nullptr;
  if (memory == nullptr) return {nullptr, nullptr};
  results_ = new (memory) Pending{results_, form, kind, size, out, count_out, 0, {nullptr}};
  return {out != nullptr ? results_->bytes.data() : nullptr, &results_->count};
}

void* ManagedCall::expect_handle(uint8_t kind, void* out) noexcept {
  return expect(Form::Handle, kind, sizeof(void*), out, nullptr).value;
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
  HandleTable::Cache* const cache = this_cache();
  for (size_t i = 0; i < single_count_; ++i) handle_table.unpin(cache, bits_of(singles_[i]));

  // Most calls succeed, take no list and give one handle.
  if (first_result_ != nullptr && outcome == nullptr && pins_ == nullptr && overflow_ == nullptr &&
      results_ == nullptr) [[likely]] {
    if (void* const adopted = adopt_handle(first_result_, first_kind_, function_)) {
      *static_cast<void**>(first_out_) = adopted;
      return nullptr;
    }
    capi_u_release(first_result_);
    return ran_out_of_memory();
  }
  return finish_in_full(outcome);
}

[[gnu::noinline]] capi_error* ManagedCall::finish_in_full(capi_error* outcome) noexcept {
  Pending first{nullptr, Form::Handle, first_kind_, sizeof(void*), first_out_, nullptr, 0, {first_result_}};
  Pending** last = &results_;
  while (*last != nullptr) last = &(*last)->next;
  *last = &first;
  if (error_ != nullptr) {
    for (const Cleanup* cleanup = cleanups_; cleanup != nullptr; cleanup = cleanup->next) {
      cleanup->destructor(cleanup->context);
    }
    outcome = error_;
  }
  HandleTable::Cache* const cache = this_cache();
  for (Pins* pins = pins_; pins != nullptr; pins = pins->next) {
    for (const void* handle : std::span(pins->handles(), pins->count)) handle_table.unpin(cache, bits_of(handle));
  }
  if (outcome == nullptr && !adopt_results()) {
    drop_results();
    outcome = ran_out_of_memory();
  }
  if (outcome == nullptr) write_results();
  while (overflow_ != nullptr) std::free(std::exchange(overflow_, overflow_->next));
  results_ = nullptr;
  return outcome;
}

}  // namespace capi
