// C++ closures as the C callbacks of either layer.
#pragma once

#include <ATen/core/functional.h>
#include <c10/core/GradMode.h>

#include <functional>

#include "support/layers.h"

using Tensors = std::vector<at::Tensor>;

template <class Signature>
struct Closure;

// The library gets one on the heap as the context, so a sanitizer sees a leak or a call that comes too late.
template <class... Arguments>
struct Closure<capi_error*(Arguments...)> {
  std::function<capi_error*(Arguments...)> body;
  int* destroyed = nullptr;

  static capi_error* call(void* context, Arguments... arguments) {
    return static_cast<Closure*>(context)->body(arguments...);
  }
  static void destroy(void* context) {
    const std::unique_ptr<Closure> closure(static_cast<Closure*>(context));
    if (closure->destroyed != nullptr) ++*closure->destroyed;
  }
};

// Writes a new handle, as a callback does for its result.
template <class TypeParam>
capi_error* give(const at::Tensor& tensor, typename TypeParam::Tensor* out) {
  *out = nullptr;
  return tensor.defined() ? API(tensor_from_unmanaged)(raw(tensor), out) : nullptr;
}

template <class TypeParam>
capi_error* give(const Tensors& tensors, typename TypeParam::Tensor** items, int64_t* count) {
  *count = std::ssize(tensors);
  *items = static_cast<typename TypeParam::Tensor*>(capi_alloc(*count * static_cast<int64_t>(sizeof(void*))));
  for (int64_t i = 0; i < *count; ++i) EXPECT_OK(give<TypeParam>(tensors[i], &(*items)[i]));
  return nullptr;
}

template <class TypeParam>
using FunctionClosure =
    Closure<capi_error*(const typename TypeParam::Tensor*, int64_t, typename TypeParam::Tensor**, int64_t*)>;

template <class TypeParam>
FunctionClosure<TypeParam>* new_function(std::function<Tensors(const Tensors&)> body) {
  return new FunctionClosure<TypeParam>{
      [body = std::move(body)](const auto* inputs, int64_t count, auto** outputs, int64_t* results) {
        return give<TypeParam>(body(c10::fmap(std::vector(inputs, inputs + count), tensor_behind<TypeParam>)),
                               outputs, results);
      }};
}

// A function from Tensors to Tensors, as the three arguments of a tensor_function.
#define FUNCTION(...) \
  FunctionClosure<TypeParam>::call, new_function<TypeParam>(__VA_ARGS__), FunctionClosure<TypeParam>::destroy

template <class TypeParam>
using HookClosure = Closure<capi_error*(typename TypeParam::Tensor, typename TypeParam::Tensor*)>;

template <class TypeParam>
capi_error* add_hook(const at::Tensor& tensor, HookClosure<TypeParam> hook,
                     typename TypeParam::Hook* out = nullptr) {
  using Hook = HookClosure<TypeParam>;
  return API(tensor_register_hook)(TENSOR(tensor), Hook::call, new Hook(std::move(hook)), Hook::destroy, out);
}

template <class TypeParam>
capi_error* backward(const at::Tensor& output, bool retain_graph = false) {
  return API(tensor_backward)(TENSOR(output), TENSOR(at::ones_like(output)), &retain_graph, false);
}
