// Gather and scatter, of both generations. The type of the indices tells which: floats are 2016's.
#include "thc/call.h"
#include "thc/indices.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

bool is_of_2016(const Operand& index) { return index->is_floating_point(); }

enum class Fit : uint8_t { Equal, Within };

// Compares the sizes of the index with those of `other`, but for dimension `skipped`.
void need_fit(const Operand& index, Fit fit, const Operand& other, int64_t skipped = -1) {
  index.need_dims(other.dims());
  for (int64_t d = 0; d < other.dims(); ++d) {
    if (d == skipped || index->size(d) == other->size(d) || (fit == Fit::Within && index->size(d) < other->size(d)))
      continue;
    index.refuse("has the sizes ", index.sizes(), ", which do not fit the ", other.sizes(), " of ", other.name(),
                 " in dimension ", d);
  }
}

at::Tensor places_in(const Operand& target, const Int& dim, const Operand& index, Fit fit) {
  target.need_dimension(dim);
  need_fit(index, fit, target, dim);
  return checked_indices(index, is_of_2016(index) ? 1 : 0, target, dim);
}

void gather(const Call& /*call*/, const Operand& tensor, const Operand& src, const Int& dim, const Operand& index) {
  const at::Tensor places = places_in(src, dim, index, Fit::Equal);
  assign(tensor, src->gather(dim.value, places));
}

void scatter(const Call& /*call*/, const Operand& tensor, const Int& dim, const Operand& index,
             const Operand& src) {
  const Fit fit = is_of_2016(index) ? Fit::Equal : Fit::Within;
  const at::Tensor places = places_in(tensor, dim, index, fit);
  need_fit(index, fit, src);
  update(tensor, {places, *src}, [&](at::Tensor& out) { out.scatter_(dim.value, places, *src); });
}

void scatter_add(const Call& /*call*/, const Operand& tensor, const Int& dim, const Operand& index,
                 const Operand& src) {
  const at::Tensor places = places_in(tensor, dim, index, Fit::Equal);
  need_fit(index, Fit::Equal, src);
  update(tensor, {places, *src}, [&](at::Tensor& out) { out.scatter_add_(dim.value, places, *src); });
}

void scatter_fill(const Call& /*call*/, const Operand& tensor, const Int& dim, const Operand& index,
                  const Number& value) {
  const at::Tensor places = places_in(tensor, dim, index, Fit::Equal);
  update(tensor, {places}, [&](at::Tensor& out) { out.scatter_(dim.value, places, value.scalar()); });
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

#define THC_GENERIC_FILE "thc/generic/scatter_gather.h"
#include "THC/THCGenerateAllTypes.h"
