// The input is the C++ source in an AOTInductor package.
#include <cstdlib>

#include "runtime/models/aoti_inputs.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using capi::runtime::ExpectedInput;
  for (const ExpectedInput& input :
       capi::runtime::read_expected_inputs({data, size}).value_or(std::vector<ExpectedInput>())) {
    if (input.dtype.empty() || std::ssize(input.dims) > capi::runtime::kMostExpectedDims) std::abort();
  }
  return 0;
}
