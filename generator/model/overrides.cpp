#include "model/overrides.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// The patterns and the checks that have applied to something.
using Used = std::set<const void*>;

bool matches(const std::vector<std::string>& patterns, const std::vector<std::string>& names, Used& used) {
  bool found = false;
  for (const std::string& pattern : patterns) {
    for (const std::string& name : names) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
      used.insert(&pattern);
      found = true;
    }
  }
  return found;
}

// "aten::add_.Tensor" is matched as "add_.Tensor", as "add_" and as "add". An overload with no name is "default".
std::vector<std::string> names_of_overload(const std::string& target) {
  const std::string name = target.substr(target.rfind(':') + 1);
  const std::string in_place = operator_of(name);
  std::string_view plain = in_place;
  strip_suffix(plain, "_");
  return {name == in_place ? name + ".default" : name, in_place, std::string(plain)};
}

bool is_changed_or_taken(const Param& param) {
  const Shape shape = param.type->shape;
  return param.is_mutable || shape == Shape::Callback || shape == Shape::Deleter || shape == Shape::Consumed;
}

Effects effects_of(const Function& function, const std::vector<const Override*>& entries, Used& used) {
  Effects effects;
  bool changes = function.kind == Kind::Layer;
  for (const Param& param : function.signature.params) changes |= is_changed_or_taken(param);
  if (function.hand_written) {
    effects.constant_time = function.hand_written->constant_time;
    effects.calls_host = function.hand_written->calls_host;
    changes |= function.hand_written->partial_effects;
  }
  for (const Override* entry : entries) {
    effects.runs_autograd |= entry->runs_autograd;
    for (const Param& param : function.signature.params) changes |= matches(entry->writes, {param.name}, used);
  }
  effects.calls_host |= effects.runs_autograd;
  effects.repeatable = !changes && !effects.calls_host;
  return effects;
}

// Adds the places in `names` of the arguments that the check reads, and says whether all are there.
bool find_arguments(const Check& check, const std::vector<std::string>& names, std::set<size_t>& places) {
  if (check.form != Check::Form::Argument) {
    return std::ranges::all_of(check.arguments, [&](const Check& c) { return find_arguments(c, names, places); });
  }
  const auto found = std::ranges::find(names, check.text);
  places.insert(found - names.begin());
  return found != names.end();
}

Precondition precondition_of(const Function& function, const std::vector<const Override*>& entries, Used& used) {
  std::vector<std::string> names;
  if (function.op) {
    for (const Argument& argument : function.op->arguments) names.push_back(argument.param.name);
  } else {
    for (const Param& param : function.signature.params) names.push_back(param.name);
  }
  std::vector<Check> checks;
  std::set<size_t> reads;
  for (const Override* entry : entries) {
    for (const Check& check : entry->checks) {
      std::set<size_t> places;
      if (!find_arguments(check, names, places)) continue;
      used.insert(&check);
      checks.push_back(check);
      reads.merge(places);
    }
  }
  return function.op ? Precondition{checks, {reads.begin(), reads.end()}} : Precondition{};
}

void need_used(const std::vector<std::string>& patterns, std::string_view what, const Used& used) {
  for (const std::string& pattern : patterns) {
    if (!used.contains(&pattern)) throw Error("'{}' in overrides.yaml matches no {}", pattern, what);
  }
}

}  // namespace

void apply_overrides(std::vector<Function>& functions, const std::vector<Override>& overrides) {
  Used used;
  for (Function& function : functions) {
    const std::vector<std::string> names = names_of_overload(function.target);
    std::vector<const Override*> entries;
    for (const Override& entry : overrides) {
      if (function.is_operator() && matches(entry.operators, names, used)) entries.push_back(&entry);
    }
    function.effects = effects_of(function, entries, used);
    function.precondition = precondition_of(function, entries, used);
  }
  for (const Override& entry : overrides) {
    need_used(entry.operators, "operator", used);
    need_used(entry.writes, "argument of those operators", used);
    for (const Check& check : entry.checks) {
      if (used.contains(&check)) continue;
      throw Error("no overload of '{}' in overrides.yaml has all the arguments of its check '{}'",
                  entry.operators.front(), check.text);
    }
  }
}

}  // namespace capigen
