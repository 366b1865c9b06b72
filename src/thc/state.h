#pragma once

#include <ATen/core/Generator.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "thc/failure.h"

// Any thread may call any of these.
struct THCState {
 public:
  void start();
  void stop();
  [[nodiscard]] bool started() const noexcept { return started_; }

  // With none, the environment decides, or else whether there is a GPU.
  void choose_device(std::optional<at::Device> chosen);
  // A GPU comes with its index.
  [[nodiscard]] at::Device device() const;

  at::Generator generator(at::Device device);
  void seed_all(uint64_t seed);

  void keep_failure(const capi::thc::Message& message) noexcept;
  [[nodiscard]] const char* kept_failure() const noexcept { return failed_ ? failure_.data() : nullptr; }
  void forget_failure() noexcept { failed_ = false; }

 private:
  std::atomic<bool> started_{false};
  std::atomic<bool> failed_{false};

  mutable std::mutex mutex_;
  std::optional<at::Device> device_;  // a GPU with no index is the calling thread's current one
  std::vector<at::Generator> generators_;
  std::optional<uint64_t> common_seed_;  // for the generators that are not yet made
  capi::thc::Message failure_{};
};
