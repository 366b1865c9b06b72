#include "unmanaged/describe.h"

#include "runtime/base/sparse_parts.h"
#include "unmanaged/handles.h"

namespace capi {
namespace {

// A view keeps all of its storage alive, so that is the size that matters here.
size_t bytes_held(const at::Tensor& tensor) {
  if (tensor.has_storage()) return tensor.storage().nbytes();
  if (tensor.is_mkldnn()) return tensor.numel() * tensor.itemsize();
  size_t bytes = 0;
  for (const runtime::SparsePart& part : runtime::sparse_parts(tensor)) bytes += bytes_held(part.tensor);
  return bytes;
}

std::string describe_tensor(const at::Tensor& tensor) {
  try {
    return c10::str(tensor.is_nested() ? "nested" : c10::str(tensor.sizes()), " ",
                    c10::getDtypeNames(tensor.scalar_type()).first, " on ", tensor.device(), ", ",
                    bytes_held(tensor), " bytes",
                    tensor.requires_grad() && !tensor.is_leaf() ? ", and the graph behind it" : "");
  } catch (const c10::Error&) {
    return "of a kind that cannot be measured";  // which must not cost the rest of the report
  }
}

}  // namespace

std::string describe_object(void* handle) {
  auto* const object = static_cast<c10::intrusive_ptr_target*>(handle);
  if (dynamic_cast<c10::TensorImpl*>(object) != nullptr) {
    auto* const tensor = static_cast<capi_u_tensor>(handle);
    return describe_tensor(to_tensor(tensor, "handle"));
  }
  if (const auto* storage = dynamic_cast<c10::StorageImpl*>(object)) {
    return c10::str("on ", storage->device(), ", ", storage->nbytes(), " bytes");
  }
  return {};
}

}  // namespace capi
