#include "declared/distributed/data_parallel.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>

#include "declared/distributed/collectives.h"
#include "runtime/base/refusals.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/distributed/process_group.h"
#include "runtime/distributed/staging.h"

namespace capi::runtime {
namespace {

constexpr int64_t kUsualBucketBytes = int64_t{25} << 20U;

// Tensors of one dtype that travel as one.
struct Bucket {
  std::vector<at::Tensor> members;
  int64_t bytes = 0;
  at::Tensor flat{};
  Ref<Work> work{};
};

// The same on each rank, whatever its devices are.
std::vector<Bucket> buckets_of(at::TensorList tensors, int64_t most_bytes) {
  std::vector<Bucket> buckets;
  for (const at::Tensor& tensor : tensors) {
    const auto bytes = static_cast<int64_t>(tensor.nbytes());
    const auto last = std::ranges::find_if(buckets.rbegin(), buckets.rend(), [&](const Bucket& bucket) {
      return bucket.members[0].dtype() == tensor.dtype();
    });
    Bucket& bucket = last != buckets.rend() && bytes <= most_bytes - last->bytes ? *last : buckets.emplace_back();
    bucket.members.push_back(tensor);
    bucket.bytes += bytes;
  }
  return buckets;
}

// Gloo ends the process if ranks disagree on a size, and a disagreement on a shape would mix parameters up.
void need_agreement(ProcessGroup& group, at::TensorList params, int64_t setting) {
  uint64_t digest = 0;
  const auto mix = [&](int64_t value) { digest = (digest ^ static_cast<uint64_t>(value)) * 0x100000001B3U + 1; };
  mix(setting);
  for (const at::Tensor& param : params) {
    mix(static_cast<int64_t>(param.scalar_type()));
    mix(param.dim());
    std::ranges::for_each(param.sizes(), mix);
  }
  const auto own = static_cast<int64_t>(digest);
  const at::Tensor mine = at::tensor({own, ~own}, at::kLong);
  const at::Tensor largest = mine.clone();
  process_group_all_reduce(group, largest, ReduceOp::Max);
  if (!largest.equal(mine)) {
    throw InvalidArgument("params",
                          "is not the same on all ranks, in its dtypes and sizes or in the argument after it");
  }
}

// Each member's gradient divided by the number of ranks, which cannot overflow as their sum might. Then a 1 for
// each member that has a gradient.
at::Tensor shares_of(const Bucket& bucket, const ProcessGroup& group) {
  const at::TensorOptions options = bucket.members[0].options().device(group.device);
  std::vector<at::Tensor> parts;
  std::vector<float> present;
  for (const at::Tensor& param : bucket.members) {
    const at::Tensor& grad = param.grad();
    parts.push_back(grad.defined() ? as_block(grad.to_dense(), group.device).to(options)
                                   : at::zeros({param.numel()}, options));
    present.push_back(grad.defined() ? 1 : 0);
  }
  parts.push_back(at::tensor(present, at::kFloat).to(options));
  at::Tensor flat = at::cat(parts);
  flat.narrow(0, 0, flat.numel() - parts.back().numel()).div_(group.size);
  return flat;
}

void set_gradients(const Bucket& bucket) {
  const auto count = std::ssize(bucket.members);
  const at::Tensor present = bucket.flat.narrow(0, bucket.flat.numel() - count, count).ne(0).cpu();
  int64_t offset = 0;
  for (int64_t i = 0; i < count; ++i) {
    const at::Tensor& param = bucket.members[i];
    const at::Tensor mean =
        bucket.flat.narrow(0, std::exchange(offset, offset + param.numel()), param.numel()).view(param.sizes());
    if (!present.const_data_ptr<bool>()[i]) continue;
    at::Tensor& grad = param.mutable_grad();
    const bool reusable = grad.defined() && grad.layout() == at::kStrided && grad.is_non_overlapping_and_dense() &&
                          !grad._is_zerotensor() && !grad.is_inference();
    if (!reusable) grad = at::empty_like(param);
    grad.copy_(mean);
  }
}

}  // namespace

void process_group_broadcast_params(ProcessGroup& self, at::TensorList params, int64_t root) {
  rank_in(self, root, "root");
  for (const at::Tensor& param : params) need_writable(param, "params");
  need_agreement(self, params, root);
  // One at a time, so that only one bucket's worth of memory is needed.
  for (const Bucket& bucket : buckets_of(params, kUsualBucketBytes)) {
    std::vector<at::Tensor> parts;
    parts.reserve(bucket.members.size());
    for (const at::Tensor& param : bucket.members) parts.push_back(as_block(param, self.device));
    const at::Tensor flat = at::cat(parts);
    process_group_broadcast(self, flat, root);
    int64_t offset = 0;
    for (const at::Tensor& param : bucket.members) {
      if (root != self.rank) write_back(flat.narrow(0, offset, param.numel()), param);
      offset += param.numel();
    }
  }
}

void process_group_average_grads(ProcessGroup& self, at::TensorList params, std::optional<int64_t> bucket_bytes) {
  const int64_t most_bytes = bucket_bytes.value_or(kUsualBucketBytes);
  if (most_bytes < 1) throw InvalidArgument("bucket_bytes", "is ", most_bytes, ", which is not positive");
  const c10::InferenceMode not_inference(false);
  const c10::NoGradGuard no_grad;
  for (const at::Tensor& param : params) {
    need_readable(param, "params");
    if (!param.is_floating_point() && !param.is_complex()) {
      throw InvalidArgument("params", "has a tensor of ", param.dtype(), ", which can have no gradient");
    }
    if (param.grad().defined() && param.grad().sizes() != param.sizes()) {
      throw InvalidArgument("params", "has a tensor of the sizes ", param.sizes(), " whose gradient has ",
                            param.grad().sizes());
    }
    if (const std::string fault = param.grad().defined() ? sparse_fault(param.grad()) : ""; !fault.empty()) {
      throw InvalidArgument("params", "has a tensor whose gradient ", fault);
    }
  }
  need_agreement(self, params, most_bytes);
  // Each bucket is on its way while the next is filled, and no gradient changes unless all arrive.
  std::vector<Bucket> buckets = buckets_of(params, most_bytes);
  for (Bucket& bucket : buckets) {
    bucket.flat = shares_of(bucket, self);
    bucket.work = process_group_all_reduce_async(self, bucket.flat, ReduceOp::Sum);
  }
  for (const Bucket& bucket : buckets) bucket.work->wait();
  for (const Bucket& bucket : buckets) set_gradients(bucket);
}

}  // namespace capi::runtime
