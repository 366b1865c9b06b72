#include "declared/indexing.h"

#include <ATen/DeviceGuard.h>
#include <ATen/TensorIndexing.h>

#include "runtime/refusals.h"

namespace capi::runtime {
namespace {

using at::indexing::TensorIndex;

// No dimension is this long, and LibTorch keeps the integers below it for its symbolic sizes.
constexpr int64_t kFarthest = int64_t{1} << 62;

int64_t within_reach(int64_t position) { return std::max(position, -kFarthest); }

TensorIndex in_libtorch(const Index& index, at::TensorList tensors) {
  switch (index.kind) {
    case Index::Kind::Int: return within_reach(index.start);
    case Index::Kind::Slice:
      // A larger step would overflow when it is added to a length.
      return at::indexing::Slice(within_reach(index.start), within_reach(index.stop),
                                 std::clamp(index.step, -kFarthest, kFarthest));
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

std::vector<TensorIndex> in_libtorch(at::ArrayRef<Index> indices, at::TensorList tensors) {
  std::vector<TensorIndex> result;
  result.reserve(indices.size() + 1);
  for (const Index& index : indices) result.push_back(in_libtorch(index, tensors));
  // Python's self[()] is self[...].
  if (result.empty()) result.emplace_back(at::indexing::Ellipsis);
  return result;
}

}  // namespace

at::Tensor tensor_getitem(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors) {
  return self.index(in_libtorch(indices, tensors));
}

void tensor_setitem(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors,
                    const at::Tensor& value) {
  at::Tensor(self).index_put_(in_libtorch(indices, tensors), value);
}

void tensor_setitem_scalar(const at::Tensor& self, at::ArrayRef<Index> indices, at::TensorList tensors,
                           const at::Scalar& value) {
  at::Tensor(self).index_put_(in_libtorch(indices, tensors), value);
}

}  // namespace capi::runtime
