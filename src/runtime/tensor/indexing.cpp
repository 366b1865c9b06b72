#include "declared/tensor/indexing.h"

#include <ATen/TensorIndexing.h>

#include <algorithm>

#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

using at::indexing::TensorIndex;

// No dimension is this long, and LibTorch keeps the integers below it for its symbolic sizes.
constexpr int64_t kFarthest = int64_t{1} << 62;

int64_t within_reach(int64_t position) { return std::max(position, -kFarthest); }

// Any step beyond the longest dimension takes one element, and a huge one would overflow the stride.
int64_t longest_step(const at::Tensor& self) {
  return self.is_nested() || self.dim() == 0 ? kFarthest : std::max<int64_t>(std::ranges::max(self.sizes()), 1);
}

TensorIndex in_libtorch(const at::Tensor& self, const Index& index, at::TensorList tensors) {
  switch (index.kind) {
    case Index::Kind::Int: return within_reach(index.start);
    case Index::Kind::Slice:
      return at::indexing::Slice(within_reach(index.start), within_reach(index.stop),
                                 std::clamp(index.step, -kFarthest, longest_step(self)));
    case Index::Kind::Ellipsis: return at::indexing::Ellipsis;
    case Index::Kind::NewAxis: return at::indexing::None;
    case Index::Kind::Bool: return index.start != 0;
    case Index::Kind::Tensor: break;
  }
  if (index.start < 0 || index.start >= std::ssize(tensors)) {
    throw InvalidArgument("indices", "names the tensor at ", index.start, ", but tensors has ", tensors.size());
  }
  return tensors[index.start];
}

std::vector<TensorIndex> in_libtorch(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors) {
  std::vector<TensorIndex> result;
  result.reserve(indices.size() + 1);
  for (const Index& index : indices) result.push_back(in_libtorch(self, index, tensors));
  // Python's self[()] is self[...].
  if (result.empty()) result.emplace_back(at::indexing::Ellipsis);
  return result;
}

}  // namespace

at::Tensor tensor_getitem(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors) {
  return self.index(in_libtorch(self, indices, tensors));
}

void tensor_setitem(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors,
                    const at::Tensor& value) {
  at::Tensor(self).index_put_(in_libtorch(self, indices, tensors), value);
}

void tensor_setitem_scalar(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors,
                           const at::Scalar& value) {
  at::Tensor(self).index_put_(in_libtorch(self, indices, tensors), value);
}

}  // namespace capi::runtime
