// Counting and listing the live handles.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "core/error.h"
#include "core/exported.h"
#include "core/results.h"
#include "handle_kinds.h"
#include "managed/handles.h"
#include "managed/thread.h"
#include "unmanaged/boundary.h"
#include "unmanaged/describe.h"

namespace capi {
namespace {

// A handle that moves between threads during the walk may be seen released and not yet made.
int64_t live_of_kind(size_t kind) noexcept {
  int64_t live = -handle_table.released_without_cache(kind);
  PerThread<ManagedThread>::for_each([&](const ManagedThread& thread) {
    live += thread.cache.made_less_released[kind].load(std::memory_order_relaxed);
  });
  return std::max<int64_t>(live, 0);
}

std::string leak_report() {
  std::ostringstream report;
  report.imbue(std::locale::classic());
  report.exceptions(std::ios::badbit);
  for (uint64_t index = 0; index < handle_table.capacity(); ++index) {
    const void* const handle = std::bit_cast<void*>(handle_table.live_handle_at(static_cast<uint32_t>(index)));
    if (handle == nullptr) continue;
    const PinnedHandle pinned(handle, {"leak_report", "handle"});
    capi_error_release(pinned.error);  // it was released just now
    if (pinned.error != nullptr) continue;
    const std::string description = describe_object(pinned.target.slot->object);
    report << handle << ": " << kHandleKinds[pinned.target.kind] << (description.empty() ? "" : " ") << description
           << ", made by " << pinned.target.slot->maker << '\n';
  }
  return std::move(report).str();
}

void report_at_exit() {
  try {
    std::fprintf(stderr, "torch-capi: %lld managed handles are live at exit\n%s",
                 static_cast<long long>(capi_m_live_handles()), leak_report().c_str());
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "torch-capi: no leak report: %s\n", failure.what());
  }
}

// Registered before the handler that stops the other threads, so that it runs after it.
[[gnu::constructor(101)]] void watch_exit() {
  const char* const wanted = std::getenv("CAPI_LEAK_REPORT");
  if (wanted != nullptr && *wanted != '\0' && std::string_view(wanted) != "0") std::atexit(report_at_exit);
}

}  // namespace
}  // namespace capi

using namespace capi;

int64_t capi_m_live_handles(void) {
  int64_t live = 0;
  for (size_t kind = 0; kind < kHandleKinds.size(); ++kind) live += live_of_kind(kind);
  return live;
}

capi_error* capi_m_live_handles_of_kind(const char* kind, int64_t* count) {
  const std::string_view name = kind != nullptr ? kind : "NULL";
  const auto* const found = std::ranges::find(kHandleKinds, name);
  if (found == kHandleKinds.end()) {
    return argument_error(CAPI_ERROR_INVALID_ARGUMENT, "live_handles_of_kind", "kind", -1,
                          {"is ", name, ", which is no kind of handle"});
  }
  if (count != nullptr) *count = live_of_kind(found - kHandleKinds.begin());
  return nullptr;
}

capi_error* capi_m_leak_report(char** report) {
  return guard("leak_report", [&] { stage(leak_report(), report).commit(); });
}
