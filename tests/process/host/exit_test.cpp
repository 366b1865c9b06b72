#include <atomic>
#include <thread>

#include "process/host/guest.h"

namespace {

capi_m_tensor survivor = nullptr;

void exit_with_live_handles() {
  load();
  REQUIRE(!CAPI(m_scope_enter)(nullptr));
  REQUIRE(sum_of(ones(kLarge)) == kLarge);
}

TEST(Exit, WithLiveHandlesAndAnOpenScopeIsSilent) { EXPECT_CLEAN_EXIT(exit_with_live_handles, "^$"); }

void exit_with_a_report() {
  setenv("CAPI_LEAK_REPORT", "1", 1);
  load();
  ones(3);
}

TEST(Exit, TheEnvironmentAsksForALeakReport) {
  EXPECT_CLEAN_EXIT(exit_with_a_report,
                    "1 managed handles are live at exit\n.*tensor .3. float32 on cpu, 12 bytes, made by ones_l");
}

// Handlers run in reverse order, so the first of these runs after LibTorch's static destructors.
void release_during_exit() {
  std::atexit([] {
    CAPI(m_release)(survivor);
    REQUIRE(CAPI(m_live_handles)() == 0);
    capi_error* error = CAPI(m_zeros_l)(nullptr, 0, nullptr);
    std::fputs(CAPI(error_message)(error), stderr);
    REQUIRE(kind_of(error) == CAPI_ERROR_UNSUPPORTED);
  });
  load();
  survivor = ones(kLarge);
  std::atexit([] {
    capi_m_tensor tensor = ones(kLarge);
    REQUIRE(sum_of(tensor) == kLarge);
    CAPI(m_release)(tensor);
  });
}

TEST(Exit, AReleaseWorksAtAnyPointAndACallThatIsTooLateIsAnError) {
  EXPECT_CLEAN_EXIT(release_during_exit, "zeros_l: the process is exiting");
}

void exit_under_a_busy_thread() {
  load();
  static std::atomic<int> calls{0};
  std::thread([random = CAPI(m_rand_like_t), release = CAPI(error_release), tensor = ones(1000)] {
    for (;; ++calls) release(random(tensor, nullptr));
  }).detach();
  while (calls < 100) std::this_thread::yield();
}

TEST(Exit, AThreadThatIsStillCallingDoesNoHarm) { EXPECT_CLEAN_EXIT(exit_under_a_busy_thread, "^$"); }

// The handler stands for a static object that a kernel makes on first use, as oneDNN's do.
void exit_before_a_late_static_goes() {
  load();
  static std::atomic<int> successes{0};
  std::thread([] {
    for (;;) successes += kind_of(CAPI(m_zeros_l)(nullptr, 0, nullptr)) == 0 ? 1 : 0;
  }).detach();
  while (successes < 100) std::this_thread::yield();
  std::atexit([] {
    const int before = successes;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    REQUIRE(successes <= before + 1);  // one may have returned, and not yet be counted
  });
}

TEST(Exit, OtherThreadsAreStoppedBeforeAnyHandlerRuns) { EXPECT_CLEAN_EXIT(exit_before_a_late_static_goes, "^$"); }

}  // namespace
