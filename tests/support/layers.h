// For tests that are written once and run in both layers, beside LibTorch itself.
#pragma once

#include <ATen/ATen.h>
#include <capi/capi.h>
#include <gmock/gmock.h>

#include <functional>
#include <vector>

#include "support/compare.h"
#include "support/errors.h"

struct Unmanaged {
  using Tensor = capi_u_tensor;
  using Generator = capi_u_generator;
  using Storage = capi_u_storage;
  using Ctx = capi_u_autograd_ctx;
  using Hook = capi_u_hook;
  using Optimizer = capi_u_optimizer;
  using Scaler = capi_u_grad_scaler;
  using Value = capi_u_value;
  using Module = capi_u_script_module;
  using Program = capi_u_program;
  using Capture = capi_u_capture;
  static auto pick(auto unmanaged, auto /*managed*/) { return unmanaged; }
};

struct Managed {
  using Tensor = capi_m_tensor;
  using Generator = capi_m_generator;
  using Storage = capi_m_storage;
  using Ctx = capi_m_autograd_ctx;
  using Hook = capi_m_hook;
  using Optimizer = capi_m_optimizer;
  using Scaler = capi_m_grad_scaler;
  using Value = capi_m_value;
  using Module = capi_m_script_module;
  using Program = capi_m_program;
  using Capture = capi_m_capture;
  static auto pick(auto /*unmanaged*/, auto managed) { return managed; }
};

// The function of that name in the layer under test.
#define API(name) TypeParam::pick(capi_u_##name, capi_m_##name)

inline capi_u_tensor raw(const at::Tensor& tensor) {
  return reinterpret_cast<capi_u_tensor>(tensor.unsafeGetTensorImpl());
}

// Owns one handle. It converts to the handle, and `out()` is where a call writes a new one.
template <class TypeParam, class Handle>
class Held {
 public:
  Held() = default;
  Held(const Held&) = delete;
  ~Held() { reset(); }

  operator Handle() const { return handle_; }
  Handle get() const { return handle_; }
  Handle* out() {
    reset();
    return &handle_;
  }
  void reset() { API(release)(std::exchange(handle_, nullptr)); }

 private:
  Handle handle_ = nullptr;
};

template <class TypeParam>
at::Tensor tensor_behind(typename TypeParam::Tensor handle) {
  if (handle == nullptr) return {};
  capi_u_tensor pointer = nullptr;
  EXPECT_OK(API(tensor_to_unmanaged)(handle, &pointer));
  return at::Tensor(c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>::reclaim(
      reinterpret_cast<c10::TensorImpl*>(pointer)));
}

template <class TypeParam>
class HeldTensor : public Held<TypeParam, typename TypeParam::Tensor> {
 public:
  HeldTensor() = default;
  explicit HeldTensor(const at::Tensor& tensor) { EXPECT_OK(API(tensor_from_unmanaged)(raw(tensor), this->out())); }
  at::Tensor operator*() const { return tensor_behind<TypeParam>(this->get()); }
};

// A list argument, with NULL for an undefined tensor.
template <class TypeParam>
class HeldList : public std::vector<typename TypeParam::Tensor> {
 public:
  explicit HeldList(at::TensorList tensors) : std::vector<typename TypeParam::Tensor>(tensors.size()) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (!tensors[i].defined()) continue;
      EXPECT_OK(API(tensor_from_unmanaged)(raw(tensors[i]), &(*this)[i]));
    }
  }
  HeldList(const HeldList&) = delete;
  ~HeldList() { API(release_array)(this->data(), std::ssize(*this)); }
};

// A list result, which it frees.
template <class TypeParam, class Handle>
struct HeldResults {
  Handle* items = nullptr;
  int64_t count = 0;

  ~HeldResults() {
    API(release_array)(items, count);
    capi_free(items);
  }
};

template <class TypeParam>
struct HeldTensors : HeldResults<TypeParam, typename TypeParam::Tensor> {
  std::vector<at::Tensor> operator*() const {
    std::vector<at::Tensor> tensors(this->count);
    for (int64_t i = 0; i < this->count; ++i) tensors[i] = tensor_behind<TypeParam>(this->items[i]);
    return tensors;
  }
};

inline std::vector<int64_t> take_ints(int64_t* items, int64_t count) {
  std::vector<int64_t> values(items, items + count);
  capi_free(items);
  return values;
}

inline std::vector<std::string> take_strings(char** items, int64_t count) {
  std::vector<std::string> values(items, items + count);
  capi_free(static_cast<void*>(items));
  return values;
}

inline std::string take_string(char* text) {
  std::string value = text;
  capi_free(text);
  return value;
}

// Every test ends with as many managed handles as it began with.
class NoLeaks : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(capi_m_live_handles(), live_at_start_); }

 private:
  int64_t live_at_start_ = capi_m_live_handles();
};

// NOLINTBEGIN(bugprone-macro-parentheses): it names a class
#define BOTH_LAYERS(Suite)         \
  template <class>                 \
  class Suite : public NoLeaks {}; \
  TYPED_TEST_SUITE(Suite, Layers, )
// NOLINTEND(bugprone-macro-parentheses)

using Layers = testing::Types<Unmanaged, Managed>;

#define TENSOR HeldTensor<TypeParam>
#define TENSORS HeldTensors<TypeParam>
#define GENERATOR Held<TypeParam, typename TypeParam::Generator>
#define STORAGE Held<TypeParam, typename TypeParam::Storage>
#define HOOK Held<TypeParam, typename TypeParam::Hook>
#define OPTIMIZER Held<TypeParam, typename TypeParam::Optimizer>
#define PROGRAM Held<TypeParam, typename TypeParam::Program>
#define SCALER Held<TypeParam, typename TypeParam::Scaler>

// These tensors as the two arguments of a list. Each is evaluated twice.
#define LIST_OF(...) \
  HeldList<TypeParam>(std::vector<at::Tensor>{__VA_ARGS__}).data(), std::ssize(std::vector<at::Tensor>{__VA_ARGS__})

// An array as the two arguments of a list.
#define LIST(array) std::data(array), std::ssize(array)

// The message of the error that LibTorch itself raises.
inline std::string libtorch_message(const std::function<void()>& call) {
  try {
    call();
  } catch (const c10::Error& error) {
    return error.what_without_backtrace();
  }
  ADD_FAILURE() << "LibTorch raised no error";
  return {};
}
