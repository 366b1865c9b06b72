#include "runtime/distributed/staging.h"

#include <ATen/MemoryOverlap.h>
#include <c10/core/InferenceMode.h>

#include "runtime/base/bounds.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {

void need_readable(const at::Tensor& tensor, const char* argument) {
  if (tensor.layout() != at::kStrided || tensor.is_nested() || tensor.is_quantized() || tensor.is_meta() ||
      tensor._is_zerotensor()) {
    throw InvalidArgument(argument, "is not a plain strided tensor with values");
  }
  if (overruns_storage(tensor)) throw InvalidArgument(argument, "reaches beyond its storage");
}

void need_writable(const at::Tensor& tensor, const char* argument) {
  need_readable(tensor, argument);
  if (at::has_internal_overlap(tensor) == at::MemOverlap::Yes) {
    throw InvalidArgument(argument, "is expanded, so its elements share memory");
  }
  if (tensor.is_inference() && !c10::InferenceMode::is_enabled()) {
    throw InvalidArgument(argument, "was made in inference mode, and can be written only there");
  }
}

at::Tensor as_block(const at::Tensor& tensor, at::Device device) {
  const at::Tensor dense = tensor.detach().resolve_conj().resolve_neg().to(device).contiguous();
  return dense.as_strided({dense.numel()}, {1});
}

void write_back(const at::Tensor& block, const at::Tensor& tensor) {
  if (!block.is_alias_of(tensor)) tensor.detach().copy_(block.view(tensor.sizes()));
  tensor.unsafeGetTensorImpl()->bump_version();
}

}  // namespace capi::runtime
