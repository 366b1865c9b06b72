#include "checks/argument.h"

namespace capi::checks {
namespace {

at::Tensor readable(const at::Tensor& given) {
  if (!given.is_cpu() || given.layout() != at::kStrided) return {};
  if (!given.has_storage() || given.is_quantized() || given._is_zerotensor()) return {};
#if __has_include(<ATen/core/Dimname.h>)
  if (given.has_names()) return given.detach().rename(std::nullopt);
#endif
  return given.requires_grad() ? given.detach() : given;
}

}  // namespace

const at::Tensor* Argument::tensor() const {
  if (!value.isTensor()) return nullptr;
  const at::Tensor& tensor = value.toTensor();
  return tensor.defined() && !tensor.is_nested() && !tensor.is_meta() ? &tensor : nullptr;
}

at::Tensor Argument::values() const {
  return tensor() != nullptr ? readable(runtime::without_gradient_wrappers(*tensor())) : at::Tensor();
}

at::Tensor Argument::elements() const {
  return tensor() != nullptr ? readable(runtime::without_wrappers(*tensor())) : at::Tensor();
}

std::optional<std::vector<int64_t>> Argument::integers() const {
  if (value.isInt()) return std::vector{value.toInt()};
  if (value.isIntList()) return value.toIntVector();
  const at::Tensor given = values();
  if (!given.defined() || !at::isIntegralType(given.scalar_type(), /*includeBool=*/false)) return std::nullopt;
  const at::Tensor longs = given.to(at::kLong).contiguous();
  return std::vector(longs.const_data_ptr<int64_t>(), longs.const_data_ptr<int64_t>() + longs.numel());
}

}  // namespace capi::checks
