// Brings a thread's calls to its capture.
#include <torch/library.h>

#include "declared/program/capture.h"
#include "runtime/base/refusals.h"
#include "runtime/program/capture/capture.h"

namespace capi::runtime {
namespace {

void on_any_call(const c10::OperatorHandle& op, c10::DispatchKeySet keys, program::Stack* stack) {
  if (const auto recorder = recorder_of_this_thread())
    return static_cast<Capture&>(*recorder).call(op, keys, *stack);
  op.redispatchBoxed(keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, kCaptureKey), stack);
}

// For good, since other threads may be in the dispatcher at exit.
void register_once() {
  [[maybe_unused]] static const torch::Library* const registered = [] {
    auto library = std::make_unique<torch::Library>(torch::Library::IMPL, "_", kCaptureKey, "torch-capi", 0);
    library->fallback(torch::CppFunction::makeFromBoxedFunction<on_any_call>());
    return library.release();
  }();
}

}  // namespace

Ref<Capture> capture_begin(at::TensorList inputs) {
  refuse_in_a_capture("Another capture");
  register_once();
  auto capture = c10::make_intrusive<Capture>(inputs);
  set_recorder_of_this_thread(capture);
  return capture;
}

Ref<Program> capture_end(Capture& self, at::TensorList outputs) {
  if (recorder_of_this_thread().get() != &self) {
    throw InvalidArgument("self",
                          "has ended already, or began on another thread, or inside a mode that has been left");
  }
  set_recorder_of_this_thread(nullptr);
  return c10::make_intrusive<Program>(self.finish(outputs));
}

}  // namespace capi::runtime
