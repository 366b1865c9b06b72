// Saving through LibTorch's own writer of zip archives.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <string_view>
#include <unordered_map>

namespace capi::runtime::weights {

using WriteBytes = std::function<size_t(const void* bytes, size_t count)>;

// Replaces the file, as AtomicFile does, with what `save` writes. It is refused in a capture or a transform.
void write_archive(std::string_view path, const std::function<void(const WriteBytes&)>& save);

// Throws InvalidArgument for a tensor that LibTorch's pickler would crash on or save wrongly, or that could not be
// loaded again. Every sparse layout passes, although that pickler itself knows only COO and CSR.
void need_savable(const at::Tensor& tensor, const char* argument);

// Whether its storage is no whole number of its elements, as that of a view into bytes may be. PyTorch's formats
// give a storage's size in elements.
bool has_ragged_storage(const at::Tensor& tensor);

// PyTorch's formats give each storage one dtype, so a view of it with another would be loaded wrongly.
class StorageDtypes {
 public:
  // Throws InvalidArgument for such a view, as torch.save does. Each storage must outlive this.
  void add(const at::Tensor& tensor, const char* argument);

 private:
  std::unordered_map<const void*, at::ScalarType> dtypes_;
};

}  // namespace capi::runtime::weights
