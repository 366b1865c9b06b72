// A tensor's shape, and its elements one at a time.
#include <ATen/Dispatch.h>

#include "thc/call.h"
#include "thc/geometry.h"
#include "thc/long_storage.h"

namespace capi::thc {
namespace {

int dimension_count(const Call& /*call*/, const Operand& self) { return static_cast<int>(self.dims()); }

long element_count(const Call& /*call*/, const Operand& self) { return self->numel(); }

long size_along(const Call& /*call*/, const Operand& self, const Int& dim) {
  self.need_dimension(dim);
  return self->size(dim);
}

long stride_along(const Call& /*call*/, const Operand& self, const Int& dim) {
  self.need_dimension(dim);
  return self->stride(dim);
}

long storage_offset(const Call& /*call*/, const Operand& self) { return self->storage_offset(); }

THLongStorage* all_sizes(const Call& /*call*/, const Operand& self) { return new_long_storage(self.sizes()); }

THLongStorage* all_strides(const Call& /*call*/, const Operand& self) {
  return new_long_storage(self->strides().slice(0, self.dims()));
}

void* address(const Call& /*call*/, const Operand& self) { return self->mutable_data_ptr(); }

// So that a failure gives -1.
int device_index_plus_one(const Call& /*call*/, const Operand& self) { return self->device().index() + 1; }

int is_contiguous(const Call& /*call*/, const Operand& self) { return self->is_contiguous() ? 1 : 0; }

int is_same_size(const Call& /*call*/, const Operand& self, const Operand& src) {
  return self.sizes() == src.sizes() ? 1 : 0;
}

int is_size(const Call& /*call*/, const Operand& self, const Sizes& dims) {
  return self.sizes() == dims.list() ? 1 : 0;
}

int is_set_to(const Call& /*call*/, const Operand& self, const Operand& src) {
  return is_same_view(*self, *src) && self->is_alias_of(*src) && self->storage().nbytes() > 0 ? 1 : 0;
}

// From the first element.
int64_t distance_to(const Operand& self, const Ints& place) {
  self.need_dims(static_cast<int64_t>(place.count));
  int64_t distance = 0;
  for (size_t d = 0; d < place.count; ++d) {
    const int64_t index = place.items[d];
    if (index < 0 || index >= self->sizes()[d])
      self.refuse("of the sizes ", self.sizes(), " has no element ", place.list());
    distance += index * self->strides()[d];
  }
  return distance;
}

at::Tensor element_at(const Operand& self, int64_t distance) {
  return view_of(*self, {1}, {1}, self->storage_offset() + distance);
}

// Programs loop over these two, so on the CPU they go straight to memory.
Number get(const Call& /*call*/, const Operand& self, const Ints& place) {
  int64_t distance = distance_to(self, place);
  const at::Tensor on_cpu = self->is_cpu() ? *self : element_at(self, std::exchange(distance, 0)).cpu();
  return AT_DISPATCH_ALL_TYPES(on_cpu.scalar_type(), "get",
                               [&] { return Number(on_cpu.const_data_ptr<scalar_t>()[distance]); });
}

void set(const Call& /*call*/, const Operand& self, const Ints& place, const Number& value) {
  const int64_t distance = distance_to(self, place);
  if (self->is_cpu()) {
    AT_DISPATCH_ALL_TYPES(self->scalar_type(), "set",
                          [&] { self->mutable_data_ptr<scalar_t>()[distance] = value.as<scalar_t>(); });
    self->unsafeGetTensorImpl()->bump_version();
  } else {
    element_at(self, distance).fill_(value.scalar());
  }
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

#define BOTH_SIDES_FILE "thc/generic/accessors.h"
#define THC_GENERIC_FILE "thc/generic/both_sides.h"
#include "THC/THCGenerateAllTypes.h"
#undef BOTH_SIDES_FILE
