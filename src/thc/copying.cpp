// Setting all of a tensor's elements: from another's, or to one value.
#include "thc/call.h"
#include "thc/geometry.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

void copy(const Call& /*call*/, const Operand& self, const Operand& src) {
  copy_elements(*self, src.shaped_like(self));
}

void fill(const Call& /*call*/, const Operand& self, const Number& value) { self->fill_(value.scalar()); }

void zero(const Call& /*call*/, const Operand& self) { self->fill_(0); }

template <int value>
void resize_and_fill(const Call& call, const Operand& result, const Sizes& size) {
  commit(result, resized(*result, call.device(), size.list()).fill_(value));
}

void reshape(const Call& /*call*/, const Operand& result, const Operand& t, const Sizes& size) {
  const at::IntArrayRef sizes = positive_prefix(size.list());
  // In floating point, which cannot wrap around to the right answer.
  long double count = sizes.empty() ? 0 : 1;
  for (const int64_t one : sizes) count *= static_cast<long double>(one);
  if (count != static_cast<long double>(t->numel())) {
    size.refuse("is ", size.list(), ", but ", t.name(), " has ", t->numel(), " elements");
  }
  assign(result, sizes.empty() ? *t : t->reshape(sizes));
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

#define THC_GENERIC_FILE "thc/generic/copying.h"
#include "THC/THCGenerateAllTypes.h"
