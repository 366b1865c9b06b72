#include "runtime/weights/archive_file.h"

#include "runtime/base/bounds.h"
#include "runtime/base/capturing.h"
#include "runtime/base/refusals.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/base/transformed.h"
#include "runtime/weights/atomic_file.h"
#include "runtime/weights/catalog.h"
#include "runtime/weights/limits.h"

namespace capi::runtime::weights {

// After a write that failed, the writer's destructor would throw and end the process. So it is never told of one.
void write_archive(std::string_view path, const std::function<void(const WriteBytes&)>& save) {
  refuse_in_a_capture("Saving");
  refuse_in_a_transform("Saving");
  AtomicFile file{std::string(path)};
  std::exception_ptr failure;
  save([&](const void* bytes, size_t count) {
    try {
      if (!failure) file.write({static_cast<const std::byte*>(bytes), count});
    } catch (...) {
      failure = std::current_exception();
    }
    return count;
  });
  if (failure) std::rethrow_exception(failure);
  file.commit();
}

void need_savable(const at::Tensor& tensor, const char* argument) {
  const auto refuse = [&](const auto&... what) { return InvalidArgument(argument, "has a tensor that ", what...); };
  const bool is_strided = tensor.layout() == at::kStrided;
  if (tensor.is_nested() || (!is_strided && !sparse_layouts().contains(tensor.layout()))) {
    throw refuse("is neither strided nor sparse; convert it to a dense one first");
  }
  if (is_wrapper(tensor)) throw refuse("belongs to a transform");
  if (tensor.is_meta() || tensor._is_zerotensor()) throw refuse("holds no values");
  if (tensor.dim() > kMostDimensions) throw refuse("has more than ", kMostDimensions, " dimensions");
  if (is_quantized_below_a_byte(tensor.scalar_type())) {
    throw refuse("is quantized to less than a byte; save it dequantized");
  }
  if (is_strided && overruns_storage(tensor)) throw refuse("reaches beyond its storage");
  for (const SparsePart& part : sparse_parts(tensor)) need_savable(part.tensor, argument);
  if (const std::string fault = sparse_fault(tensor); !fault.empty()) throw refuse(fault);
}

bool has_ragged_storage(const at::Tensor& tensor) {
  return tensor.has_storage() && tensor.storage().nbytes() % tensor.itemsize() != 0;
}

void StorageDtypes::add(const at::Tensor& tensor, const char* argument) {
  if (!tensor.has_storage()) return;
  const auto known = dtypes_.emplace(tensor.storage().unsafeGetStorageImpl(), tensor.scalar_type()).first;
  if (known->second != tensor.scalar_type()) {
    throw InvalidArgument(argument, "has tensors that view the same memory as different dtypes; clone one of them");
  }
}

}  // namespace capi::runtime::weights
