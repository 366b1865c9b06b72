#include "runtime/program/signature.h"

#include <ATen/core/functional.h>

#include "runtime/base/refusals.h"
#include "runtime/base/value.h"

namespace capi::runtime::program {
namespace {

std::string tensor_text(at::ScalarType dtype, const std::vector<std::string>& sizes) {
  return c10::str(c10::getDtypeNames(dtype).first, "[", c10::Join(", ", sizes), "]");
}

std::string value_text(const c10::IValue& value) {
  if (value.isScalar() || value.isString()) return c10::str(value);
  if (!value.isTensor() || !value.toTensor().defined()) return kind_in_words(value);
  const at::Tensor& tensor = value.toTensor();
  if (tensor.is_nested()) return "a nested tensor";
  return tensor_text(tensor.scalar_type(),
                     c10::fmap(tensor.sizes(), [](int64_t size) { return std::to_string(size); }));
}

// Gives each symbol its value from the first size that has it, and compares the other sizes with that.
class InputCheck {
 public:
  InputCheck(const Signature& signature, const char* argument)
      : symbols_(signature.symbols),
        argument_(argument),
        values_(symbols_.names.size()),
        origins_(symbols_.names.size()) {}

  // Expressions are checked in a second round, when the plain symbols have their values.
  void check(const Port& port, const c10::IValue& value, bool is_first_round) {
    port_ = &port;
    value_ = &value;
    if (is_first_round) check_type();
    for (size_t dim = 0; dim < port.sizes.size(); ++dim) {
      if ((port.sizes[dim].form != Size::Form::Call) != is_first_round) continue;
      check_size(port.sizes[dim],
                 value.isTensor() ? value.toTensor().size(static_cast<int64_t>(dim)) : value.toInt());
    }
  }

 private:
  template <class... Pieces>
  [[noreturn]] void refuse(const Pieces&... more) const {
    throw InvalidArgument(argument_, "has for '", port_->name, "' ", value_text(*value_),
                          ", but the program needs ", port_->text(symbols_), more...);
  }

  void check_type() const {
    const c10::IValue& value = *value_;
    const Kind kind = port_->kind;
    if (kind != Kind::Tensor) {
      if (kind == Kind::Int ? !value.isInt() : kind == Kind::Bool ? !value.isBool() : !value.isDouble()) refuse();
      return;
    }
    if (!value.isTensor() || !value.toTensor().defined() || value.toTensor().is_nested()) refuse();
    const at::Tensor& tensor = value.toTensor();
    if (tensor.scalar_type() != port_->dtype || tensor.dim() != std::ssize(port_->sizes)) refuse();
    if (tensor.layout() != at::kStrided) refuse(" in the strided layout, not ", tensor.layout());
    if (tensor.device() != port_->device) refuse(" on ", port_->device, ", not on ", tensor.device());
  }

  void check_size(const Size& size, int64_t given) {
    if (!size.range(values_).is_exact()) solve(size, given);
    const Range expected = size.range(values_);
    if (!expected.is_exact() || expected.least == given) return;
    std::vector<size_t> used;
    size.add_symbols(used);
    if (used.empty()) refuse();
    if (origins_[used[0]] == nullptr) refuse(", and no whole ", symbols_.names[used[0]], " gives ", given);
    refuse(", where ", symbols_.names[used[0]], " is ", values_[used[0]].least, " because of '",
           origins_[used[0]]->name, "'");
  }

  // Export allows only sizes of the form a * symbol + b for an input.
  void solve(const Size& size, int64_t given) {
    if (size.form == Size::Form::Symbol) return bind(size.number, given);
    std::vector<size_t> open;
    size.add_symbols(open);
    std::erase_if(open, [&](size_t symbol) { return values_[symbol].is_exact(); });
    if (open.size() != 1) return;
    const auto size_at = [&](int64_t value) {
      values_[open[0]] = {value, value};
      const Range found = size.range(values_);
      return found.is_exact() ? static_cast<long double>(found.least) : NAN;
    };
    const long double offset = size_at(0);
    const long double slope = size_at(1) - offset;
    const long double solution = std::floor((given - offset) / slope);
    const bool is_linear = slope > 0 && std::abs(solution) < 0x1p62 && size_at(1000) == (1000 * slope) + offset;
    if (!is_linear) {
      values_[open[0]] = {};
    } else if (size_at(static_cast<int64_t>(solution)) == given) {
      bind(open[0], static_cast<int64_t>(solution));
    }
  }

  // Export gives a minimum of 2 to any size that the user did not limit, and Python then accepts 0 and 1 as well.
  void bind(size_t symbol, int64_t value) {
    const Range range = symbols_.ranges[symbol];
    if (value > range.most || value < (range.least == 2 ? 0 : range.least))
      refuse(", with ", symbols_.names[symbol], " ", range_text(range));
    values_[symbol] = {value, value};
    origins_[symbol] = port_;
  }

  const Symbols& symbols_;
  const char* argument_;
  std::vector<Range> values_;
  std::vector<const Port*> origins_;
  const Port* port_ = nullptr;
  const c10::IValue* value_ = nullptr;
};

bool is_same_constant(const c10::IValue& given, const c10::IValue& fixed) {
  if (fixed.isDouble() && given.isDouble() && std::isnan(fixed.toDouble())) return std::isnan(given.toDouble());
  if (fixed.isDouble() && (given.isInt() || given.isDouble()))
    return given.toScalar().toDouble() == fixed.toDouble();
  return given.tagKind() == fixed.tagKind() && given == fixed;
}

// For each argument, what was given for it, or nullptr.
std::vector<const c10::IValue*> by_argument(const Stack& names, c10::ArrayRef<c10::IValue> given,
                                            at::ArrayRef<std::string_view> keywords) {
  const auto listed = [&] {
    return c10::Join(", ", c10::fmap(names, [](const c10::IValue& name) { return name.toStringRef(); }));
  };
  if (keywords.size() > given.size())
    throw InvalidArgument("keywords", "has ", keywords.size(), " names, but arguments has ", given.size(),
                          " values");
  if (given.size() > names.size())
    throw InvalidArgument("arguments", "has ", given.size(), " values, but the program takes ", listed());
  std::vector<const c10::IValue*> values(names.size());
  const size_t by_place = given.size() - keywords.size();
  for (size_t i = 0; i < by_place; ++i) values[i] = &given[i];
  for (size_t i = 0; i < keywords.size(); ++i) {
    const auto found = std::ranges::find(names, keywords[i], &c10::IValue::toStringView);
    if (found == names.end())
      throw InvalidArgument("keywords", "has '", keywords[i], "', but the program takes ", listed());
    if (std::exchange(values[found - names.begin()], &given[by_place + i]) != nullptr) {
      throw InvalidArgument("keywords", "has '", keywords[i], "', which is given twice");
    }
  }
  return values;
}

}  // namespace

std::string range_text(Range range) {
  if (range.most == INT64_MAX)
    return range.least == INT64_MIN ? "of any value" : "at least " + std::to_string(range.least);
  if (range.least == INT64_MIN) return "at most " + std::to_string(range.most);
  return "from " + std::to_string(range.least) + " to " + std::to_string(range.most);
}

std::string Port::text(const Symbols& symbols) const {
  if (fixed) return value_text(*fixed) + ", as at export";
  if (kind != Kind::Tensor) return kind == Kind::Int ? "an int" : kind == Kind::Bool ? "a bool" : "a double";
  return tensor_text(dtype, c10::fmap(sizes, [&](const Size& size) { return size.text(symbols); }));
}

std::vector<const Port*> variable_ports(const std::vector<Port>& ports) {
  std::vector<const Port*> found;
  for (const Port& port : ports) {
    if (!port.fixed) found.push_back(&port);
  }
  return found;
}

void Signature::check(c10::ArrayRef<c10::IValue> given, const char* argument) const {
  InputCheck checker(*this, argument);
  for (const bool is_first_round : {true, false}) {
    size_t next = 0;
    for (const Port& port : inputs) {
      if (!port.fixed) checker.check(port, given.at(next++), is_first_round);
    }
  }
  // Most conditions come from PyTorch's own code for shapes, such as a pooling's, and the graph is right without
  // them.
  for (const Condition& condition : conditions) {
    if (condition.allows(given) || condition.has_warned->exchange(true)) continue;
    TORCH_WARN("The program was exported for ", condition.text, ", but gets ",
               c10::Join(", ", c10::fmap(given, value_text)),
               ". If the model's code branches on that, the result is wrong.");
  }
}

// An argument that was fixed at export may be left out.
Stack Signature::flatten(c10::ArrayRef<c10::IValue> given, at::ArrayRef<std::string_view> keywords) const {
  const std::vector<const c10::IValue*> values = by_argument(arguments.keys, given, keywords);
  Stack leaves;
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string& name = arguments.keys[i].toStringRef();
    if (values[i] != nullptr) {
      arguments.children[i].flatten(*values[i], name, leaves);
      continue;
    }
    const std::optional<c10::IValue> fixed =
        arguments.children[i].form == Tree::Form::Leaf ? inputs[leaves.size()].fixed : std::nullopt;
    if (!fixed) throw InvalidArgument("arguments", "lacks '", name, "'");
    leaves.push_back(*fixed);
  }
  Stack variable;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Port& port = inputs[i];
    if (!port.fixed) {
      variable.push_back(port.kind == Kind::Float && leaves[i].isInt() ? leaves[i].toScalar().toDouble()
                                                                       : std::move(leaves[i]));
    } else if (!is_same_constant(leaves[i], *port.fixed)) {
      throw InvalidArgument("arguments", "has for '", port.name, "' ", value_text(leaves[i]),
                            ", but the program needs ", port.text(symbols));
    }
  }
  return variable;
}

}  // namespace capi::runtime::program
