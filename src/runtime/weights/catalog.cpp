#include "runtime/weights/catalog.h"

#include <algorithm>

#include "runtime/weights/limits.h"

namespace capi::runtime::weights {

// Zeros count as ones in the product, since LibTorch multiplies the other sizes even for an empty tensor.
std::optional<int64_t> Part::bytes_spanned() const {
  const auto element = static_cast<int64_t>(c10::elementSize(dtype));
  int64_t dense = element;
  int64_t span = 1;
  bool overflows = false;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const int64_t size = std::max<int64_t>(sizes[i], 1);
    int64_t reach = 0;
    overflows |= __builtin_mul_overflow(dense, size, &dense) ||
                 __builtin_mul_overflow(size - 1, strides[i], &reach) || __builtin_add_overflow(span, reach, &span);
  }
  if (overflows || __builtin_mul_overflow(span, element, &span)) return std::nullopt;
  return std::ranges::count(sizes, 0) > 0 ? 0 : span;
}

void Catalog::add(Entry entry) {
  if (!is_text(entry.name))
    throw source->error("has the name ", excerpt(entry.name), ", which has a NUL or is not UTF-8");
  if (std::ssize(entries_) == kMostTensors)
    throw source->error("has more than the limit of ", kMostTensors, " tensors");
  name_bytes_ += std::ssize(entry.name);
  if (name_bytes_ > kLargestHeader)
    throw source->error("has more than the limit of ", kLargestHeader, " bytes of names");
  if (!places_.emplace(entry.name, entries_.size()).second) {
    throw source->error("has two tensors named ", excerpt(entry.name));
  }
  entries_.push_back(std::move(entry));
}

const Entry* Catalog::find(std::string_view name) const {
  const auto place = places_.find(name);
  return place != places_.end() ? &entries_[place->second] : nullptr;
}

std::vector<int64_t> dense_strides(const std::vector<int64_t>& sizes) {
  std::vector<int64_t> strides(sizes.size(), 1);
  for (size_t i = sizes.size(); i > 1; --i) {
    if (__builtin_mul_overflow(strides[i - 1], std::max<int64_t>(sizes[i - 1], 1), &strides[i - 2])) break;
  }
  return strides;
}

}  // namespace capi::runtime::weights
