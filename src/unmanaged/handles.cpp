#include "unmanaged/handles.h"

#include "core/error.h"
#include "core/exported.h"
#include "core/handle_bit.h"
#include "process/visit.h"
#include "runtime/base/bounds.h"

namespace capi {
namespace {

using Object = c10::intrusive_ptr<c10::intrusive_ptr_target>;

bool has_fixed_storage(const at::Tensor& tensor) noexcept {
  const c10::Storage& storage = tensor.unsafeGetTensorImpl()->unsafe_storage();
  return storage && !storage.resizable() && !tensor.is_nested() && !tensor.is_quantized();
}

// The first test is much the faster, and nearly always enough.
[[gnu::always_inline]] inline const c10::TensorImpl* as_tensor(const c10::intrusive_ptr_target& object) noexcept {
  return typeid(object) == typeid(c10::TensorImpl) ? static_cast<const c10::TensorImpl*>(&object)
                                                   : dynamic_cast<const c10::TensorImpl*>(&object);
}

[[gnu::noinline]] void free_with_its_graph(Object&& object, const c10::TensorImpl& tensor) noexcept {
  runtime::GraphKeeper graph;
  graph.keep(tensor);
  object.reset();
}

}  // namespace

BorrowedOptional::BorrowedOptional(capi_u_tensor handle) : value() {
  if (handle == nullptr) return;
  using Pointer = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
  value.emplace(Pointer::reclaim(reinterpret_cast<c10::TensorImpl*>(handle)));
}

void refuse_if_managed(const void* handle, const char* name) {
  if (!looks_managed(handle)) return;
  throw BadArgument(name, "is a managed handle, not an unmanaged one", -1, CAPI_ERROR_INVALID_HANDLE);
}

OwnTensor::OwnTensor(const at::Tensor& tensor) : tensor_(tensor) {
  earlier_graph_.keep(*tensor.unsafeGetTensorImpl());
  if (!has_fixed_storage(tensor)) return;
  before_ = {at::DimVector(tensor.sizes()), at::DimVector(tensor.strides()), tensor.storage_offset()};
}

OwnTensor::~OwnTensor() {
  if (!has_fixed_storage(tensor_) || !runtime::overruns_storage(tensor_)) return;
  try {
    c10::TensorImpl* impl = tensor_.unsafeGetTensorImpl();
    if (before_) impl->set_sizes_and_strides(before_->sizes, before_->strides, before_->offset);
    // A failed set_ has already changed the storage, and then no earlier shape fits.
    if (runtime::overruns_storage(tensor_)) impl->set_sizes_contiguous({0});
  } catch (const std::exception&) {
    return;  // tensor_copy_to and tensor_data_ptr still refuse it
  }
}

OwnTensor to_own_tensor(capi_u_tensor handle, const char* name) { return OwnTensor(to_tensor(handle, name)); }

size_t checked_handles(const void* items, int64_t count, const char* name) {
  const size_t size = checked_count(items, count, name);
  for (int64_t i = 0; i < count; ++i) {
    if (static_cast<void* const*>(items)[i] == nullptr) refuse_null(name, i);
  }
  return size;
}

at::TensorList to_tensor_list(const capi_u_tensor* items, int64_t count, const char* name) {
  return {reinterpret_cast<const at::Tensor*>(items),
          checked_handles(static_cast<const void*>(items), count, name)};
}

c10::List<std::optional<at::Tensor>> to_optional_tensor_list(const capi_u_tensor* items, int64_t count,
                                                             const char* name) {
  c10::List<std::optional<at::Tensor>> list;
  list.reserve(checked_count(static_cast<const void*>(items), count, name));
  for (int64_t i = 0; i < count; ++i) {
    list.push_back(items[i] != nullptr ? std::optional(to_tensor(items[i], name)) : std::nullopt);
  }
  return list;
}

at::Generator to_generator(capi_u_generator handle, const char* name) {
  if (handle == nullptr) refuse_null(name);
  return at::Generator(
      c10::intrusive_ptr<c10::GeneratorImpl>::reclaim_copy(reinterpret_cast<c10::GeneratorImpl*>(handle)));
}

std::optional<at::Generator> to_generator_or_none(capi_u_generator handle, const char* name) {
  return handle != nullptr ? std::optional(to_generator(handle, name)) : std::nullopt;
}

void StagedTensors::commit() noexcept {
  if (array.block) {
    auto* handles = static_cast<capi_u_tensor*>(array.block.get());
    for (at::Tensor& tensor : tensors) *handles++ = release_as_handle(tensor);
  }
  array.commit();
}

StagedHandle<capi_u_tensor> stage(at::Tensor tensor, capi_u_tensor* out) noexcept {
  return {Object::reclaim(tensor.defined() ? tensor.unsafeReleaseTensorImpl() : nullptr), out};
}

StagedHandle<capi_u_generator> stage(at::Generator generator, capi_u_generator* out) noexcept {
  return {Object::reclaim(generator.unsafeReleaseGeneratorImpl()), out};
}

StagedHandle<capi_u_storage> stage(at::Storage storage, capi_u_storage* out) noexcept {
  return {Object::reclaim(storage.unsafeReleaseStorageImpl()), out};
}

StagedTensors stage(std::vector<at::Tensor> tensors, ListOut<capi_u_tensor> out) {
  const size_t count = tensors.size();
  Block block = allocate_block(out.items != nullptr ? count * sizeof(capi_u_tensor) : 0);
  return {std::move(tensors), {std::move(block), count, out}};
}

// A Tensor& result is the wrapper's own reference to an argument, or one that LibTorch holds; it is not ours to
// move from.
void store(at::Tensor& tensor, capi_u_tensor* out) noexcept {
  if (out != nullptr) store(at::Tensor(tensor), out);
}

}  // namespace capi

// Each kind of object has intrusive_ptr_target as its first base, so one cast serves them all.
void* capi_u_retain(void* handle) {
  return capi::Object::reclaim_copy(static_cast<c10::intrusive_ptr_target*>(handle)).release();
}

// Where LibTorch can no longer be called, it cannot destroy an object either, which is then left to the system.
void capi_u_release(void* handle) {
  const capi::Visit visit;
  if (handle == nullptr || capi::Visit::obstacle() != nullptr) return;
  auto object = capi::Object::reclaim(static_cast<c10::intrusive_ptr_target*>(handle));
  if (object.use_count() != 1) return;
  const c10::TensorImpl* const tensor = capi::as_tensor(*object);
  if (tensor != nullptr && tensor->autograd_meta() != nullptr) [[unlikely]]
    capi::free_with_its_graph(std::move(object), *tensor);
}

void capi_u_release_array(const void* handles, int64_t count) {
  for (int64_t i = 0; handles != nullptr && i < count; ++i) capi_u_release(static_cast<void* const*>(handles)[i]);
}
