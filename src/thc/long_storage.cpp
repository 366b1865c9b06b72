#include "thc/long_storage.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "thc/call.h"

namespace capi::thc {
namespace {

struct LongStorage : THLongStorage {
  std::vector<long> items;
  std::atomic<int64_t> references{1};

  void resize(size_t count) {
    items.resize(count);
    data = items.data();
    size = static_cast<long>(count);
  }
};

using Self = Pointer<THLongStorage>;

size_t checked_size(const Int& size) {
  if (size < 0) size.refuse("is ", size.value);
  if (static_cast<size_t>(size) > std::vector<long>().max_size()) throw std::bad_alloc();
  return static_cast<size_t>(size);
}

template <class Storage>
long& size_at(const Pointer<Storage>& self, const Int& index) {
  if (index < 0 || index >= self->size) index.refuse("is ", index.value, ", but there are ", self->size, " items");
  return self->data[index];
}

THLongStorage* with_items(const Call& /*call*/, const Ints& items) { return new_long_storage(items.list()); }

THLongStorage* with_size(const Call& /*call*/, const Int& size) {
  return new_long_storage(std::vector<long>(checked_size(size)));
}

long* data_of(const Call& /*call*/, const Sizes& self) { return self->data; }

long size_of(const Call& /*call*/, const Sizes& self) { return self->size; }

long get_size(const Call& /*call*/, const Sizes& self, const Int& index) { return size_at(self, index); }

void set_size(const Call& /*call*/, const Self& self, const Int& index, const Int& value) {
  size_at(self, index) = value;
}

void fill_sizes(const Call& /*call*/, const Self& self, const Int& value) {
  std::fill_n(self->data, self->size, value.value);
}

void resize(const Call& /*call*/, const Self& self, const Int& size) {
  static_cast<LongStorage&>(*self).resize(checked_size(size));
}

}  // namespace

THLongStorage* new_long_storage(c10::IntArrayRef items) {
  auto made = std::make_unique<LongStorage>();
  made->resize(items.size());
  std::ranges::copy(items, made->data);
  return made.release();
}

}  // namespace capi::thc

using namespace capi::thc;

#define STORAGE_CALL(...) CAPI_THC_INVOKE(NoState, nullptr, THLongTensor, __VA_ARGS__)

THLongStorage* THLongStorage_new() { return STORAGE_CALL(with_items, Ints()); }

THLongStorage* THLongStorage_newWithSize(long size) { return STORAGE_CALL(with_size, size); }

THLongStorage* THLongStorage_newWithSize1(long data0) { return STORAGE_CALL(with_items, Ints(data0)); }

THLongStorage* THLongStorage_newWithSize2(long data0, long data1) {
  return STORAGE_CALL(with_items, Ints(data0, data1));
}

THLongStorage* THLongStorage_newWithSize3(long data0, long data1, long data2) {
  return STORAGE_CALL(with_items, Ints(data0, data1, data2));
}

THLongStorage* THLongStorage_newWithSize4(long data0, long data1, long data2, long data3) {
  return STORAGE_CALL(with_items, Ints(data0, data1, data2, data3));
}

void THLongStorage_retain(THLongStorage* self) {
  if (self != nullptr) ++static_cast<LongStorage*>(self)->references;
}

void THLongStorage_free(THLongStorage* self) {
  auto* const storage = static_cast<LongStorage*>(self);
  if (storage != nullptr && --storage->references == 0) delete storage;
}

long* THLongStorage_data(const THLongStorage* self) { return STORAGE_CALL(data_of, self); }

long THLongStorage_size(const THLongStorage* self) { return STORAGE_CALL(size_of, self); }

long THLongStorage_get(const THLongStorage* self, long index) { return STORAGE_CALL(get_size, self, index); }

void THLongStorage_set(THLongStorage* self, long index, long value) { STORAGE_CALL(set_size, self, index, value); }

void THLongStorage_fill(THLongStorage* self, long value) { STORAGE_CALL(fill_sizes, self, value); }

void THLongStorage_resize(THLongStorage* self, long size) { STORAGE_CALL(resize, self, size); }
