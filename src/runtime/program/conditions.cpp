#include "runtime/program/conditions.h"

#include <algorithm>
#include <charconv>

#include "runtime/program/arithmetic.h"
#include "runtime/program/signature.h"

namespace capi::runtime::program {
namespace {

using Term = Condition::Term;

struct Infix {
  std::string_view sign;
  std::string_view function;
  int precedence;
};

constexpr int kUnaryPrecedence = 6;

// A sign comes before those that it begins with.
constexpr Infix kInfixes[] = {{"or", "or_", 1},      {"and", "and_", 2},  {"==", "eq", 3},  {"!=", "ne", 3},
                              {"<=", "le", 3},       {">=", "ge", 3},     {"<", "lt", 3},   {">", "gt", 3},
                              {"+", "add", 4},       {"-", "sub", 4},     {"**", "pow", 7}, {"*", "mul", 5},
                              {"//", "floordiv", 5}, {"/", "truediv", 5}, {"%", "mod", 5}};

class ConditionParser {
 public:
  ConditionParser(std::string_view text, const InputPlaces& inputs) : rest_(text), inputs_(inputs) {}

  Condition whole() {
    const Term value = expression(0, 0);
    if (!rest_.empty()) fail();
    return {shown_, value, sizes_};
  }

 private:
  [[noreturn]] static void fail() { throw std::invalid_argument("not understood"); }

  bool skip(std::string_view sign, bool shows = true) {
    for (; rest_.starts_with(' '); rest_.remove_prefix(1)) shown_ += ' ';
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    if (shows) shown_ += sign;
    return true;
  }

  std::string_view word(std::string_view extra = "") {
    const auto is_in_word = [&](char c) {
      return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
             extra.find(c) != std::string_view::npos;
    };
    const std::string_view found = rest_.substr(0, std::ranges::find_if_not(rest_, is_in_word) - rest_.begin());
    rest_.remove_prefix(found.size());
    return found;
  }

  static std::optional<int64_t> integer(std::string_view digits) {
    int64_t number = 0;
    const auto parsed = std::from_chars(digits.begin(), digits.end(), number);
    return parsed.ec == std::errc() && parsed.ptr == digits.end() ? std::optional(number) : std::nullopt;
  }

  static Term call(const std::string& target, std::vector<Term> terms) {
    Kernel kernel = arithmetic_kernel(target, terms.size());
    if (!kernel) fail();
    return [kernel = std::move(kernel), terms = std::move(terms)](c10::ArrayRef<c10::IValue> inputs) {
      Stack stack;
      for (const Term& term : terms) stack.push_back(term(inputs));
      kernel(stack);
      return stack[0];
    };
  }

  // After the L of L['x'][0].size()[1], or of an int's L['n'].
  Term input() {
    std::string path;
    while (!rest_.starts_with(".size()[") && (skip("['", false) || skip("[", false) || skip(".", false))) {
      path += (path.empty() ? "" : "_") + std::string(word());
      std::ignore = skip("']", false) || skip("]", false);
    }
    const auto found = inputs_.find(path);
    if (found == inputs_.end()) fail();
    const auto [place, port] = found->second;
    shown_ += port->name;
    if (port->kind == Kind::Int)
      return [place = place](c10::ArrayRef<c10::IValue> inputs) { return inputs[place]; };
    const std::optional<int64_t> dim = skip(".size()[") ? integer(word()) : std::nullopt;
    if (!dim || *dim >= std::ssize(port->sizes)) fail();
    shown_ += std::to_string(*dim);
    if (!skip("]")) fail();
    return sizes_.emplace_back([place = place, dim = *dim](c10::ArrayRef<c10::IValue> inputs) {
      return inputs[place].toTensor().size(dim);
    });
  }

  Term operand(int depth) {
    if (skip("-")) return call("_operator.neg", {expression(kUnaryPrecedence, depth + 1)});
    if (rest_.starts_with("L[") && skip("L", false)) return input();
    const std::string name(word("."));
    shown_ += name;
    if (const std::optional<int64_t> number = integer(name))
      return [number = *number](c10::ArrayRef<c10::IValue>) { return number; };
    if (!skip("(")) fail();
    std::vector<Term> terms;
    do {
      terms.push_back(expression(0, depth + 1));
    } while (skip(","));
    if (!skip(")")) fail();
    if (name.empty() && terms.size() == 1) return terms[0];
    return call(name == "max" || name == "min" ? "torch.sym_" + name
                : name == "abs"                ? "builtins.abs"
                                               : name,
                std::move(terms));
  }

  // Of the operators that bind more tightly than `above`.
  Term expression(int above, int depth) {
    constexpr int kDeepest = 50;
    if (depth > kDeepest) fail();
    Term left = operand(depth);
    for (int last = 0; skip("");) {
      const Infix* const infix =
          std::ranges::find_if(kInfixes, [&](const Infix& each) { return rest_.starts_with(each.sign); });
      if (infix == std::end(kInfixes) || infix->precedence <= above) break;
      // Python chains comparisons, and groups powers from the right.
      if (std::exchange(last, infix->precedence) == infix->precedence && (last == 3 || last == 7)) fail();
      skip(infix->sign);
      left = call("_operator." + std::string(infix->function),
                  {std::move(left), expression(infix->precedence, depth + 1)});
    }
    return left;
  }

  std::string_view rest_;
  const InputPlaces& inputs_;
  std::string shown_;
  std::vector<Term> sizes_;
};

}  // namespace

bool Condition::allows(c10::ArrayRef<c10::IValue> inputs) const {
  return std::ranges::any_of(sizes, [&](const Term& size) { return size(inputs).toInt() < 2; }) ||
         value(inputs).toScalar().toBool();
}

InputPlaces input_places(const std::vector<Port>& inputs) {
  InputPlaces places;
  size_t place = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].fixed) continue;
    std::string path = inputs[i].name;
    std::ranges::replace(path, '.', '_');
    places[path] = places["flat_args_" + std::to_string(i)] = {place++, &inputs[i]};
  }
  return places;
}

std::optional<Condition> parse_condition(std::string_view text, const InputPlaces& inputs) {
  constexpr size_t kLongest = 1000;
  try {
    return text.size() <= kLongest ? std::optional(ConditionParser(text, inputs).whole()) : std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace capi::runtime::program
