#include "declared/weights/weights_save.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "declared/tensor/tensor_data.h"
#include "declared/tensor/tensor_properties.h"
#include "runtime/base/bounds.h"
#include "runtime/base/capturing.h"
#include "runtime/base/named_tensors.h"
#include "runtime/weights/atomic_file.h"
#include "runtime/weights/json.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/safetensors.h"

namespace capi::runtime {
namespace {

using namespace weights;
using Strings = at::ArrayRef<std::string_view>;

void check_texts(const char* argument, Strings texts, bool distinct) {
  if (std::ssize(texts) > kMostTensors)
    throw InvalidArgument(argument, "has more than the limit of ", kMostTensors, " items");
  std::set<std::string_view> seen;
  for (const std::string_view text : texts) {
    if (!is_text(text)) throw InvalidArgument(argument, "has ", excerpt(text), ", which is not UTF-8");
    if (distinct && !seen.insert(text).second) throw InvalidArgument(argument, "has ", excerpt(text), " twice");
  }
}

void check_tensor(std::string_view name, const at::Tensor& tensor) {
  const auto refuse = [&](const auto&... pieces) {
    return InvalidArgument("tensors", "has for ", excerpt(name), " a tensor that ", pieces...);
  };
  if (name == kMetadataKey) throw InvalidArgument("names", "has '", name, "', which the format keeps for itself");
  if (tensor.layout() != at::kStrided || tensor.is_nested()) throw refuse("is not strided; call to_dense first");
  if (tensor.is_meta()) throw refuse("is on the meta device, and holds no values");
  if (!tensor._is_zerotensor() && overruns_storage(tensor)) throw refuse("reaches beyond its storage");
  if (safetensors_name(tensor.scalar_type()).empty()) {
    throw refuse("is ", c10::getDtypeNames(tensor.scalar_type()).first, ", which safetensors lacks");
  }
  if (tensor.dim() > kMostDimensions) throw refuse("has more than ", kMostDimensions, " dimensions");
  if (tensor.scalar_type() == kPackedPairs && tensor.dim() == 0)
    throw refuse("is a pair of 4-bit numbers with no dimension");
}

// The widest elements come first, so that each tensor is aligned for readers that map the file.
std::vector<size_t> order_in_file(at::TensorList tensors) {
  std::vector<size_t> order(tensors.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return tensors[i].element_size(); });
  return order;
}

std::string member(std::string_view key, const std::string& value) { return json_string(key) + ":" + value; }
std::string object(const std::vector<std::string>& members) { return "{" + c10::Join(",", members) + "}"; }

std::string array(const std::vector<int64_t>& numbers) {
  std::string text;
  for (const int64_t number : numbers) text += (text.empty() ? "" : ",") + std::to_string(number);
  return "[" + text + "]";
}

// It lists the tensors in the caller's order, which is the one that they are loaded in.
std::string header(Strings names, at::TensorList tensors, Strings keys, Strings values) {
  std::vector<std::string> members(tensors.size());
  int64_t end = 0;
  for (const size_t i : order_in_file(tensors)) {
    const int64_t begin = end;
    if (__builtin_add_overflow(begin, tensor_nbytes(tensors[i]), &end))
      throw InvalidArgument("tensors", "is too large for any file");
    std::vector<int64_t> shape = tensors[i].sizes().vec();
    if (tensors[i].scalar_type() == kPackedPairs) shape.back() *= 2;
    members[i] =
        member(names[i], object({member("dtype", json_string(safetensors_name(tensors[i].scalar_type()))),
                                 member("shape", array(shape)), member("data_offsets", array({begin, end}))}));
  }
  std::vector<std::string> metadata(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) metadata[i] = member(keys[i], json_string(values[i]));
  if (!metadata.empty()) members.insert(members.begin(), member(kMetadataKey, object(metadata)));
  std::string text = object(members);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  if (std::ssize(text) > kLargestHeader) {
    throw InvalidArgument("names", "and the metadata need a header beyond the limit of ", kLargestHeader, " bytes");
  }
  return text;
}

// Any other than a plain one on the CPU is copied, so at most one tensor's worth of memory is needed.
void write_tensor(AtomicFile& file, const at::Tensor& tensor) {
  const auto bytes = static_cast<size_t>(tensor_nbytes(tensor));
  if (tensor.is_cpu() && tensor.is_contiguous() && !tensor.is_conj() && !tensor.is_neg() &&
      !tensor._is_zerotensor()) {
    return file.write({static_cast<const std::byte*>(tensor.const_data_ptr()), bytes});
  }
  const at::Tensor copy = at::empty({tensor_nbytes(tensor)}, at::kByte);
  const Buffer buffer(static_cast<std::byte*>(copy.mutable_data_ptr()), bytes);
  tensor_copy_to(tensor, buffer);
  file.write(buffer);
}

}  // namespace

void weights_save(std::string_view path, Strings names, at::TensorList tensors, Strings metadata_keys,
                  Strings metadata_values) {
  refuse_in_a_capture("Saving");
  need_a_name_each(names, tensors);
  if (metadata_keys.size() != metadata_values.size()) {
    throw InvalidArgument("metadata_values", "has ", metadata_values.size(), " items, but metadata_keys has ",
                          metadata_keys.size());
  }
  check_texts("names", names, true);
  check_texts("metadata_keys", metadata_keys, true);
  check_texts("metadata_values", metadata_values, false);
  for (size_t i = 0; i < names.size(); ++i) check_tensor(names[i], tensors[i]);
  const std::string text = header(names, tensors, metadata_keys, metadata_values);
  const uint64_t size = text.size();

  AtomicFile file{std::string(path)};
  file.write(std::as_bytes(std::span(&size, 1)));
  file.write(std::as_bytes(std::span(text)));
  for (const size_t i : order_in_file(tensors)) write_tensor(file, tensors[i]);
  file.commit();
}

}  // namespace capi::runtime
