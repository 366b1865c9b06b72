// Making, resizing and freeing tensors.
#include "thc/tensors.h"

#include "process/visit.h"
#include "thc/geometry.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

at::IntArrayRef strides_for(const Sizes& size, const Sizes& stride) {
  if (stride.pointer == nullptr) return {};
  if (stride->size != size->size)
    stride.refuse("has ", stride->size, " items, but ", size.name(), " has ", size->size);
  return stride.list();
}

Made new_empty(const Call& call) { return make(call, empty_tensor(call.kind.dtype)); }

Made new_with_sizes(const Call& call, const Ints& sizes) {
  return make(call, resized(empty_tensor(call.kind.dtype), call.device(), sizes.list()));
}

Made new_with_storages(const Call& call, const Sizes& size, const Sizes& stride) {
  if (size.pointer == nullptr) return new_empty(call);
  return make(call, resized(empty_tensor(call.kind.dtype), call.device(), size.list(), strides_for(size, stride)));
}

Made new_clone(const Call& call, const Operand& self) {
  return make(call, view_of(self->clone(at::MemoryFormat::Contiguous)));
}

Made new_contiguous(const Call& call, const Operand& self) {
  if (!self->is_contiguous()) return new_clone(call, self);
  ++self.box().references;
  return {&self.box()};
}

void free_copy_to(const Call& /*call*/, const Operand& self, const Operand& dst) {
  copy_elements(*dst, self.shaped_like(dst));
  release(&self.box());
}

void resize_to(const Call& call, const Operand& self, const Ints& sizes) {
  commit(self, resized(*self, call.device(), sizes.list()));
}

void resize_to_storages(const Call& call, const Operand& self, const Sizes& size, const Sizes& stride) {
  commit(self, resized(*self, call.device(), size.list(), strides_for(size, stride)));
}

void resize_as(const Call& call, const Operand& self, const Operand& src) {
  commit(self, resized(*self, call.device(), src.sizes()));
}

void retain(void* tensor) noexcept {
  if (tensor != nullptr) ++static_cast<Box*>(tensor)->references;
}

}  // namespace

Made make(const Call& call, at::Tensor value) { return {new Box{std::move(value), call.kind}}; }

// Where LibTorch can no longer be called, it cannot destroy a tensor either, which is then left to the system.
void release(void* tensor) noexcept {
  auto* const box = static_cast<Box*>(tensor);
  if (box == nullptr || --box->references > 0) return;
  const Visit visit;
  if (Visit::obstacle() == nullptr) delete box;
}

}  // namespace capi::thc

using namespace capi::thc;

#define BOTH_SIDES_FILE "thc/generic/tensors.h"
#define THC_GENERIC_FILE "thc/generic/both_sides.h"
#include "THC/THCGenerateAllTypes.h"
#undef BOTH_SIDES_FILE
