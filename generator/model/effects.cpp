#include "model/effects.h"

#include <algorithm>

namespace capigen {
namespace {

bool is_changed_or_taken(const Param& param) {
  const Shape shape = param.type->shape;
  // The normalizations and the observers update their statistics, though their schemas do not say so.
  return param.is_mutable || param.name.starts_with("running_") || shape == Shape::Callback ||
         shape == Shape::Deleter || shape == Shape::Consumed;
}

}  // namespace

bool takes_constant_time(const Function& function) {
  return function.hand_written && function.hand_written->constant_time;
}

bool runs_autograd(const std::string& target) { return target == "aten::_backward"; }

bool calls_host(const Function& function) {
  return function.hand_written ? function.hand_written->calls_host : runs_autograd(function.target);
}

bool is_repeatable(const Function& function) {
  if (function.kind == Kind::Layer || calls_host(function)) return false;
  if (function.hand_written && function.hand_written->partial_effects) return false;
  return std::ranges::none_of(function.signature.params, is_changed_or_taken);
}

}  // namespace capigen
