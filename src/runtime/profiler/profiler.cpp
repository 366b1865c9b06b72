#include "declared/profiler/profiler.h"

#include <ATen/record_function.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/profiler_kineto.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "declared/base/mode_stack.h"
#include "declared/device/cuda.h"
#include "process/cuda_presence.h"
#include "runtime/base/bound_modes.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"
#include "runtime/profiler/profiler.h"

namespace capi::runtime {
namespace {

namespace kineto = torch::autograd::profiler;
namespace profiling = torch::profiler::impl;

// The copy of a range that Kineto adds on a GPU's stream. Its header is not among those that LibTorch's include.
constexpr uint8_t kGpuAnnotation = 2;

std::atomic<bool> a_profiler_runs{false};

// By their modes. One that outlived its profile would write to freed memory when it ended.
struct OpenRanges {
  std::mutex mutex;
  std::map<int64_t, std::unique_ptr<at::RecordFunction>, std::greater<>> by_mode;
};

OpenRanges& open_ranges() {
  static auto* const all = new OpenRanges;  // never destroyed, so that it serves during exit
  return *all;
}

struct RangeEnd {
  int64_t mode;

  ~RangeEnd() {
    const std::scoped_lock lock(open_ranges().mutex);
    open_ranges().by_mode.erase(mode);
  }
};

std::unique_ptr<kineto::ProfilerResult> stop_profiling() {
  const auto finish = c10::make_scope_exit([] { a_profiler_runs = false; });
  std::unique_lock lock(open_ranges().mutex);
  while (!open_ranges().by_mode.empty()) open_ranges().by_mode.erase(open_ranges().by_mode.begin());
  lock.unlock();
  return kineto::disableProfiler();
}

void abandon_profile() noexcept {
  try {
    stop_profiling();
  } catch (const std::exception&) {
    return;  // nobody is left to tell
  }
}

std::optional<ProfiledEvent::Kind> kind_of(const kineto::KinetoEvent& event) {
  using enum ProfiledEvent::Kind;
  // Python's table leaves these out too.
  constexpr std::array<std::string_view, 4> kNoise = {"aten::is_leaf", "aten::output_nr", "aten::_version",
                                                      "[OutOfMemory]"};
  const std::string name = event.name();
  const bool is_range = event.scope() == static_cast<uint8_t>(at::RecordScope::USER_SCOPE);
  if (std::ranges::count(kNoise, name) > 0) return std::nullopt;
  if (name == "[memory]" && !is_range) return Memory;
  if (event.deviceType() != at::kCPU)
    return event.activityType() == kGpuAnnotation ? std::nullopt : std::optional(Kernel);
  if (event.linkedCorrelationId() != 0) return DeviceCall;
  return is_range ? Range : Operator;
}

std::vector<ProfiledEvent> events_of(const kineto::ProfilerResult& result) {
  std::vector<ProfiledEvent> events;
  for (const kineto::KinetoEvent& event : result.events()) {
    const std::optional<ProfiledEvent::Kind> kind = kind_of(event);
    if (!kind) continue;
    const auto start = static_cast<int64_t>(event.startNs() - result.trace_start_ns());
    const bool is_kernel = kind == ProfiledEvent::Kind::Kernel;
    ProfiledEvent& ours = events.emplace_back(ProfiledEvent{
        *kind, event.name(), start, std::max(start, static_cast<int64_t>(event.endNs() - result.trace_start_ns())),
        is_kernel ? event.deviceResourceId() : static_cast<int64_t>(event.startThreadId()),
        event.deviceType() == at::kCPU ? -1 : event.deviceIndex(), event.nBytes(), event.correlationId(),
        event.linkedCorrelationId()});
    if (event.hasShapes()) ours.shapes = event.shapes().vec();
    if (event.hasTypes()) ours.dtypes = event.dtypes().vec();
  }
  std::ranges::stable_sort(events, {},
                           [](const ProfiledEvent& event) { return std::pair(event.start, -event.end); });
  return events;
}

}  // namespace

Profiler::~Profiler() {
  if (mode != 0) abandon_mode(mode);
}

const std::vector<ProfiledEvent>& Profiler::events() {
  const std::scoped_lock lock(mutex);
  if (recorded) return *recorded;
  if (mode == 0) throw InvalidArgument("self", "holds nothing, since profiler_end failed");
  refuse_if_abandoned(mode);
  throw InvalidArgument("self", "is still recording; call profiler_end");
}

Ref<Profiler> profiler_begin(bool record_shapes, bool record_memory) {
  auto profiler = c10::make_intrusive<Profiler>();
  if (profiling::profilerEnabled() || a_profiler_runs.exchange(true))
    throw Unsupported("another profiler is running in this process");
  auto undo = c10::make_scope_exit([&] {
    abandon_profile();
    if (profiler->mode != 0) mode_leave(profiler->mode);
  });
  const profiling::ProfilerConfig config(profiling::ProfilerState::KINETO, record_shapes, record_memory);
  std::set activities{profiling::ActivityType::CPU};
  if (gpus_have_started() && !lost_gpus_in_a_fork()) activities.insert(profiling::ActivityType::CUDA);
  profiler->mode = push_mode();
  kineto::prepareProfiler(config, activities);
  kineto::enableProfiler(config, activities);
  bind_mode([] { abandon_profile(); });
  undo.release();
  return profiler;
}

void profiler_end(Profiler& self) {
  const std::scoped_lock lock(self.mutex);
  if (self.mode == 0) throw InvalidArgument("self", "has ended already");
  unbind_mode(self.mode);
  mode_leave(std::exchange(self.mode, 0));
  auto stop = c10::make_scope_exit(abandon_profile);
  if (gpus_have_started() && !lost_gpus_in_a_fork() && !gpu_capture_is_in_progress())
    cuda_synchronize(std::nullopt);  // so that the queued kernels are in it
  stop.release();
  self.recorded = events_of(*stop_profiling());
}

int64_t mode_enter_profiler_range(std::string_view name) {
  const int64_t mode = push_mode();
  if (!a_profiler_runs.load(std::memory_order_relaxed) || !profiling::profilerEnabled()) return mode;
  auto undo = c10::make_scope_exit([=] { mode_leave(mode); });
  open_modes().back().held = std::shared_ptr<void>(new RangeEnd{mode});
  auto range = std::make_unique<at::RecordFunction>(at::RecordScope::USER_SCOPE);
  range->before(std::string(name));
  const std::scoped_lock lock(open_ranges().mutex);
  open_ranges().by_mode[mode] = std::move(range);
  undo.release();
  return mode;
}

}  // namespace capi::runtime
