// What a generated managed wrapper is made of.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "capi/types.h"
#include "handle_kinds.h"

namespace capi {

// One call in progress. The wrapper resolves each handle, asks for a place for each result, makes the unmanaged
// call if all is ready, and always ends with `finish`. After the first failure the other steps do nothing.
class ManagedCall {
 public:
  template <class Item>
  struct ListIn {
    const Item* items;
    int64_t count;
  };
  template <class Item>
  struct ListOut {
    Item** items;
    int64_t* count;
  };
  template <class Managed>
  using Unmanaged = typename HandleTraits<Managed>::Unmanaged;

  explicit ManagedCall(const char* function) noexcept : function_(function) {}
  ManagedCall(const ManagedCall&) = delete;
  ManagedCall& operator=(const ManagedCall&) = delete;

  // The unmanaged handles, alive until `finish`. NULL, and a count that makes no sense, are passed on for the
  // unmanaged wrapper to judge.
  template <class Managed>
  Unmanaged<Managed> resolve(Managed handle, const char* name) noexcept {
    return static_cast<Unmanaged<Managed>>(resolve_one(handle, HandleTraits<Managed>::kind, name));
  }
  template <class Managed>
  ListIn<Unmanaged<Managed>> resolve(const Managed* handles, int64_t count, const char* name) noexcept {
    const void* objects = resolve_list(static_cast<const void*>(handles), count, HandleTraits<Managed>::kind, name);
    return {static_cast<const Unmanaged<Managed>*>(objects), count};
  }

  // A destructor that the unmanaged wrapper would have taken over, to run if the call is never made.
  void on_refusal(void* context, capi_destructor destructor) noexcept;

  // For a step outside this class that found no memory.
  void run_out_of_memory() noexcept;

  // Places for results that become managed handles.
  template <class Managed>
  [[gnu::always_inline]] Unmanaged<Managed>* adopt(Managed* out) noexcept {
    constexpr uint8_t kKind = HandleTraits<Managed>::kind;
    if (first_out_ != nullptr || out == nullptr)
      return static_cast<Unmanaged<Managed>*>(expect_handle(kKind, static_cast<void*>(out)));
    first_out_ = static_cast<void*>(out);
    first_kind_ = kKind;
    return reinterpret_cast<Unmanaged<Managed>*>(&first_result_);
  }
  template <class Managed>
  ListOut<Unmanaged<Managed>> adopt(Managed** items, int64_t* count) noexcept {
    const Places places =
        expect(Form::HandleList, HandleTraits<Managed>::kind, sizeof(void*), static_cast<void*>(items), count);
    return {static_cast<Unmanaged<Managed>**>(places.value), places.count};
  }

  // Places for the other results, which are written only once the handles have been adopted.
  template <class Value>
  Value* hold(Value* out) noexcept {
    static_assert(sizeof(Value) <= kLargestValue);
    return static_cast<Value*>(expect(Form::Value, 0, sizeof(Value), static_cast<void*>(out), nullptr).value);
  }
  char** hold(char** out) noexcept { return hold(out, nullptr).items; }
  template <class Item>
  ListOut<Item> hold(Item** items, int64_t* count) noexcept {
    const Places places = expect(Form::Block, 0, sizeof(void*), static_cast<void*>(items), count);
    return {static_cast<Item**>(places.value), places.count};
  }

  [[nodiscard]] bool ready() const noexcept { return error_ == nullptr; }

  // Takes what the unmanaged call returned, and gives what the managed one returns.
  capi_error* finish(capi_error* outcome) noexcept;

 private:
  static constexpr size_t kLargestValue = sizeof(capi_scalar);
  enum class Form : uint8_t { Value, Block, Handle, HandleList };
  struct Places {
    void* value;
    int64_t* count;
  };
  struct Pins;
  struct Pending;
  struct Cleanup;
  struct Overflow;

  bool move_singles() noexcept;  // into a list of pins, to make room for more
  void* resolve_one(const void* handle, uint8_t kind, const char* name) noexcept;
  const void* resolve_list(const void* handles, int64_t count, uint8_t kind, const char* name) noexcept;
  void* expect_handle(uint8_t kind, void* out) noexcept;
  Places expect(Form form, uint8_t kind, size_t size, void* out, int64_t* count_out) noexcept;
  void* scratch(size_t bytes) noexcept;
  capi_error* finish_in_full(capi_error* outcome) noexcept;
  bool adopt_results() noexcept;
  void write_results() noexcept;
  void drop_results() noexcept;

  const char* function_;
  capi_error* error_ = nullptr;
  Pins* pins_ = nullptr;
  Pending* results_ = nullptr;
  Cleanup* cleanups_ = nullptr;
  Overflow* overflow_ = nullptr;
  void* first_out_ = nullptr;  // the first handle among the results needs no Pending
  void* first_result_ = nullptr;
  uint8_t first_kind_ = 0;
  size_t used_ = 0;
  size_t single_count_ = 0;
  std::array<const void*, 8> singles_;           // the latest pinned handles that are in no list
  alignas(8) std::array<std::byte, 4096> room_;  // enough for some 240 handles; more go to the heap
};

}  // namespace capi
