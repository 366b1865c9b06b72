// Unmanaged handles, as arguments and as results. A handle is the object's own intrusive pointer.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/List.h>
#include <ATen/core/Tensor.h>
#include <c10/core/Storage.h>

#include <optional>
#include <vector>

#include "core/arguments.h"
#include "core/results.h"
#include "runtime/base/graph_keeper.h"

namespace capi {

// These classes are nothing but that pointer, so a handle, or an array of them, can be viewed as one with no
// reference counted and nothing copied. The library is compiled with -fno-strict-aliasing for this.
static_assert(sizeof(at::Tensor) == sizeof(capi_u_tensor) && sizeof(at::Storage) == sizeof(capi_u_storage));

inline const at::Tensor& to_tensor(const capi_u_tensor& handle, const char* name) {
  if (handle == nullptr) refuse_null(name);
  return reinterpret_cast<const at::Tensor&>(handle);
}

inline const at::Storage& to_storage(const capi_u_storage& handle, const char* name) {
  if (handle == nullptr) refuse_null(name);
  return reinterpret_cast<const at::Storage&>(handle);
}

// For a class of our own. The generator names it to_<kind> for each.
template <class Object>
Object& to_object(void* handle, const char* name) {
  if (handle == nullptr) refuse_null(name);
  return static_cast<Object&>(*static_cast<c10::intrusive_ptr_target*>(handle));
}

// For an unmanaged handle that the managed layer takes too, where a managed one in its place must not crash.
void refuse_if_managed(const void* handle, const char* name);

template <class Handle>
const Handle& unless_managed(const Handle& handle, const char* name) {
  refuse_if_managed(handle, name);
  return handle;  // NOLINT(bugprone-return-const-ref-from-parameter): always the wrapper's own parameter
}

// An optional that borrows its tensor: it is never destroyed, and so gives back no reference.
class BorrowedOptional {
 public:
  explicit BorrowedOptional(capi_u_tensor handle);
  BorrowedOptional(const BorrowedOptional&) = delete;
  BorrowedOptional& operator=(const BorrowedOptional&) = delete;
  ~BorrowedOptional() {}  // NOLINT(modernize-use-equals-default): the default would be deleted

  operator const std::optional<at::Tensor>&() const { return value; }

 private:
  union {
    std::optional<at::Tensor> value;
  };
};

inline BorrowedOptional to_tensor_or_none(capi_u_tensor handle, const char* /*name*/) {
  return BorrowedOptional(handle);
}

// For a tensor that the call writes to. LibTorch may point a Tensor& at another tensor, which must not reach the
// caller's handle; and a resize that it refuses must not leave the tensor reaching beyond the host's buffer.
class OwnTensor {
 public:
  explicit OwnTensor(const at::Tensor& tensor);
  OwnTensor(const OwnTensor&) = delete;
  OwnTensor& operator=(const OwnTensor&) = delete;
  ~OwnTensor();

  at::Tensor& get() { return tensor_; }

 private:
  struct Geometry {
    at::DimVector sizes;
    at::DimVector strides;
    int64_t offset;
  };

  runtime::GraphKeeper earlier_graph_;  // which detach_ would free
  at::Tensor tensor_;
  std::optional<Geometry> before_;  // only where the storage cannot grow
};

// As checked_count, for handles of any kind, none of which may be NULL.
size_t checked_handles(const void* items, int64_t count, const char* name);

OwnTensor to_own_tensor(capi_u_tensor handle, const char* name);
at::TensorList to_tensor_list(const capi_u_tensor* items, int64_t count, const char* name);
c10::List<std::optional<at::Tensor>> to_optional_tensor_list(const capi_u_tensor* items, int64_t count,
                                                             const char* name);
at::Generator to_generator(capi_u_generator handle, const char* name);
std::optional<at::Generator> to_generator_or_none(capi_u_generator handle, const char* name);

template <class Handle>
struct StagedHandle {
  c10::intrusive_ptr<c10::intrusive_ptr_target> object;
  Handle* out;

  void commit() noexcept {
    if (out != nullptr) *out = reinterpret_cast<Handle>(object.release());
  }
};

struct StagedTensors {
  std::vector<at::Tensor> tensors;
  StagedBlock<capi_u_tensor> array;

  void commit() noexcept;
};

StagedHandle<capi_u_tensor> stage(at::Tensor tensor, capi_u_tensor* out) noexcept;
StagedHandle<capi_u_generator> stage(at::Generator generator, capi_u_generator* out) noexcept;
StagedHandle<capi_u_storage> stage(at::Storage storage, capi_u_storage* out) noexcept;
StagedTensors stage(std::vector<at::Tensor> tensors, ListOut<capi_u_tensor> out);

// An object of our own.
template <class Object, class Handle>
StagedHandle<Handle> stage(c10::intrusive_ptr<Object> object, Handle* out) noexcept {
  return {std::move(object), out};
}

template <class Object, class Handle>
struct StagedObjects {
  std::vector<c10::intrusive_ptr<Object>> objects;
  StagedBlock<Handle> array;

  void commit() noexcept {
    auto* const handles = static_cast<Handle*>(array.block.get());
    for (size_t i = 0; handles != nullptr && i < objects.size(); ++i)
      stage(std::move(objects[i]), &handles[i]).commit();
    array.commit();
  }
};

template <class Object, class Handle>
StagedObjects<Object, Handle> stage(std::vector<c10::intrusive_ptr<Object>> objects, ListOut<Handle> out) {
  const size_t count = objects.size();
  return {std::move(objects), {allocate_block(out.items != nullptr ? count * sizeof(Handle) : 0), count, out}};
}

[[gnu::always_inline]] inline capi_u_tensor release_as_handle(at::Tensor& tensor) noexcept {
  return tensor.defined() ? reinterpret_cast<capi_u_tensor>(tensor.unsafeReleaseTensorImpl()) : nullptr;
}

// The two results that nearly every operator has.
[[gnu::always_inline]] inline void store(at::Tensor&& tensor, capi_u_tensor* out) noexcept {
  if (out != nullptr) *out = release_as_handle(tensor);
}

void store(at::Tensor& tensor, capi_u_tensor* out) noexcept;

}  // namespace capi
