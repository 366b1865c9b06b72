// Views of a tensor's elements. Each is a function from a tensor to a view, which becomes a new tensor or replaces
// one.
#include "thc/geometry.h"
#include "thc/tensors.h"

namespace capi::thc {
namespace {

void need_place(const Operand& src, const Int& dimension, const Int& index) {
  src.need_dimension(dimension);
  if (index >= 0 && index < src->size(dimension)) return;
  index.refuse("is ", index.value, ", but dimension ", dimension.value, " has the size ", src->size(dimension));
}

void need_length(const Int& size, int64_t most) {
  if (size < 1 || size > most) size.refuse("is ", size.value, ", not from 1 to ", most);
}

at::Tensor whole(const Operand& src) { return *src; }

at::Tensor narrowed(const Operand& src, const Int& dimension, const Int& first, const Int& size) {
  need_place(src, dimension, first);
  need_length(size, src->size(dimension) - first);
  return src->narrow(dimension, first.value, size.value);
}

at::Tensor selected(const Operand& src, const Int& dimension, const Int& index) {
  if (src.dims() == 1) src.refuse("is a vector, whose slices would have no dimensions; use get1d or narrow");
  need_place(src, dimension, index);
  return src->select(dimension.value, index.value);
}

at::Tensor transposed(const Operand& src, const Int& dimension1, const Int& dimension2) {
  src.need_dimension(dimension1);
  src.need_dimension(dimension2);
  return src->transpose(dimension1.value, dimension2.value);
}

at::Tensor unfolded(const Operand& src, const Int& dimension, const Int& size, const Int& step) {
  src.need_dimension(dimension);
  need_length(size, src->size(dimension));
  need_length(step, std::numeric_limits<int64_t>::max() / std::max<int64_t>(src->stride(dimension), 1));
  return src->unfold(dimension, size, step);
}

at::Tensor squeezed(const Operand& src) { return src->squeeze(); }

at::Tensor squeezed_at(const Operand& src, const Int& dimension) {
  src.need_dimension(dimension);
  return src->squeeze(dimension.value);
}

template <auto view>
struct Viewing;

template <class... Rest, at::Tensor (*view)(const Operand&, Rest...)>
struct Viewing<view> {
  static Made as_new(const Call& call, const Operand& src, Rest... rest) {
    return make(call, view_of(view(src, rest...)));
  }

  static void into(const Call& /*call*/, const Operand& self, const Operand& src, Rest... rest) {
    Box& target = self.box();  // first, since a NULL src has become self
    target.value = view_of(view(src, rest...));
  }
};

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

#define BOTH_SIDES_FILE "thc/generic/views.h"
#define THC_GENERIC_FILE "thc/generic/both_sides.h"
#include "THC/THCGenerateAllTypes.h"
#undef BOTH_SIDES_FILE
