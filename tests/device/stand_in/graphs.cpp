// Capturing a stream, and the graphs that come of it. A graph is only its number of nodes.
#include <utility>

#include "device/stand_in/machine.h"

using namespace stand_in;

struct CUgraph_st {
  size_t nodes;
};

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, this_thread().capture_mode);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return enter(Needs::Context, [&] {
    static uint64_t last_id = 0;
    if (stream == nullptr || stream == cudaStreamLegacy) return cudaErrorStreamCaptureUnsupported;
    if (capture_of(stream) != nullptr) return cudaErrorIllegalState;
    machine().captures[stream] =
        std::make_shared<Capture>(Capture{++last_id, std::this_thread::get_id(), mode, stream});
    note("begin_capture", stream);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return enter(Needs::Context, [&] {
    *graph = nullptr;
    if (capture_of(stream) == nullptr) return cudaErrorIllegalState;
    const Capture capture = *capture_of(stream);
    if (capture.origin != stream) return cudaErrorStreamCaptureUnmatched;
    if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id())
      return cudaErrorStreamCaptureWrongThread;
    std::erase_if(machine().captures, [&](const auto& entry) { return entry.second->id == capture.id; });
    if (capture.spoiled) return cudaErrorStreamCaptureInvalidated;
    *graph = new CUgraph_st{capture.nodes};
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* /*graph*/, const cudaGraphNode_t** /*dependencies*/,
                                     const cudaGraphEdgeData** /*edges*/, size_t* /*count*/) {
  return enter(Needs::Context, [&] {
    const Capture* const capture = capture_of(stream);
    *status = capture == nullptr ? cudaStreamCaptureStatusNone
              : capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                 : cudaStreamCaptureStatusActive;
    if (capture != nullptr && id != nullptr) *id = capture->id;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* /*nodes*/, size_t* count) {
  return enter(Needs::Driver, [&] { *count = graph->nodes; });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return enter(Needs::Driver, [&] { delete graph; });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t /*graph*/,
                                          unsigned long long /*flags*/) {
  return enter(Needs::Context, [&] {
    *executable = new_handle<cudaGraphExec_t>();
    ++machine().live_graphs;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t /*executable*/) {
  return enter(Needs::NoCapture, [] { --machine().live_graphs; });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t /*executable*/, cudaStream_t stream) {
  return enter(Needs::Context, [&] {
    return capture_of(stream) != nullptr ? cudaErrorStreamCaptureUnsupported : queue("launch_graph", stream);
  });
}
