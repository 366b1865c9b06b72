#include "runtime/optim/saved_state.h"

#include <ATen/ops/scalar_tensor.h>

#include "declared/tensor/tensor_data.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

// A later version must still read this one.
constexpr int64_t kFormatVersion = 1;

}  // namespace

StateWriter::StateWriter() { add_int("format_version", kFormatVersion); }

void StateWriter::add_tensor(std::string name, const at::Tensor& tensor) {
  std::get<1>(entries_).push_back(tensor.to(at::kCPU, tensor.scalar_type(), /*non_blocking=*/false, /*copy=*/true,
                                            at::MemoryFormat::Contiguous));
  std::get<0>(entries_).push_back(std::move(name));
}

void StateWriter::add_double(std::string name, double value) {
  add_tensor(std::move(name), at::scalar_tensor(value, at::kDouble));
}

void StateWriter::add_int(std::string name, int64_t value) {
  add_tensor(std::move(name), at::scalar_tensor(value, at::kLong));
}

void StateWriter::add_text(std::string name, std::string_view text) {
  add_tensor(std::move(name), tensor_from_data(std::as_bytes(std::span(text)), {std::ssize(text)}, at::kByte));
}

StateReader::StateReader(at::ArrayRef<std::string_view> names, at::TensorList tensors) {
  need_a_name_each(names, tensors);
  for (size_t i = 0; i < names.size(); ++i) {
    if (!entries_.emplace(names[i], tensors[i]).second)
      throw InvalidArgument("names", "has '", names[i], "' twice");
  }
  if (const int64_t version = take_int("format_version"); version != kFormatVersion) {
    throw InvalidArgument("tensors", "has the format_version ", version, ", but this release reads only ",
                          kFormatVersion);
  }
}

at::Tensor StateReader::take(std::string_view name) {
  auto entry = entries_.extract(name);
  if (!entry) throw InvalidArgument("names", "lacks '", name, "'");
  const at::Tensor& tensor = entry.mapped();
  if (tensor.layout() != at::kStrided || tensor.is_nested() || tensor.is_quantized() || tensor.is_meta()) {
    throw InvalidArgument("tensors", "has for '", name, "' a tensor that holds no plain values");
  }
  return tensor.detach();
}

at::Tensor StateReader::take_tensor(std::string_view name, at::IntArrayRef sizes) {
  at::Tensor tensor = take(name);
  if (tensor.sizes() == sizes) return tensor;
  throw InvalidArgument("tensors", "has for '", name, "' the sizes ", tensor.sizes(), ", not ", sizes);
}

double StateReader::take_double(std::string_view name) { return take_tensor(name, {}).item<double>(); }

int64_t StateReader::take_int(std::string_view name) {
  const at::Tensor tensor = take_tensor(name, {});
  if (tensor.scalar_type() != at::kLong) throw InvalidArgument("tensors", "has for '", name, "' no int64");
  return tensor.item<int64_t>();
}

std::string StateReader::take_text(std::string_view name) {
  constexpr int64_t kLongest = 256;
  const at::Tensor tensor = take(name);
  if (tensor.scalar_type() != at::kByte || tensor.numel() > kLongest) {
    throw InvalidArgument("tensors", "has for '", name, "' no short text in uint8");
  }
  std::string text(tensor.numel(), '\0');
  tensor_copy_to(tensor, std::as_writable_bytes(std::span(text)));
  return text;
}

void StateReader::finish() const {
  if (!entries_.empty())
    throw InvalidArgument("names", "has '", entries_.begin()->first, "', which does not belong");
}

}  // namespace capi::runtime
