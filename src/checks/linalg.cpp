#include <ATen/ExpandUtils.h>
#include <c10/util/accumulate.h>

#include <algorithm>

#include "checks/checks.h"

namespace capi::checks {
namespace {

at::IntArrayRef batch_of(const at::Tensor& matrices) { return matrices.sizes().slice(0, matrices.dim() - 2); }

}  // namespace

void lu_pivots(const Argument& pivots, const Argument& factors, const Argument& wanted) {
  const at::Tensor* const matrices = factors.tensor();
  if (matrices == nullptr || matrices->dim() < 2 || !wanted.value.toBool()) return;
  std::vector<int64_t> sizes = batch_of(*matrices).vec();
  sizes.push_back(std::min(matrices->size(-2), matrices->size(-1)));
  has_sizes(pivots, sizes);
}

// As LAPACK's sytrf writes them: rows counted from 1, and a negative pair for a 2 x 2 block.
void ldl_pivots(const Argument& pivots, const Argument& factors, const Argument& right_side) {
  const at::Tensor* const matrices = factors.tensor();
  const at::Tensor* const columns = right_side.tensor();
  if (matrices == nullptr || columns == nullptr || matrices->dim() < 2 || columns->dim() < 2 ||
      columns->numel() == 0)
    return;
  const int64_t order = matrices->size(-1);
  // The kernel broadcasts the factors, but not these.
  if (at::are_expandable(batch_of(*matrices), batch_of(*columns))) {
    elements(pivots, order * c10::multiply_integers(at::infer_size(batch_of(*matrices), batch_of(*columns))));
  }
  const std::vector<int64_t> given = pivots.integers().value_or(std::vector<int64_t>());
  bool in_pair = false;
  for (size_t i = 0; order > 0 && i < given.size(); ++i) {
    if (given[i] == 0 || given[i] > order || given[i] < -order)
      pivots.refuse("has the row ", given[i], ", but rows go from 1 to ", order);
    const bool is_last = (i + 1) % order == 0;
    if (in_pair ? given[i] > 0 : given[i] < 0 && is_last)
      pivots.refuse("has a negative row that is not one of a pair");
    in_pair = !in_pair && given[i] < 0;
  }
}

void gelss_columns(const Argument& right_side, const Argument& driver) {
  if (driver.is_none() || driver.value.toStringRef() != "gelss" || !size(right_side, -2)) return;
  if (size(right_side, -1) == 0) right_side.refuse("has no columns, but the driver gelss needs at least 1");
}

}  // namespace capi::checks
