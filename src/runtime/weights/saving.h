// The writers of each format. The names are distinct, and the tensors are strided and hold values.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>

#include <string_view>

#include "runtime/base/refusals.h"
#include "runtime/weights/source.h"

namespace capi::runtime::weights {

using Strings = at::ArrayRef<std::string_view>;

void write_safetensors(std::string_view path, Strings names, at::TensorList tensors, Strings keys, Strings values);
void write_npz(std::string_view path, Strings names, at::TensorList tensors);
void write_torch_dict(std::string_view path, Strings names, at::TensorList tensors);

// This one takes any tensors, and checks them itself.
void write_torch_value(std::string_view path, const c10::IValue& value);

// Its elements in row-major order. Any other than a plain tensor on the CPU is copied, for as long as this lives.
class TensorBytes {
 public:
  explicit TensorBytes(const at::Tensor& tensor);

  std::span<const std::byte> bytes;

 private:
  at::Tensor copy_;
};

template <class... Pieces>
InvalidArgument unsavable(std::string_view name, const Pieces&... pieces) {
  return InvalidArgument("tensors", "has for ", excerpt(name), " a tensor that ", pieces...);
}

inline InvalidArgument lacks_dtype(const char* format, std::string_view name, const at::Tensor& tensor) {
  return unsavable(name, "is ", c10::getDtypeNames(tensor.scalar_type()).first, ", which ", format, " lacks");
}

}  // namespace capi::runtime::weights
