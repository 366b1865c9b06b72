#include "declared/weights/weights_save.h"

#include <ATen/ops/empty.h>

#include <set>

#include "declared/tensor/tensor_data.h"
#include "declared/tensor/tensor_properties.h"
#include "runtime/base/bounds.h"
#include "runtime/base/capturing.h"
#include "runtime/base/named_tensors.h"
#include "runtime/base/transformed.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/saving.h"

namespace capi::runtime {
namespace {

using namespace weights;

void check_texts(const char* argument, Strings texts, bool distinct) {
  if (std::ssize(texts) > kMostTensors)
    throw InvalidArgument(argument, "has more than the limit of ", kMostTensors, " items");
  std::set<std::string_view> seen;
  for (const std::string_view text : texts) {
    if (!is_text(text)) throw InvalidArgument(argument, "has ", excerpt(text), ", which is not UTF-8");
    if (distinct && !seen.insert(text).second) throw InvalidArgument(argument, "has ", excerpt(text), " twice");
  }
}

void check_savable(Strings names, at::TensorList tensors) {
  refuse_in_a_capture("Saving");
  refuse_in_a_transform("Saving");
  need_a_name_each(names, tensors);
  check_texts("names", names, true);
  for (size_t i = 0; i < names.size(); ++i) {
    const at::Tensor& tensor = tensors[i];
    if (tensor.layout() != at::kStrided || tensor.is_nested())
      throw unsavable(names[i], "is not strided; call to_dense first");
    if (is_wrapper(tensor)) throw unsavable(names[i], "belongs to a transform");
    if (tensor.is_meta()) throw unsavable(names[i], "is on the meta device, and holds no values");
    if (!tensor._is_zerotensor() && overruns_storage(tensor))
      throw unsavable(names[i], "reaches beyond its storage");
    if (tensor.dim() > kMostDimensions) throw unsavable(names[i], "has more than ", kMostDimensions, " dimensions");
  }
}

}  // namespace

weights::TensorBytes::TensorBytes(const at::Tensor& tensor) {
  const auto size = static_cast<size_t>(tensor_nbytes(tensor));
  if (tensor.is_cpu() && tensor.is_contiguous() && !tensor.is_conj() && !tensor.is_neg() &&
      !tensor._is_zerotensor()) {
    bytes = {static_cast<const std::byte*>(tensor.const_data_ptr()), size};
    return;
  }
  copy_ = at::empty({tensor_nbytes(tensor)}, at::kByte);
  const Buffer buffer(static_cast<std::byte*>(copy_.mutable_data_ptr()), size);
  tensor_copy_to(tensor, buffer);
  bytes = buffer;
}

void weights_save(std::string_view path, Strings names, at::TensorList tensors, Strings metadata_keys,
                  Strings metadata_values) {
  check_savable(names, tensors);
  if (metadata_keys.size() != metadata_values.size()) {
    throw InvalidArgument("metadata_values", "has ", metadata_values.size(), " items, but metadata_keys has ",
                          metadata_keys.size());
  }
  check_texts("metadata_keys", metadata_keys, true);
  check_texts("metadata_values", metadata_values, false);
  write_safetensors(path, names, tensors, metadata_keys, metadata_values);
}

void weights_save_as(std::string_view path, std::string_view format, Strings names, at::TensorList tensors) {
  if (format == "safetensors") return weights_save(path, names, tensors, {}, {});
  if (format != "npz" && format != "torch")
    throw InvalidArgument("format", "is ", excerpt(format), ", not 'safetensors', 'npz' or 'torch'");
  check_savable(names, tensors);
  format == "npz" ? write_npz(path, names, tensors) : write_torch_dict(path, names, tensors);
}

}  // namespace capi::runtime
