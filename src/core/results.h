// C++ values to C results, in two steps. `stage` does all that can fail and writes nothing; `commit` on what it
// gives writes, and cannot fail. A staged result that is never committed frees what it holds.
#pragma once

#include <c10/core/Layout.h>
#include <c10/core/MemoryFormat.h>
#include <c10/core/QScheme.h>
#include <c10/core/Scalar.h>
#include <c10/core/Stream.h>

#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "capi/types.h"
#include "core/enums.h"

namespace capi {

template <class Item>
struct ListOut {
  ListOut(Item** items_out, int64_t* count_out) : items(items_out), count(count_out) {}
  Item** items;
  int64_t* count;
};

template <class Value>
struct StagedValue {
  Value value;
  Value* out;

  void commit() const noexcept {
    if (out != nullptr) *out = value;
  }
};

// Memory for the caller to capi_free.
struct FreeBlock {
  void operator()(void* block) const noexcept { std::free(block); }
};
using Block = std::unique_ptr<void, FreeBlock>;

// Empty for no bytes. Throws std::bad_alloc.
Block allocate_block(size_t bytes);
Block copy_block(std::span<const std::byte> bytes);

template <class Item>
struct StagedBlock {
  Block block;
  size_t count;
  ListOut<Item> out;

  void commit() noexcept {
    if (out.items != nullptr) *out.items = static_cast<Item*>(block.release());
    if (out.count != nullptr) *out.count = static_cast<int64_t>(count);
  }
};

template <class Owner>
struct StagedPointer {
  Owner owner;
  typename Owner::pointer* out;

  void commit() noexcept {
    if (out != nullptr) *out = owner.release();
  }
};

template <class Value, class Deleter>
StagedPointer<std::unique_ptr<Value, Deleter>> stage(std::unique_ptr<Value, Deleter> owner, Value** out) noexcept {
  return {std::move(owner), out};
}

template <class Value>
StagedValue<Value> stage(Value value, Value* out) {
  return {value, out};
}

template <class Enum>
  requires std::is_enum_v<Enum>
StagedValue<int32_t> stage(Enum value, int32_t* out) {
  return {enum_to_c(value), out};
}

StagedValue<int64_t> stage(const c10::SymInt& value, int64_t* out);
StagedValue<bool> stage(const c10::SymBool& value, bool* out);
StagedValue<capi_scalar> stage(const c10::Scalar& value, capi_scalar* out);
StagedValue<capi_device> stage(c10::Device value, capi_device* out);
StagedValue<capi_stream> stage(c10::Stream value, capi_stream* out);
StagedBlock<char> stage(const std::string& text, char** out);

// The strings stand in the same block, after the array.
StagedBlock<char*> stage(const std::vector<std::string>& texts, ListOut<char*> out);

template <class Item, class Out>
  requires std::is_trivially_copyable_v<Item>
StagedBlock<Out> stage(const std::vector<Item>& items, ListOut<Out> out) {
  return {out.items != nullptr ? copy_block(std::as_bytes(std::span(items))) : Block(), items.size(), out};
}

}  // namespace capi
