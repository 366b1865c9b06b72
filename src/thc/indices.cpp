#include "thc/indices.h"

namespace capi::thc {

at::Tensor checked_indices(const Operand& indices, int64_t first, const Operand& target, const Int& dim) {
  const int64_t end = first + target->size(dim);
  const auto check = [&](auto index) {
    // A long double holds every int64 and every float, and a NaN fails the test.
    const auto exact = static_cast<long double>(index);
    if (exact >= static_cast<long double>(first) && exact < static_cast<long double>(end)) return;
    indices.refuse("holds ", index, ", but the indices of dimension ", dim.value, " of ", target.name(),
                   " are from ", first, " to ", end - 1);
  };
  const auto [lowest, highest] = indices->aminmax();
  for (const at::Tensor& bound : {lowest, highest}) {
    if (bound.is_floating_point()) {
      check(bound.item<double>());
    } else {
      check(bound.item<int64_t>());
    }
  }
  const at::Tensor converted = indices->to(target->device(), at::kLong);
  return first == 0 ? converted : converted.sub(first);
}

}  // namespace capi::thc
