#include "declared/distributed/process_group.h"

#include <c10/util/env.h>

#include <charconv>
#include <cmath>

#include "process/cuda_presence.h"
#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/distributed/process_group.h"
#include "runtime/distributed/rendezvous.h"

namespace capi::runtime {
namespace {

constexpr int64_t kMostRanks = 1 << 20;
constexpr int64_t kHighestPort = 65535;

// Some of c10d's waits count milliseconds in an int, and one of Gloo's multiplies them by five.
constexpr double kLongestTimeout = 4 * 24 * 3600;

Connect* backend_named(std::string_view backend) {
  if (backend == "gloo") return gloo_backend();
  if (backend == "nccl") return nccl_backend();
  throw InvalidArgument("backend", "is '", backend, "', not 'gloo' or 'nccl'");
}

int in_range(const char* argument, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most)
    throw InvalidArgument(argument, "is ", value, ", not from ", least, " to ", most);
  return static_cast<int>(value);
}

std::chrono::milliseconds as_timeout(double seconds) {
  if (std::isnan(seconds) || seconds <= 0 || seconds > kLongestTimeout) {
    throw InvalidArgument("timeout_seconds", "is ", seconds, ", not above 0 and at most four days");
  }
  return std::chrono::milliseconds(static_cast<int64_t>(std::ceil(seconds * 1000)));
}

std::string variable(const char* name) {
  std::string value = c10::utils::get_env(name).value_or("");
  TORCH_CHECK_VALUE(!value.empty(), "The environment variable ", name, " is not set; torchrun sets it");
  return value;
}

int number_in(const char* name, int64_t least, int64_t most) {
  const std::string text = variable(name);
  int value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  TORCH_CHECK_VALUE(failure == std::errc() && *end == '\0' && value >= least && value <= most,
                    "The environment variable ", name, " is '", text, "', not a number from ", least, " to ", most);
  return value;
}

Ref<ProcessGroup> joined(const Meeting& meeting, const Membership& member, Connect* connect) {
  return c10::make_intrusive<ProcessGroup>(join(meeting, member, connect), member.device);
}

}  // namespace

Ref<ProcessGroup> process_group_new(std::string_view backend, std::string_view address, int64_t port, int64_t rank,
                                    int64_t size, double timeout_seconds) {
  Connect* const connect = backend_named(backend);
  if (address.empty()) throw InvalidArgument("address", "is empty");
  const Meeting meeting{std::string(address), static_cast<uint16_t>(in_range("port", port, 1, kHighestPort)),
                        false};
  const int count = in_range("size", size, 1, kMostRanks);
  const at::Device device = backend == "nccl" ? started_gpu(std::nullopt) : at::kCPU;
  return joined(meeting, {in_range("rank", rank, 0, count - 1), count, as_timeout(timeout_seconds), device},
                connect);
}

Ref<ProcessGroup> process_group_from_env(std::string_view backend, double timeout_seconds) {
  Connect* const connect = backend_named(backend);
  const Meeting meeting{variable("MASTER_ADDR"), static_cast<uint16_t>(number_in("MASTER_PORT", 1, kHighestPort)),
                        c10::utils::get_env("TORCHELASTIC_USE_AGENT_STORE") == "True"};
  const int count = number_in("WORLD_SIZE", 1, kMostRanks);
  at::Device device = at::kCPU;
  if (backend == "nccl") {
    const bool chosen = c10::utils::has_env("LOCAL_RANK");
    device =
        started_gpu(chosen ? std::optional<int64_t>(number_in("LOCAL_RANK", 0, gpu_count() - 1)) : std::nullopt);
  }
  return joined(meeting, {number_in("RANK", 0, count - 1), count, as_timeout(timeout_seconds), device}, connect);
}

int64_t process_group_rank(ProcessGroup& self) { return self.rank; }

int64_t process_group_size(ProcessGroup& self) { return self.size; }

at::Device process_group_device(ProcessGroup& self) { return self.device; }

void process_group_close(ProcessGroup& self) { self.close(); }

}  // namespace capi::runtime
