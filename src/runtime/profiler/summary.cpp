#include "runtime/profiler/summary.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

namespace capi::runtime {
namespace {

using EventKind = ProfiledEvent::Kind;

struct Span {
  const ProfiledEvent* event;
  std::optional<size_t> parent;
  int children = 0;
  std::array<int64_t, kProfileColumns.size()> values{};
};

// The operators and ranges, each after the one that it ran inside, with what they did themselves.
std::vector<Span> nested(const std::vector<ProfiledEvent>& events) {
  std::vector<Span> spans;
  std::map<int64_t, std::vector<size_t>> open_by_thread;
  std::unordered_map<uint64_t, size_t> by_id;
  for (const ProfiledEvent& event : events) {
    if (event.kind == EventKind::Kernel || event.kind == EventKind::DeviceCall) continue;
    std::vector<size_t>& open = open_by_thread[event.lane];
    while (!open.empty() && spans[open.back()].event->end < event.end) open.pop_back();
    const std::optional<size_t> parent = open.empty() ? std::nullopt : std::optional(open.back());
    if (event.kind == EventKind::Memory) {
      if (parent) spans[*parent].values[event.device < 0 ? kSelfCpuBytes : kSelfDeviceBytes] += event.bytes;
      continue;
    }
    by_id[event.id] = open.emplace_back(spans.size());
    spans.push_back({&event, parent, 0, {1, event.end - event.start}});
    if (!parent) continue;
    ++spans[*parent].children;
    spans[*parent].values[kSelfCpuTime] -= event.end - event.start;
  }
  for (const ProfiledEvent& event : events) {
    if (event.kind == EventKind::Kernel && by_id.contains(event.launched_by))
      spans[by_id[event.launched_by]].values[kSelfDeviceTime] += event.end - event.start;
  }
  return spans;
}

// As in Python, an operator that only calls another overload of itself counts once, with the outer one's shapes.
void add_to_parents(std::vector<Span>& spans) {
  for (Span& span : std::views::reverse(spans)) {
    Span* const parent = span.parent ? &spans[*span.parent] : nullptr;
    const bool repeats = parent != nullptr && parent->children == 1 && parent->event->name == span.event->name;
    for (size_t own = kSelfCpuTime; own < span.values.size(); own += 2) {
      if (repeats) parent->values[own] += span.values[own];
      if (!repeats) span.values[own + 1] += span.values[own];
      if (parent != nullptr) parent->values[own + 1] += span.values[own + 1];
    }
    if (repeats) span.values[kCalls] = 0;
  }
}

std::string shapes_text(const ProfiledEvent& event) {
  std::string text;
  for (const std::vector<int64_t>& sizes : event.shapes.value_or(std::vector<std::vector<int64_t>>())) {
    text += text.empty() ? "[" : ", [";
    for (size_t i = 0; i < sizes.size(); ++i) text += (i > 0 ? ", " : "") + std::to_string(sizes[i]);
    text += ']';
  }
  return "[" + text + "]";
}

}  // namespace

std::vector<ProfileRow> summarize(const std::vector<ProfiledEvent>& events, bool by_shapes, size_t column) {
  std::vector<Span> spans = nested(events);
  add_to_parents(spans);
  std::vector<ProfileRow> rows;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const Span& span : spans) {
    if (span.values[kCalls] == 0) continue;
    const std::pair key(span.event->name, by_shapes ? shapes_text(*span.event) : "");
    const auto [place, is_new] = places.emplace(key, rows.size());
    ProfileRow& row = is_new ? rows.emplace_back(ProfileRow{key.first, key.second}) : rows[place->second];
    std::ranges::transform(row.values, span.values, row.values.begin(), std::plus());
  }
  std::ranges::stable_sort(rows, std::greater(), [=](const ProfileRow& row) { return row.values.at(column); });
  return rows;
}

}  // namespace capi::runtime
