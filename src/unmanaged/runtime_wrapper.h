// What the wrappers of the hand-written functions use, besides what an operator's does.
#pragma once

#include "core/error.h"
#include "runtime/base/types.h"
#include "unmanaged/callbacks.h"
#include "unmanaged/wrapper.h"

namespace capi {

inline runtime::ReduceOp to_reduce_op(int32_t value, const char* name) {
  switch (value) {
    case CAPI_REDUCE_SUM: return runtime::ReduceOp::Sum;
    case CAPI_REDUCE_PRODUCT: return runtime::ReduceOp::Product;
    case CAPI_REDUCE_MIN: return runtime::ReduceOp::Min;
    case CAPI_REDUCE_MAX: return runtime::ReduceOp::Max;
    case CAPI_REDUCE_AVERAGE: return runtime::ReduceOp::Average;
    default: throw BadArgument(name, "has the unknown reduce_op " + std::to_string(value));
  }
}

inline runtime::Values to_value_list(const capi_u_value* items, int64_t count, const char* name) {
  return {reinterpret_cast<const runtime::Value* const*>(items),
          checked_handles(static_cast<const void*>(items), count, name)};
}

template <class Owner>
Owner unless_null(Owner owner, const char* name) {
  if (!owner) refuse_null(name);
  return owner;
}

inline c10::SmallVector<runtime::Index, 8> to_index_list(const capi_index* items, int64_t count, const char* name) {
  using Kind = runtime::Index::Kind;
  c10::SmallVector<runtime::Index, 8> list;
  list.reserve(checked_count(items, count, name));
  for (int64_t i = 0; i < count; ++i) {
    const capi_index& item = items[i];
    const auto add = [&](Kind kind) { list.push_back({kind, item.start, item.stop, item.step}); };
    switch (item.kind) {
      case CAPI_INDEX_INT: add(Kind::Int); break;
      case CAPI_INDEX_SLICE: add(Kind::Slice); break;
      case CAPI_INDEX_ELLIPSIS: add(Kind::Ellipsis); break;
      case CAPI_INDEX_NEW_AXIS: add(Kind::NewAxis); break;
      case CAPI_INDEX_BOOL: add(Kind::Bool); break;
      case CAPI_INDEX_TENSOR: add(Kind::Tensor); break;
      default: throw BadArgument(name, "has the unknown index kind " + std::to_string(item.kind), i);
    }
  }
  return list;
}

}  // namespace capi
