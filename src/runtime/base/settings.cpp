#include "declared/base/settings.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/functional.h>
#include <c10/core/DefaultDtype.h>
#include <xmmintrin.h>

#include <algorithm>

#include "runtime/base/parallel.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

// As in Python. c10::toString has capitals, and calls the first NoQEngine.
std::string engine_name(at::QEngine engine) {
  std::string name = engine == at::kNoQEngine ? "none" : c10::toString(engine);
  for (char& letter : name)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return name;
}

}  // namespace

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

// The flags are in a register of each thread, and LibTorch sets only the caller's.
void denormals_set_flush(bool flush) {
  at::globalContext().setFlushDenormal(flush);
  parallel_for(at::get_num_threads(), 1,
               [=](int64_t /*begin*/, int64_t /*end*/) { at::globalContext().setFlushDenormal(flush); });
}

bool denormals_flush() { return _MM_GET_FLUSH_ZERO_MODE() == _MM_FLUSH_ZERO_ON; }

void quantized_set_engine(std::string_view engine) {
  const std::vector<at::QEngine>& engines = at::globalContext().supportedQEngines();
  const auto found = std::ranges::find(engines, engine, engine_name);
  if (found == engines.end()) {
    throw InvalidArgument("engine", "is '", engine, "', but the engines are ",
                          c10::Join(", ", quantized_engines()));
  }
  at::globalContext().setQEngine(*found);
}

std::string quantized_engine() { return engine_name(at::globalContext().qEngine()); }

std::vector<std::string> quantized_engines() {
  return c10::fmap(at::globalContext().supportedQEngines(), engine_name);
}

}  // namespace capi::runtime
