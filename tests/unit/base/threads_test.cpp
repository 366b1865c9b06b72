#include <ATen/Parallel.h>

#include <filesystem>
#include <latch>
#include <thread>

#include "support/layers.h"

namespace {

class Threads : public testing::Test {
 protected:
  void TearDown() override { EXPECT_OK(capi_threads_set_count(original_)); }

  static int64_t count() {
    int64_t value = 0;
    EXPECT_OK(capi_threads_count(&value));
    return value;
  }

  static int64_t in_the_process() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                         std::filesystem::directory_iterator());
  }

  // OpenMP keeps a thread's workers for as long as that thread lives, so they can be counted afterwards.
  static int64_t workers_started_by_convolutions_on(int hosts) {
    const at::Tensor image = at::ones({8, 8, 32, 32});
    const at::Tensor weight = at::ones({8, 8, 3, 3});
    const int64_t before = in_the_process();
    std::latch convolved(hosts);
    std::latch counted(1);
    std::vector<std::jthread> threads(hosts);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        EXPECT_OK(capi_u_mkldnn_convolution_tttllll(raw(image), raw(weight), nullptr, LIST(kOnes), LIST(kOnes),
                                                    LIST(kOnes), 1, nullptr));
        convolved.count_down();
        counted.wait();
      });
    }
    convolved.wait();
    const int64_t workers = in_the_process() - before - hosts;
    counted.count_down();
    return workers;
  }

 private:
  static constexpr int64_t kOnes[] = {1, 1};
  int64_t original_ = count();
};

TEST_F(Threads, ALimitOfOneHoldsForConvolutionsFrom32HostThreads) {
  ASSERT_OK(capi_threads_set_count(1));
  EXPECT_LE(workers_started_by_convolutions_on(32), 0);
  ASSERT_OK(capi_threads_set_count(3));
  EXPECT_GT(workers_started_by_convolutions_on(32), 32) << "which shows that workers would be seen";
}

TEST_F(Threads, AChangeReachesAThreadThatHasAlreadyMadeCalls) {
  ASSERT_OK(capi_threads_set_count(2));
  EXPECT_EQ(count(), 2);
  std::thread([] { EXPECT_OK(capi_threads_set_count(5)); }).join();
  EXPECT_EQ(count(), 5);
  EXPECT_EQ(at::get_num_threads(), 5);
  EXPECT_REFUSED(capi_threads_set_count(0), "'count' is 0");
  EXPECT_REFUSED(capi_threads_set_count(int64_t{1} << 32), "'count'");
}

TEST_F(Threads, TheInteropCountCanBeSetOnce) {
  int64_t value = 0;
  ASSERT_OK(capi_threads_set_interop_count(3));
  EXPECT_FAILS(capi_threads_set_interop_count(4), RUNTIME, "interop threads");
  ASSERT_OK(capi_threads_interop_count(&value));
  EXPECT_EQ(value, 3);
}

}  // namespace
