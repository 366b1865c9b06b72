#include "parity/sweep/recorder.h"

#include <torch/library.h>

namespace {

thread_local Recorder* current = nullptr;

// An operator that writes to an argument and returns it must return that very argument.
std::optional<c10::IValue> written_argument(const c10::FunctionSchema& schema, size_t result,
                                            const Values& arguments) {
  const c10::AliasInfo* alias = schema.returns()[result].alias_info();
  for (size_t i = 0; alias != nullptr && alias->isWrite() && i < arguments.size(); ++i) {
    const c10::AliasInfo* other = schema.arguments()[i].alias_info();
    if (other != nullptr && other->beforeSets() == alias->beforeSets()) return arguments[i];
  }
  return std::nullopt;
}

}  // namespace

Recorder::Recorder(DistinctValues& values) : values_(values) {
  static const torch::Library fallback = [] {
    torch::Library library(torch::Library::IMPL, "_", c10::DispatchKey::TESTING_ONLY_GenericMode, __FILE__,
                           __LINE__);
    library.fallback(torch::CppFunction::makeFromBoxedFunction<&answer>());
    return library;
  }();
  current = this;
}

Recorder::~Recorder() { current = nullptr; }

void Recorder::answer(const c10::OperatorHandle& handle, torch::jit::Stack* stack) {
  Call call{handle.operator_name(), torch::jit::pop(*stack, handle.schema().arguments().size()), {}};
  for (const std::string& type : overload_of(handle, false).result_types) {
    const auto written = written_argument(handle.schema(), call.results.size(), call.arguments);
    call.results.push_back(written ? *written : current->values_.make(type));
    stack->push_back(call.results.back());
  }
  current->calls.push_back(std::move(call));
}
