#include "device/gpu/gpu.h"

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  testing::InitGoogleMock(&argc, argv);
  if (rehearsal() != "cpu") {
    if (const Outcome outcome = outcome_of(capi_cuda_current_device(nullptr)); outcome.kind != 0) {
      std::cout << outcome.message << "\n";
      return outcome.kind == CAPI_ERROR_UNSUPPORTED ? kSkipped : 1;
    }
    device = at::Device(at::kCUDA, 0);
    c_device = {CAPI_DEVICE_CUDA, 0};
  }
  return RUN_ALL_TESTS();
}
