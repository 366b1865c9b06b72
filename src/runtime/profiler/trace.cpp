// The Trace Event Format. Kineto's own writer can save only once, ignores errors, and does not escape a range's
// name.
#include <map>
#include <nlohmann/json.hpp>

#include "declared/profiler/profiler_reports.h"
#include "runtime/profiler/profiler.h"
#include "runtime/weights/atomic_file.h"

namespace capi::runtime {
namespace {

using TraceJson = nlohmann::ordered_json;

double microseconds(int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

// A process of the trace stands for the CPU or for a GPU.
int process_of(const ProfiledEvent& event) { return event.device + 2; }

TraceJson slice_of(const ProfiledEvent& event) {
  constexpr std::array kCategories = {"cpu_op", "user_annotation", "memory", "cuda_runtime", "kernel"};
  TraceJson slice = {{"ph", "X"},
                     {"cat", kCategories.at(static_cast<size_t>(event.kind))},
                     {"name", event.name},
                     {"pid", process_of(event)},
                     {"tid", event.lane},
                     {"ts", microseconds(event.start)},
                     {"dur", microseconds(event.end - event.start)}};
  slice["args"]["External id"] = event.launched_by != 0 ? event.launched_by : event.id;
  if (event.shapes) slice["args"].update({{"Input Dims", *event.shapes}, {"Input type", event.dtypes}});
  return slice;
}

}  // namespace

void profiler_save_trace(Profiler& self, std::string_view path) {
  const std::vector<ProfiledEvent>& events = self.events();
  weights::AtomicFile file{std::string(path)};
  std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
  const char* separator = "\n";
  const auto write = [&] { file.write(std::as_bytes(std::span(std::as_const(text)))); };
  const auto add = [&](const TraceJson& entry) {
    constexpr size_t kBuffered = 1 << 20;
    text += std::exchange(separator, ",\n") + entry.dump(-1, ' ', false, TraceJson::error_handler_t::replace);
    if (text.size() < kBuffered) return;
    write();
    text.clear();
  };
  std::map<int, int64_t> bytes_by_process;
  for (const ProfiledEvent& event : events) {
    const int process = process_of(event);
    if (bytes_by_process.emplace(process, 0).second) {
      const std::string name = event.device < 0 ? "CPU" : "GPU " + std::to_string(event.device);
      add({{"ph", "M"}, {"name", "process_name"}, {"pid", process}, {"args", {{"name", name}}}});
    }
    if (event.kind != ProfiledEvent::Kind::Memory) {
      add(slice_of(event));
      continue;
    }
    add({{"ph", "C"},
         {"name", "Memory"},
         {"pid", process},
         {"ts", microseconds(event.start)},
         {"args", {{"bytes", bytes_by_process[process] += event.bytes}}}});
  }
  text += "\n]}\n";
  write();
  file.commit();
}

}  // namespace capi::runtime
