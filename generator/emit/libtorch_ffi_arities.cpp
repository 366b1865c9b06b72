#include "emit/emit.h"
#include "emit/haskell_syntax.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// As libtorch-ffi has them.
constexpr int kMostCastArguments = 30;
constexpr int kWidestCastTuple = 6;
constexpr int kWidestCppTuple = 9;

constexpr std::string_view kArityExtensions =
    "{-# LANGUAGE DataKinds, FlexibleContexts, FlexibleInstances, MultiParamTypeClasses, PolyKinds, "
    "ScopedTypeVariables, "
    "TypeApplications, TypeFamilies, UndecidableInstances #-}";

// The pattern for each number below `count`. In it, {0} is the number and {1} the letter of a tuple's field.
std::string for_each_number(int count, std::string_view pattern, std::string_view separator) {
  std::vector<std::string> pieces(count);
  for (int i = 0; i < count; ++i) pieces[i] = fmt::format(fmt::runtime(pattern), i, static_cast<char>('A' + i));
  return join(pieces, separator);
}

std::string cast_function(int count) {
  const auto each = [&](std::string_view pattern) { return for_each_number(count, pattern, ""); };
  const std::string type = fmt::format("({}Castable y cy) => ({}IO cy) -> {}IO y", each("Castable x{0} cx{0}, "),
                                       each("cx{0} -> "), each("x{0} -> "));
  return fmt::format("cast{0}, _cast{0} :: {1}\ncast{0} f{2} = {3}f{4} >>= (`uncast` pure)\n_cast{0} = cast{0}\n\n",
                     count, type, each(" x{0}"), each("cast x{0} $ \\c{0} -> "), each(" c{0}"));
}

std::string tuple_casts(int width) {
  const auto each = [&](std::string_view pattern, std::string_view separator = ", ") {
    return for_each_number(width, pattern, separator);
  };
  std::string text = fmt::format(
      "instance (CppTuple{0} m, {1}) => Castable ({2}) m where\n"
      "  cast ({2}) use = {3}makeTuple{0} ({4}) >>= use\n  uncast m use = {5}use ({2})\n\n",
      width, each("Castable x{0} ({1} m)"), each("x{0}"), each("cast x{0} $ \\c{0} -> ", ""), each("c{0}"),
      each("get{0} m >>= \\c{0} -> uncast c{0} $ \\x{0} -> ", ""));
  if (width > kWidestCastTuple) return text;
  return text + fmt::format(
                    "instance ({0}) => Castable ({1}) ({2}) where\n"
                    "  cast ({1}) use = {3}use ({2})\n  uncast ({2}) use = {4}use ({1})\n\n",
                    each("Castable x{0} c{0}"), each("x{0}"), each("c{0}"), each("cast x{0} $ \\c{0} -> ", ""),
                    each("uncast c{0} $ \\x{0} -> ", ""));
}

// The instance of CppTuple<width>, which adds the last field to those of the class before it. `Field` is a type
// family that gives a field's type, and the functions are named after the pointer.
std::string tuple_instance(int width, std::string_view pointer, std::string_view field, std::string_view suffix) {
  const std::string head = fmt::format("({} (StdTuple t))", pointer);
  std::string text = fmt::format(
      "instance ({}) => CppTuple{} {} where\n",
      for_each_number(width, fmt::format("Tupled (At {{0}} t) ({} (At {{0}} t))", field), ", "), width, head);
  for (int i = width == 2 ? 0 : width - 1; i < width; ++i) {
    text += fmt::format("  type {0} {1} = {2} (At {3} t)\n  get{3} = get{4} @(At {3} t) {3}\n",
                        static_cast<char>('A' + i), head, field, i, suffix);
  }
  return text + fmt::format("  makeTuple{} ({}) = make{} [{}]\n\n", width, for_each_number(width, "x{0}", ", "),
                            suffix, for_each_number(width, "asField @(At {0} t) x{0}", ", "));
}

std::string tuple_result(int width) {
  return fmt::format(
      "instance ({}) => Result ({}) (ForeignPtr (StdTuple t)) where\n  fromOurs ({}) = makeManaged [{}]\n\n",
      for_each_number(width, "Result x{0} (Held (At {0} t)), Element (Held (At {0} t))", ", "),
      for_each_number(width, "x{0}", ", "), for_each_number(width, "x{0}", ", "),
      for_each_number(width, "Field <$> (fromOurs x{0} :: IO (Held (At {0} t)))", ", "));
}

}  // namespace

Files emit_libtorch_ffi_arities() {
  std::string casts;
  std::string tuples;
  for (int count = 0; count <= kMostCastArguments; ++count) casts += cast_function(count);
  for (int width = 2; width <= kWidestCppTuple; ++width) {
    casts += tuple_casts(width);
    tuples += tuple_instance(width, "ForeignPtr", "Held", "Managed") +
              tuple_instance(width, "Ptr", "Raw", "Unmanaged") + tuple_result(width);
  }
  Files files;
  add_module(files, "Torch.Internal.Shim.Casts",
             fmt::format("{}\n{{-# OPTIONS_GHC -Wno-orphans #-}}", kArityExtensions),
             "The casts for each number of arguments, and for tuples.",
             " where\n\nimport Torch.Internal.Class\n\n" + casts, "libtorch-ffi");
  add_module(
      files, "Torch.Internal.Shim.Tuples",
      fmt::format("{}\n{{-# OPTIONS_GHC -O0 -Wno-orphans #-}}", kArityExtensions),
      "The instances for each width of StdTuple.",
      " () where\n\nimport Foreign (ForeignPtr, Ptr)\nimport Torch.Internal.Class\nimport "
      "Torch.Internal.Shim.Adapt\n"
      "import Torch.Internal.Shim.Fields\nimport Torch.Internal.Shim.Sequence\nimport Torch.Internal.Type\n\n" +
          tuples,
      "libtorch-ffi");
  return files;
}

}  // namespace capigen
