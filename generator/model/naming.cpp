#include "model/naming.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "model/c_syntax.h"
#include "model/signature.h"
#include "support/error.h"

namespace capigen {
namespace {

using OperatorPtr = std::shared_ptr<const Operator>;
using Functions = std::map<std::string, Function>;

// The first `arity` arguments in the order that this kind of name takes them, if the rest have defaults.
std::optional<std::vector<size_t>> arguments_at(const Operator& op, Kind kind, size_t arity) {
  if (arity > op.arguments.size() || !(kind == Kind::Method ? op.is_method : op.is_function)) return {};
  for (size_t i = arity; i < op.arguments.size(); ++i) {
    if (!op.arguments[i].default_value) return {};
  }
  std::vector<size_t> order(arity);
  std::iota(order.begin(), order.end(), 0);
  if (kind == Kind::Method) {
    const auto self = std::ranges::find_if(order, [&](size_t i) { return op.arguments[i].param.name == "self"; });
    if (self == order.end()) return {};
    std::rotate(order.begin(), self, self + 1);
  }
  return order;
}

// A renamed argument is still the same argument, but one whose name has moved elsewhere is not.
bool has_moved(const Param& locked, const Param& now, const Operator& op) {
  return locked.name != now.name &&
         std::ranges::any_of(op.arguments, [&](const Argument& a) { return a.param.name == locked.name; });
}

// Puts `op` behind a locked name, if it still takes and gives what was published.
void bind(Function& function, const OperatorPtr& op) {
  const Signature& locked = function.signature;
  auto order = arguments_at(*op, function.kind, locked.params.size());
  if (!order || !std::ranges::equal(locked.results, op->results, {}, &Result::type, &Result::type)) return;
  for (size_t i = 0; i < order->size(); ++i) {
    const Param& then = locked.params[i];
    const Param& now = op->arguments[(*order)[i]].param;
    if (then.type != now.type || (then.optional && !now.optional) || has_moved(then, now, *op)) return;
  }
  function.op = op;
  function.argument_of = std::move(*order);
}

// Whether a locked name already does all that `candidate` would. One that cannot pass a new None does not.
bool covers(const Function& locked, const Function& candidate) {
  return locked.kind == candidate.kind && std::ranges::equal(locked.signature.params, candidate.signature.params,
                                                             {}, &Param::optional, &Param::optional);
}

Function by_rule(const OperatorPtr& op, Kind kind, std::vector<size_t> order,
                 const std::vector<const Function*>& locked) {
  Function function{{"", kind, op->target, {{}, op->results}}, op, std::move(order), nullptr};
  std::string letters;
  for (const size_t index : function.argument_of) {
    Param param = op->arguments[index].param;
    // All names of one overload call an argument the same, even if LibTorch has since renamed it.
    for (const Function* sibling : locked) {
      const auto place = std::ranges::find(sibling->argument_of, index);
      if (place == sibling->argument_of.end()) continue;
      param.name = sibling->signature.params[place - sibling->argument_of.begin()].name;
    }
    letters += param.type->letter;
    function.signature.params.push_back(param);
  }
  if (kind == Kind::Method) letters.erase(0, 1);
  function.name = (kind == Kind::Method ? "tensor_" : "") + op->stem + (letters.empty() ? "" : "_" + letters);
  return function;
}

std::vector<Function> newcomers_of(const OperatorPtr& op, const std::vector<const Function*>& locked) {
  std::vector<Function> newcomers;
  for (const Kind kind : {Kind::Function, Kind::Method}) {
    for (size_t arity = 0; arity <= op->arguments.size(); ++arity) {
      auto order = arguments_at(*op, kind, arity);
      if (!order) continue;
      Function candidate = by_rule(op, kind, std::move(*order), locked);
      if (std::ranges::none_of(locked, [&](const Function* other) { return covers(*other, candidate); })) {
        newcomers.push_back(std::move(candidate));
      }
    }
  }
  return newcomers;
}

// `newcomers` is in the order of the declarations. `reserved` holds the locked and the hand-written names.
void settle(std::vector<Function> newcomers, const std::set<std::string>& reserved, Functions& functions) {
  std::ranges::stable_partition(newcomers,
                                [](const Function& f) { return f.argument_of.size() == f.op->arguments.size(); });
  std::vector<Function*> displaced;
  for (Function& function : newcomers) {
    if (reserved.contains(function.name) || !functions.emplace(function.name, function).second) {
      displaced.push_back(&function);
    }
  }
  for (Function* function : displaced) {
    const std::string overload = overload_of(function->target);
    const std::string qualified = function->name + "_" + (overload.empty() ? "default" : overload);
    function->name = qualified;
    for (int version = 2; reserved.contains(function->name); ++version) {
      function->name = fmt::format("{}_v{}", qualified, version);
    }
    const auto [holder, added] = functions.emplace(function->name, *function);
    if (!added) {
      throw Error("duplicate symbol: both {} and {} come to the name '{}'", holder->second.target, function->target,
                  function->name);
    }
  }
}

std::vector<Function> name_hand_written(const std::vector<HandWritten>& declared, const Lock& lock) {
  std::vector<Function> functions;
  for (const HandWritten& function : declared) {
    const auto locked = lock.find(function.name);
    if (locked != lock.end() &&
        (locked->second.kind != function.kind || locked->second.signature != function.signature)) {
      throw Error("'{}' in {}.yaml differs from what names.lock has published: {} {}", function.name,
                  function.group, locked->second.target, show_signature(locked->second.signature));
    }
    functions.push_back(
        {{function.name, function.kind, "", function.signature}, {}, {}, std::make_shared<HandWritten>(function)});
  }
  for (const auto& [name, entry] : lock) {
    if (entry.target.empty() && std::ranges::find(declared, name, &HandWritten::name) == declared.end()) {
      throw Error("'{}' is published in names.lock, but no longer declared", name);
    }
  }
  return functions;
}

// Distinct names can still meet in C: capi_u_tensor is a type, and an operator could be called capi_free.
void check_symbols(const std::vector<Function>& functions, const TypeTable& types) {
  std::map<std::string, std::string> owners;
  for (const Type& type : types.all()) {
    for (const Layer layer : kLayers)
      owners.emplace(c_value_type(type, layer), fmt::format("the type {}", type.name));
  }
  for (const Function& function : functions) {
    const std::string owner = function.is_operator() ? function.target : fmt::format("'{}'", function.name);
    for (const std::string& symbol : exported_symbols(function)) {
      const auto [holder, added] = owners.emplace(symbol, owner);
      if (!added) throw Error("duplicate symbol: both {} and {} come to {}", holder->second, owner, symbol);
    }
  }
}

}  // namespace

std::vector<Function> name_functions(std::vector<Operator> operators, const Spec& spec, const Lock& lock) {
  std::vector<Function> result = name_hand_written(spec.functions, lock);
  std::set<std::string> reserved;
  for (const Function& function : result) reserved.insert(function.name);

  Functions functions;
  std::map<std::string, std::vector<Function*>> by_target;
  for (const auto& [name, entry] : lock) {
    if (entry.target.empty()) continue;
    reserved.insert(name);
    by_target[entry.target].push_back(&(functions[name] = Function{entry, {}, {}, {}}));
  }

  std::vector<Function> newcomers;
  for (Operator& parsed : operators) {
    const auto op = std::make_shared<const Operator>(std::move(parsed));
    std::vector<const Function*> bound;
    for (Function* function : by_target[op->target]) {
      bind(*function, op);
      if (function->available()) bound.push_back(function);
    }
    std::ranges::move(newcomers_of(op, bound), std::back_inserter(newcomers));
  }
  for (Function& function : newcomers) function.signature.returns = &spec.types->named("error");
  settle(std::move(newcomers), reserved, functions);

  for (auto& entry : functions) result.push_back(std::move(entry.second));
  for (Function& function : result) {
    const auto locked = lock.find(function.name);
    function.since = locked != lock.end() ? locked->second.since : spec.version;
  }
  check_symbols(result, *spec.types);
  return result;
}

}  // namespace capigen
