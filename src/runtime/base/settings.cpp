#include "declared/base/settings.h"

#include <ATen/Context.h>
#include <c10/core/DefaultDtype.h>

#include "runtime/base/refusals.h"

namespace capi::runtime {

void dtype_set_default(at::ScalarType dtype) {
  if (dtype != at::kFloat && dtype != at::kDouble && dtype != at::kHalf && dtype != at::kBFloat16) {
    throw InvalidArgument("dtype", "is ", c10::getDtypeNames(dtype).first,
                          ", not float32, float64, float16 or bfloat16");
  }
  c10::set_default_dtype(c10::scalarTypeToTypeMeta(dtype));
}

at::ScalarType dtype_default() { return c10::get_default_dtype_as_scalartype(); }

void algorithms_set_deterministic(bool enabled, bool warn_only) {
  at::globalContext().setDeterministicAlgorithms(enabled, warn_only);
}

std::tuple<bool, bool> algorithms_deterministic() {
  return {at::globalContext().deterministicAlgorithms(), at::globalContext().deterministicAlgorithmsWarnOnly()};
}

// LibTorch only warns of a word that it does not know.
void matmul_set_float32_precision(std::string_view precision) {
  if (precision != "highest" && precision != "high" && precision != "medium") {
    throw InvalidArgument("precision", "is '", precision, "', not 'highest', 'high' or 'medium'");
  }
  at::globalContext().setFloat32MatmulPrecision(std::string(precision));
}

std::string matmul_float32_precision() {
  switch (at::globalContext().float32MatmulPrecision()) {
    case at::Float32MatmulPrecision::HIGH: return "high";
    case at::Float32MatmulPrecision::MEDIUM: return "medium";
    default: return "highest";
  }
}

}  // namespace capi::runtime
