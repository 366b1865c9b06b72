// The types in the signatures of src/runtime.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/List.h>
#include <ATen/core/Tensor.h>
#include <c10/core/Storage.h>
#include <c10/core/Stream.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "declared/objects.h"
#include "runtime/base/dlpack_owner.h"
#include "runtime/base/host_context.h"

namespace capi::runtime {

using Bytes = std::span<const std::byte>;
using Buffer = std::span<std::byte>;

// One item between Python's square brackets.
struct Index {
  enum class Kind : uint8_t { Int, Slice, Ellipsis, NewAxis, Bool, Tensor };

  Kind kind;
  int64_t start;  // also an int, a bool, or the place of a tensor in its list
  int64_t stop;
  int64_t step;
};

enum class ReduceOp : uint8_t { Sum, Product, Min, Max, Average };

using Values = std::span<const Value* const>;

template <class Object>
using Ref = c10::intrusive_ptr<Object>;

// Each returns one more reference to its argument.
template <class Object>
Ref<Object> share(Object& object) {
  return Ref<Object>::reclaim_copy(&object);
}

inline at::Tensor share(const at::Tensor& tensor) { return tensor; }
inline at::Generator share(at::Generator generator) { return generator; }
inline at::Storage share(const at::Storage& storage) { return storage; }

// The host's callbacks. An undefined tensor is its NULL. Each throws if the callback fails.
using TensorHook = std::function<at::Tensor(const at::Tensor& grad)>;
using AutogradPass = std::function<std::vector<at::Tensor>(AutogradCtx& ctx, at::TensorList inputs)>;
using TensorFunction = std::function<std::vector<at::Tensor>(at::TensorList inputs)>;  // none is undefined
using LossClosure = std::function<at::Tensor()>;                                       // nor is this

}  // namespace capi::runtime
