#include <ATen/core/Reduction.h>

#include <numeric>

#include "checks/checks.h"

namespace capi::checks {
namespace {

using Integers = std::vector<int64_t>;

// With no bag, the kernels put each index into bag -1.
void need_a_bag(const Argument& offsets, const Argument& indices, const Argument& include_last_offset) {
  if (count(indices) > 0) elements(offsets, include_last_offset.value.toBool() ? 2 : 1);
}

}  // namespace

void reduction_known(const Argument& reduction) {
  const int64_t given = reduction.value.toInt();
  if (given < 0 || given >= at::Reduction::END)
    reduction.refuse("is ", given, ", but must be 0 (none), 1 (mean) or 2 (sum)");
}

// With a reduction, the kernel checks them.
void classes(const Argument& target, const Argument& self, const Argument& reduction,
             const Argument& ignore_index) {
  const Figure end = size(self, 1);
  if (!end || reduction.value.toInt() != at::Reduction::None) return;
  for (const int64_t given : target.integers().value_or(Integers())) {
    if ((given < 0 || given >= *end) && given != ignore_index.value.toInt()) {
      target.refuse("has the class ", given, ", which is outside [0, ", *end, ")");
    }
  }
}

void losses(const Argument& grad_output, const Argument& self, const Argument& reduction) {
  const bool one_each = reduction.value.toInt() == at::Reduction::None && size(grad_output, 0) && size(self, 1);
  if (count(self) > 0) elements(grad_output, one_each ? size(self, 0) : 1);
}

// The targets are in padded rows, or else one after the other. Padding may have any value.
void labels(const Argument& targets, const Argument& log_probs, const Argument& target_lengths) {
  const Figure end = size(log_probs, -1);
  const std::optional<Integers> given = targets.integers();
  if (!end || !given || !log_probs.tensor()->is_cpu()) return;
  const Figure row = size(targets, 1);
  int64_t start = 0;
  for (const int64_t length : target_lengths.integers().value_or(Integers())) {
    if (length < 0 || length > std::ssize(*given) - start) return;
    for (int64_t i = start; i < start + length; ++i) {
      if ((*given)[i] < 0 || (*given)[i] >= *end)
        targets.refuse("has the class ", (*given)[i], ", which is outside [0, ", *end, ")");
    }
    start += row.value_or(length);
  }
}

void bags(const Argument& offsets, const Argument& indices) {
  const at::Tensor* const given = offsets.tensor();
  if (given != nullptr && given->dim() != 1) offsets.refuse("has ", given->dim(), " dimensions, but needs 1");
  between(offsets, 0, count(indices));
}

void bags_or_plain_sum(const Argument& offsets, const Argument& indices, const Argument& include_last_offset,
                       const Argument& weight, const Argument& mode, const Argument& per_sample_weights) {
  constexpr int64_t kMax = 2;
  const at::Tensor* const table = weight.tensor();
  const at::Tensor* const factors = per_sample_weights.tensor();
  if (table == nullptr || table->dim() != 2 || table->layout() != at::kStrided) return;
  if (mode.value.toInt() == kMax || table->scalar_type() == at::kDouble || table->stride(1) != 1 ||
      (factors != nullptr && !factors->is_contiguous())) {
    need_a_bag(offsets, indices, include_last_offset);
  }
}

void bags_or_no_padding(const Argument& offsets, const Argument& indices, const Argument& include_last_offset,
                        const Argument& padding_idx) {
  if (!padding_idx.is_none()) need_a_bag(offsets, indices, include_last_offset);
}

void segments(const Argument& data, const Argument& lengths, const Argument& offsets, const Argument& axis) {
  const Argument& bounds = offsets.is_none() ? lengths : offsets;
  const at::Tensor* const given = bounds.tensor();
  const Figure length = size(data, axis.value.toInt());
  if (given == nullptr || given->dim() == 0 || !length || given->dim() > data.tensor()->dim()) return;
  Integers sizes = data.tensor()->sizes().slice(0, given->dim()).vec();
  sizes.back() = given->size(-1);
  has_sizes(bounds, sizes);
  between(bounds, 0, length);
  if (&bounds == &offsets) return;
  const Integers all = lengths.integers().value_or(Integers());
  for (auto row = all.begin(); row != all.end(); row += sizes.back()) {
    if (const int64_t sum = std::accumulate(row, row + sizes.back(), int64_t{0}); sum > *length) {
      lengths.refuse("adds up to ", sum, ", but must be at most ", *length, ", the size of ", data.name);
    }
  }
}

// For each row there is one figure. The kernel makes room for them if it has observed none yet.
void observed(const Argument& figures, const Argument& running_min, const Argument& self, const Argument& ch_axis,
              const Argument& per_row) {
  if (!per_row.value.toBool()) return elements(figures, 1);
  if (count(running_min) != 0) elements(figures, size(self, ch_axis.value.toInt()));
}

}  // namespace capi::checks
