#include <algorithm>
#include <numeric>

#include "declared/tensor/tensor_properties.h"
#include "runtime/weights/atomic_file.h"
#include "runtime/weights/json.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/safetensors.h"
#include "runtime/weights/saving.h"

namespace capi::runtime::weights {
namespace {

void check_for_safetensors(std::string_view name, const at::Tensor& tensor) {
  if (name == kMetadataKey) throw InvalidArgument("names", "has '", name, "', which the format keeps for itself");
  if (safetensors_name(tensor.scalar_type()).empty()) throw lacks_dtype("safetensors", name, tensor);
  if (tensor.scalar_type() == kPackedPairs && tensor.dim() == 0)
    throw unsavable(name, "is a pair of 4-bit numbers with no dimension");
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

}  // namespace

void write_safetensors(std::string_view path, Strings names, at::TensorList tensors, Strings keys, Strings values) {
  for (size_t i = 0; i < names.size(); ++i) check_for_safetensors(names[i], tensors[i]);
  const std::string text = header(names, tensors, keys, values);
  const uint64_t size = text.size();

  AtomicFile file{std::string(path)};
  file.write(std::as_bytes(std::span(&size, 1)));
  file.write(std::as_bytes(std::span(text)));
  for (const size_t i : order_in_file(tensors)) file.write(TensorBytes(tensors[i]).bytes);
  file.commit();
}

}  // namespace capi::runtime::weights
