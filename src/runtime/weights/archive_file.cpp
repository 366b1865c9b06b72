#include "runtime/weights/archive_file.h"
#include "runtime/base/transformed.h"

#include "runtime/base/bounds.h"
#include "runtime/base/refusals.h"
#include "runtime/weights/atomic_file.h"

namespace capi::runtime::weights {

// After a write that failed, the writer's destructor would throw and end the process. So it is never told of one.
void write_archive(std::string_view path, const std::function<void(const WriteBytes&)>& save) {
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

void need_picklable(const at::Tensor& tensor, const char* argument) {
  const auto refuse = [&](const char* what) { return InvalidArgument(argument, "has a tensor that ", what); };
  if (tensor.is_nested() || (tensor.layout() != at::kStrided && !tensor.is_sparse())) {
    throw refuse("is neither strided nor sparse COO; call to_dense first");
  }
  if (is_wrapper(tensor)) throw refuse("belongs to a transform");
  if (tensor.is_meta() || tensor._is_zerotensor()) throw refuse("holds no values");
  if (!tensor.is_sparse() && overruns_storage(tensor)) throw refuse("reaches beyond its storage");
}

}  // namespace capi::runtime::weights
