#include "thc/arguments.h"

#include <string_view>

namespace capi::thc {
namespace {

std::string type_name(Kind kind) {
  if (!kind.host && kind.dtype == at::kFloat) return "THCudaTensor";
  return c10::str(kind.host ? "TH" : "THCuda", kind.dtype, "Tensor");
}

}  // namespace

std::string Argument::name() const {
  std::string_view rest = names_;
  for (int skipped = 1; skipped < position_; ++skipped) rest.remove_prefix(rest.find(", ") + 2);
  return c10::str("'", rest.substr(0, rest.find(',')), "'");
}

at::IntArrayRef Sizes::list() const {
  if ((*this)->size < 0) refuse("has the size ", pointer->size);
  return {pointer->data, static_cast<size_t>(pointer->size)};
}

Box& Operand::box() const {
  if (box_ == nullptr) refuse("is NULL");
  if (box_->kind != kind_) refuse("is a ", type_name(box_->kind), ", not a ", type_name(kind_));
  return *box_;
}

void Operand::need_dims(int64_t count) const {
  if (dims() != count) refuse("has ", dims(), " dimensions, not ", count);
}

void Operand::need_elements() const {
  if (dims() == 0) refuse("is empty");
}

void Operand::need_dimension(const Int& dimension) const {
  if (dimension >= 0 && dimension < dims()) return;
  dimension.refuse("is ", dimension.value, ", but ", name(), " has ", dims(), " dimensions, which count from 0");
}

void Operand::need_sizes(at::IntArrayRef wanted) const {
  if (sizes() != wanted) refuse("has the sizes ", sizes(), ", not ", wanted);
}

at::Tensor Operand::shaped_like(const Operand& model) const {
  if ((*this)->numel() != model->numel()) {
    refuse("has ", (*this)->numel(), " elements, but ", model.name(), " has ", model->numel());
  }
  return (*this)->sizes() == model->sizes() ? **this : (*this)->reshape(model->sizes());
}

}  // namespace capi::thc
