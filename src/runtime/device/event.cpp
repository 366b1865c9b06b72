#include "declared/device/event.h"

#include <memory>
#include <mutex>

#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/device/event.h"
#include "runtime/device/on_device.h"

namespace capi::runtime {
namespace {

// BACKEND_DEFAULT in older releases, and TIMING in newer ones.
constexpr c10::EventFlag kTimed{1};

at::Stream stream_for(const Event& event, at::Stream stream, const char* argument) {
  if (stream.device_type() != event.marker.device_type()) {
    throw InvalidArgument(argument, "is on ", stream.device(), ", but the event is for ",
                          event.marker.device_type());
  }
  return started_stream(stream, argument);
}

// An event belongs to no device until it has been recorded.
std::optional<at::Device> home_of(const Event& event) {
  return event.marker.was_marked_for_recording() ? std::optional(event.marker.device()) : std::nullopt;
}

void need_finished_timing(Event& event, const char* argument) {
  const std::shared_lock lock(event.mutex);
  if (event.marker.flag() != kTimed) throw InvalidArgument(argument, "is not timed");
  if (!event.marker.was_marked_for_recording()) throw InvalidArgument(argument, "was never recorded");
  const OnDevice current(home_of(event));
  if (!event.marker.query()) throw InvalidArgument(argument, "is not done; call event_synchronize");
}

}  // namespace

Event::~Event() {
  try {
    const OnDevice current(home_of(*this));
    const c10::Event last(std::move(marker));
  } catch (const std::exception&) {
    // The device has failed, or this is a forked child. Destroying the marker would throw where nothing can catch
    // it.
    std::construct_at(&marker, marker.device_type());
  }
}

Ref<Event> event_new(at::DeviceType device_type, bool timed) {
  if (device_type == at::kCPU || device_type == at::kMeta) {
    throw InvalidArgument("device_type", "is ", device_type, ", whose work is never queued");
  }
  started_device(device_type, "device_type");
  return c10::make_intrusive<Event>(device_type, timed ? kTimed : c10::EventFlag::PYTORCH_DEFAULT);
}

void event_record(Event& self, at::Stream stream) {
  const std::unique_lock lock(self.mutex);
  stream = stream_for(self, stream, "stream");
  const OnDevice current(stream.device());
  self.marker.record(stream);
}

bool event_is_done(Event& self) {
  const std::shared_lock lock(self.mutex);
  const OnDevice current(home_of(self));
  return self.marker.query();
}

void event_synchronize(Event& self) {
  const std::shared_lock lock(self.mutex);
  const OnDevice current(home_of(self));
  self.marker.synchronize();
}

double event_elapsed_seconds(Event& self, Event& end) {
  need_finished_timing(self, "self");
  need_finished_timing(end, "end");
  const OnDevice current(home_of(self));
  return self.marker.elapsedTime(end.marker) / 1000;
}

void stream_wait_event(at::Stream self, Event& event) {
  const std::shared_lock lock(event.mutex);
  self = stream_for(event, self, "self");
  const OnDevice current(self.device());
  event.marker.block(self);
}

}  // namespace capi::runtime
