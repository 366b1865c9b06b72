// Streams and events. Work is over as soon as it is queued, unless a test has called set_busy.
#include <cuda.h>

#include "device/stand_in/machine.h"

using namespace stand_in;

struct CUevent_st {
  cudaStream_t stream = nullptr;
  std::weak_ptr<Capture> capture;
};

namespace {

cudaError_t spoil(Capture& capture, cudaError_t error) {
  capture.spoiled = true;
  return error;
}

cudaError_t progress() { return machine().busy ? cudaErrorNotReady : cudaSuccess; }

}  // namespace

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return enter(Needs::Context, [&] { std::tie(*least, *greatest) = std::pair(0, -5); });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return enter(Needs::Context, [&] { *stream = new_handle<cudaStream_t>(); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
  return cudaStreamCreate(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) {
  return enter(Needs::Driver, [] {});
}

cudaError_t cudaStreamGetPriority(cudaStream_t /*stream*/, int* priority) {
  return enter(Needs::Driver, [&] { *priority = 0; });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return enter(Needs::NoCapture, [&] {
    Capture* const capture = capture_of(stream);
    return capture != nullptr ? spoil(*capture, cudaErrorStreamCaptureUnsupported) : progress();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const cudaError_t error = cudaStreamQuery(stream);
  note("synchronize_stream", stream);
  return error == cudaErrorNotReady ? cudaSuccess : error;
}

cudaError_t cudaDeviceSynchronize() {
  return enter(Needs::Context, [] {
    note("synchronize_device");
    cudaError_t error = cudaSuccess;
    for (const auto& [stream, capture] : machine().captures)
      error = spoil(*capture, cudaErrorStreamCaptureUnsupported);
    return error;
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return enter(Needs::Context, [&] { *event = new CUevent_st; });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) { return cudaEventCreate(event); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return enter(Needs::Driver, [&] { delete event; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return enter(Needs::Context, [&] {
    *event = {stream, capture_of(stream) != nullptr ? machine().captures[stream] : nullptr};
    return queue("record", stream);
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

// A stream that waits for a captured event joins the capture, which the default stream cannot do.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return enter(Needs::Context, [&] {
    if (const std::shared_ptr<Capture> capture = event->capture.lock()) {
      if (stream == nullptr) return spoil(*capture, cudaErrorStreamCaptureImplicit);
      machine().captures[stream] = capture;
    }
    note("wait", stream, event->stream);
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return enter(Needs::NoCapture, [&] {
    const std::shared_ptr<Capture> capture = event->capture.lock();
    return capture ? spoil(*capture, cudaErrorCapturedEvent) : progress();
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const cudaError_t error = cudaEventQuery(event);
  return error == cudaErrorNotReady ? cudaSuccess : error;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t /*start*/, cudaEvent_t /*end*/) {
  return enter(Needs::Context, [&] { *milliseconds = 1; });
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  return static_cast<CUresult>(cudaStreamCreate(stream));
}

CUresult cuStreamSynchronize(CUstream stream) { return static_cast<CUresult>(cudaStreamSynchronize(stream)); }
