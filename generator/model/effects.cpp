#include "model/effects.h"

#include <fnmatch.h>

#include <set>

#include "support/error.h"

namespace capigen {
namespace {

// Remembers which patterns have matched.
class Matcher {
 public:
  bool matches(const std::vector<std::string>& patterns, const std::string& name) {
    bool found = false;
    for (const std::string& pattern : patterns) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
      used_.insert(&pattern);
      found = true;
    }
    return found;
  }

  void need_used(const std::vector<std::string>& patterns, std::string_view what) const {
    for (const std::string& pattern : patterns) {
      if (!used_.contains(&pattern)) throw Error("'{}' in overrides.yaml matches no {}", pattern, what);
    }
  }

 private:
  std::set<const std::string*> used_;
};

bool is_changed_or_taken(const Param& param) {
  const Shape shape = param.type->shape;
  return param.is_mutable || shape == Shape::Callback || shape == Shape::Deleter || shape == Shape::Consumed;
}

Effects effects_of(const Function& function, const std::vector<Override>& overrides, Matcher& matcher) {
  Effects effects;
  bool changes = function.kind == Kind::Layer;
  for (const Param& param : function.signature.params) changes |= is_changed_or_taken(param);
  if (function.hand_written) {
    effects.constant_time = function.hand_written->constant_time;
    effects.calls_host = function.hand_written->calls_host;
    changes |= function.hand_written->partial_effects;
  }
  for (const Override& entry : overrides) {
    if (!function.is_operator() || !matcher.matches(entry.operators, function.target)) continue;
    effects.runs_autograd |= entry.runs_autograd;
    for (const Param& param : function.signature.params) changes |= matcher.matches(entry.writes, param.name);
  }
  effects.calls_host |= effects.runs_autograd;
  effects.repeatable = !changes && !effects.calls_host;
  return effects;
}

}  // namespace

void assign_effects(std::vector<Function>& functions, const std::vector<Override>& overrides) {
  Matcher matcher;
  for (Function& function : functions) function.effects = effects_of(function, overrides, matcher);
  for (const Override& entry : overrides) {
    matcher.need_used(entry.operators, "operator");
    matcher.need_used(entry.writes, "argument of those operators");
  }
}

}  // namespace capigen
