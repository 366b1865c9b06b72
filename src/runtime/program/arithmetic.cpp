#include "runtime/program/arithmetic.h"

#include <c10/util/generic_math.h>

#include <cmath>
#include <map>

namespace capi::runtime::program {
namespace {

using Number = c10::Scalar;
using c10::IValue;
__extension__ using Wide = __int128;

bool is_whole(const Number& number) { return number.isIntegral(/*includeBool=*/true); }

// Python's integers have no limit, but a size has.
template <class Value>
int64_t narrowed(Value value) {
  TORCH_CHECK_VALUE(value >= -0x1p63L && value < 0x1p63L,
                    "A number that the program computes is not a 64-bit integer");
  return static_cast<int64_t>(value);
}

// With integers if both are, and otherwise with floats.
template <class Operation>
IValue exactly(const Number& a, const Number& b) {
  if (is_whole(a) && is_whole(b)) return narrowed(Operation()(Wide{a.toLong()}, Wide{b.toLong()}));
  return Operation()(a.toDouble(), b.toDouble());
}

// A long double holds any integer and any float exactly.
long double exact(const Number& number) {
  return is_whole(number) ? static_cast<long double>(number.toLong()) : number.toDouble();
}

template <class Comparison>
IValue compared(const Number& a, const Number& b) {
  return Comparison()(exact(a), exact(b));
}

template <class Operation>
IValue bitwise(const Number& a, const Number& b) {
  const int64_t bits = Operation()(a.toLong(), b.toLong());
  return a.isBoolean() && b.isBoolean() ? IValue(bits != 0) : bits;
}

void need_divisor(const Number& divisor) {
  TORCH_CHECK_VALUE(exact(divisor) != 0, "The program divides a number by zero");
}

IValue floor_divided(const Number& a, const Number& b) {
  need_divisor(b);
  if (!is_whole(a) || !is_whole(b)) return c10::div_floor_floating(a.toDouble(), b.toDouble());
  const Wide quotient = Wide{a.toLong()} / b.toLong();
  return narrowed(quotient * b.toLong() != a.toLong() && (a.toLong() < 0) != (b.toLong() < 0) ? quotient - 1
                                                                                              : quotient);
}

// The result has the divisor's sign.
IValue modulo(const Number& a, const Number& b) {
  need_divisor(b);
  long double rest = std::fmod(exact(a), exact(b));
  if (rest != 0 && (rest < 0) != (exact(b) < 0)) rest += exact(b);
  return is_whole(a) && is_whole(b) ? IValue(narrowed(rest)) : static_cast<double>(rest);
}

IValue power(const Number& a, const Number& b) {
  if (is_whole(a) && is_whole(b) && b.toLong() >= 0) return narrowed(std::round(std::pow(exact(a), exact(b))));
  return std::pow(a.toDouble(), b.toDouble());
}

template <int Direction>
IValue shifted(const Number& a, const Number& b) {
  TORCH_CHECK_VALUE(b.toLong() >= 0, "The program shifts by a negative count");
  return narrowed(
      std::floor(std::ldexp(exact(a), Direction * static_cast<int>(std::min<int64_t>(b.toLong(), 128)))));
}

// sym_max and sym_min give a float if either operand is one.
template <class Comparison>
IValue chosen(const Number& a, const Number& b) {
  const Number& winner = Comparison()(exact(b), exact(a)) ? b : a;
  return is_whole(a) && is_whole(b) ? IValue(winner.toLong()) : winner.toDouble();
}

const std::map<std::string_view, IValue (*)(const Number&, const Number&)> kBinary = {
    {"_operator.add", exactly<std::plus<>>},
    {"_operator.sub", exactly<std::minus<>>},
    {"_operator.mul", exactly<std::multiplies<>>},
    {"_operator.floordiv", floor_divided},
    {"_operator.mod", modulo},
    {"_operator.truediv",
     [](const Number& a, const Number& b) -> IValue {
       need_divisor(b);
       return a.toDouble() / b.toDouble();
     }},
    {"_operator.pow", power},
    {"_operator.lshift", shifted<1>},
    {"_operator.rshift", shifted<-1>},
    {"_operator.and_", bitwise<std::bit_and<>>},
    {"_operator.or_", bitwise<std::bit_or<>>},
    {"_operator.xor", bitwise<std::bit_xor<>>},
    {"_operator.eq", compared<std::equal_to<>>},
    {"_operator.ne", compared<std::not_equal_to<>>},
    {"_operator.lt", compared<std::less<>>},
    {"_operator.le", compared<std::less_equal<>>},
    {"_operator.gt", compared<std::greater<>>},
    {"_operator.ge", compared<std::greater_equal<>>},
    {"torch.sym_max", chosen<std::greater<>>},
    {"torch.sym_min", chosen<std::less<>>}};

IValue negated(const Number& a) { return is_whole(a) ? IValue(narrowed(-exact(a))) : -a.toDouble(); }
IValue truncated(const Number& a) { return narrowed(std::trunc(exact(a))); }
IValue root(const Number& a) { return std::sqrt(a.toDouble()); }
IValue magnitude(const Number& a) { return exact(a) < 0 ? negated(a) : a; }

const std::map<std::string_view, IValue (*)(const Number&)> kUnary = {
    {"_operator.neg", negated},
    {"_operator.pos", [](const Number& a) -> IValue { return a; }},
    {"_operator.abs", magnitude},
    {"builtins.abs", magnitude},
    {"builtins.round", [](const Number& a) -> IValue { return narrowed(std::nearbyint(exact(a))); }},
    {"math.trunc", truncated},
    {"math.floor", [](const Number& a) -> IValue { return narrowed(std::floor(exact(a))); }},
    {"math.ceil", [](const Number& a) -> IValue { return narrowed(std::ceil(exact(a))); }},
    {"math.sqrt", root},
    {"torch.sym_sqrt", root},
    {"torch._sym_sqrt", root},
    {"torch.sym_int", truncated},
    {"torch.sym_float", [](const Number& a) -> IValue { return a.toDouble(); }},
    {"torch.sym_not", [](const Number& a) -> IValue { return exact(a) == 0; }}};

void replace_with(Stack& stack, IValue result) {
  stack.resize(1);
  stack[0] = std::move(result);
}

}  // namespace

Kernel arithmetic_kernel(std::string_view target, size_t operands) {
  if (const auto found = kUnary.find(target); found != kUnary.end() && operands == 1) {
    return [function = found->second](Stack& stack) { replace_with(stack, function(stack[0].toScalar())); };
  }
  if (const auto found = kBinary.find(target); found != kBinary.end() && operands == 2) {
    return [function = found->second](Stack& stack) {
      replace_with(stack, function(stack[0].toScalar(), stack[1].toScalar()));
    };
  }
  if (target == "torch.sym_ite" && operands == 3) {
    return [](Stack& stack) { replace_with(stack, stack[stack[0].toBool() ? 1 : 2]); };
  }
  if (target != "torch.sym_sum") return {};
  return [](Stack& stack) {
    IValue sum = 0;
    for (const IValue& term :
         stack.size() == 1 && stack[0].isList() ? stack[0].toListRef() : c10::ArrayRef(stack)) {
      sum = exactly<std::plus<>>(sum.toScalar(), term.toScalar());
    }
    replace_with(stack, sum);
  };
}

}  // namespace capi::runtime::program
