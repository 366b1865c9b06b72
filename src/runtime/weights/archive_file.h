// Saving through LibTorch's own writer of zip archives.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <string_view>

namespace capi::runtime::weights {

using WriteBytes = std::function<size_t(const void* bytes, size_t count)>;

// Replaces the file, as AtomicFile does, with what `save` writes.
void write_archive(std::string_view path, const std::function<void(const WriteBytes&)>& save);

// Throws InvalidArgument for a tensor that LibTorch's pickler would crash on, or save wrongly.
void need_picklable(const at::Tensor& tensor, const char* argument);

}  // namespace capi::runtime::weights
