#include "declared/base/warnings.h"

#include <atomic>
#include <mutex>

#include "runtime/base/refusals.h"
#include "runtime/base/warning_handler.h"

namespace capi::runtime {
namespace {

class Silence final : public c10::WarningHandler {
 public:
  void process(const c10::Warning& /*warning*/) override {}
};

class Queue final : public c10::WarningHandler {
 public:
  void process(const c10::Warning& warning) override {
    const std::scoped_lock lock(mutex_);
    if (std::ssize(messages_) < capacity_) {
      messages_.push_back(warning.msg());
    } else {
      ++dropped_;
    }
  }

  void set_capacity(int64_t capacity) {
    const std::scoped_lock lock(mutex_);
    capacity_ = capacity;
  }

  std::tuple<std::vector<std::string>, int64_t> take() {
    const std::scoped_lock lock(mutex_);
    return {std::exchange(messages_, {}), std::exchange(dropped_, 0)};
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> messages_;
  int64_t capacity_ = 0;
  int64_t dropped_ = 0;
};

// Never destroyed, since another thread may warn during exit.
template <class Handler>
Handler& the() {
  static auto* const handler = new Handler;
  return *handler;
}

}  // namespace

std::atomic<c10::WarningHandler*> chosen_warning_handler{nullptr};

void warnings_print() { chosen_warning_handler = nullptr; }

void warnings_silence() { chosen_warning_handler = &the<Silence>(); }

void warnings_queue(int64_t capacity) {
  if (capacity < 0) throw InvalidArgument("capacity", "is negative");
  the<Queue>().set_capacity(capacity);
  chosen_warning_handler = &the<Queue>();
}

std::tuple<std::vector<std::string>, int64_t> warnings_poll() { return the<Queue>().take(); }

}  // namespace capi::runtime
