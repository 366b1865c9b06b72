#include <thread>

#include "support/layers.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Warnings : public testing::Test {
 protected:
  void TearDown() override { EXPECT_OK(capi_warnings_print()); }

  // LibTorch warns each time that it must resize an `out` tensor which had elements.
  static void warn(int64_t old_size) {
    EXPECT_OK(capi_u_neg_out_tt(raw(at::empty({old_size})), raw(at::ones({1})), nullptr));
  }

  static std::string stderr_of_a_second_thread(int64_t old_size) {
    testing::internal::CaptureStderr();
    std::thread(warn, old_size).join();
    return testing::internal::GetCapturedStderr();
  }

  std::vector<std::string> poll() {
    char** items = nullptr;
    int64_t count = 0;
    EXPECT_OK(capi_warnings_poll(&items, &count, &dropped));
    std::vector<std::string> messages(items, items + count);
    capi_free(items);
    return messages;
  }

  int64_t dropped = -1;
};

TEST_F(Warnings, ArePrintedUntilSilenced) {
  EXPECT_THAT(stderr_of_a_second_thread(2), HasSubstr("was resized"));
  ASSERT_OK(capi_warnings_silence());
  EXPECT_EQ(stderr_of_a_second_thread(2), "");
  EXPECT_THAT(poll(), ElementsAre());
}

TEST_F(Warnings, AreQueuedInOrderFromAnyThreadUpToTheCapacity) {
  ASSERT_OK(capi_warnings_queue(2));
  warn(2);
  EXPECT_EQ(stderr_of_a_second_thread(3), "");
  EXPECT_EQ(stderr_of_a_second_thread(4), "");
  EXPECT_THAT(poll(), ElementsAre(HasSubstr("shape [2]"), HasSubstr("shape [3]")));
  EXPECT_EQ(dropped, 1);
  EXPECT_THAT(poll(), ElementsAre());
  EXPECT_EQ(dropped, 0);
  EXPECT_REFUSED(capi_warnings_queue(-1), "'capacity' is negative");
}

TEST_F(Warnings, TheThreadsOwnHandlerIsPutBackAfterACall) {
  const c10::WarningHandler* const own = c10::WarningUtils::get_warning_handler();
  ASSERT_OK(capi_warnings_silence());
  EXPECT_REFUSED(capi_u_neg_t(nullptr, nullptr), "NULL");
  EXPECT_EQ(c10::WarningUtils::get_warning_handler(), own);
}

}  // namespace
