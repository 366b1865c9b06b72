// Included by arguments.h once for each element type.

constexpr Kind kind_of(const THCTensor* /*tensor*/) {
  return {c10::CppTypeToScalarType<Stored<real>>::value, false};
}
constexpr Kind kind_of(const THTensor* /*tensor*/) { return {c10::CppTypeToScalarType<Stored<real>>::value, true}; }
