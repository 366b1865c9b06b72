#include <sys/wait.h>

#include <cstring>
#include <latch>
#include <thread>

#include "process/host/guest.h"

namespace {

// Gives the exit code. A child that hangs is ended by its alarm.
int in_a_child(int (*body)(capi_m_tensor), capi_m_tensor tensor) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    _exit(body(tensor));
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status));
  return WEXITSTATUS(status);
}

constexpr int kWorked = 0;
constexpr int kRefused = 7;

int use_tensors(capi_m_tensor inherited) {
  capi_error* error = CAPI(m_rand_like_t)(inherited, nullptr);
  if (error == nullptr) REQUIRE(sum_of(inherited) == kLarge && sum_of(ones(kLarge)) == kLarge);
  CAPI(m_release)(inherited);
  if (error == nullptr) return kWorked;
  REQUIRE(std::strstr(CAPI(error_message)(error), "forked while another thread was inside a call") != nullptr);
  REQUIRE(kind_of(error) == CAPI_ERROR_UNSUPPORTED);
  return kRefused;
}

void fork_after_parallel_work() {
  load();
  REQUIRE(!CAPI(threads_set_count)(3));
  capi_m_tensor tensor = ones(kLarge);
  REQUIRE(sum_of(tensor) == kLarge);
  REQUIRE(in_a_child(use_tensors, tensor) == kWorked);
  REQUIRE(in_a_child([](capi_m_tensor) -> int { return kind_of(CAPI(threads_set_count)(2)); }, tensor) ==
          CAPI_ERROR_UNSUPPORTED);
  int64_t count = 0;
  REQUIRE(!CAPI(threads_count)(&count) && count == 3 && sum_of(tensor) == kLarge);
}

TEST(Fork, AfterParallelWorkTheChildWorksOnOneThread) { EXPECT_CLEAN_EXIT(fork_after_parallel_work, "^$"); }

void fork_before_any_thread() {
  load();
  REQUIRE(in_a_child([](capi_m_tensor) { return CAPI(threads_set_count)(2) ? 1 : use_tensors(ones(kLarge)); },
                     nullptr) == kWorked);
}

TEST(Fork, BeforeAnyThreadTheChildMayUseSeveral) { EXPECT_CLEAN_EXIT(fork_before_any_thread, "^$"); }

// A failed call runs its deleter before it returns; here, one that holds its thread inside the library.
void fork_during_a_call() {
  load();
  capi_m_tensor tensor = ones(kLarge);
  static std::latch inside(1);
  static std::latch forked(1);
  const std::jthread busy([] {
    const auto wait = [](void*) {
      inside.count_down();
      forked.wait();
    };
    const capi_options no_dtype{};
    kind_of(
        CAPI(m_tensor_from_buffer)(nullptr, 0, nullptr, 0, nullptr, CAPI_NONE, &no_dtype, nullptr, wait, nullptr));
  });
  inside.wait();
  REQUIRE(in_a_child(use_tensors, tensor) == kRefused);
  forked.count_down();
}

TEST(Fork, DuringAnotherThreadsCallTheChildGetsAnError) { EXPECT_CLEAN_EXIT(fork_during_a_call, "^$"); }

// The busy thread holds the default generator's lock most of the time, and the child needs it.
void fork_under_a_busy_thread() {
  load();
  capi_m_tensor tensor = ones(kLarge);
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      REQUIRE(!CAPI(m_rand_like_t)(tensor, nullptr));
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  });
  for (int i = 0; i < 30; ++i) {
    const int outcome = in_a_child(use_tensors, tensor);
    REQUIRE(outcome == kWorked || outcome == kRefused);
  }
}

TEST(Fork, UnderABusyThreadTheChildNeverHangs) { EXPECT_CLEAN_EXIT(fork_under_a_busy_thread, "^$"); }

}  // namespace
