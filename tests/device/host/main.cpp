// Runs each test in a process of its own, since a driver that has started cannot be stopped.
#include "device/host/host.h"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (GTEST_FLAG_GET(list_tests) || GTEST_FLAG_GET(filter) != "*") return RUN_ALL_TESTS();
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  int failures = 0;
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const std::string name = std::string(suite.name()) + "." + suite.GetTestInfo(j)->name();
      std::fflush(nullptr);
      const pid_t child = fork();
      if (child == 0) {
        alarm(120);
        GTEST_FLAG_SET(filter, name);
        return RUN_ALL_TESTS();
      }
      int status = -1;
      waitpid(child, &status, 0);
      if (status != 0) std::cout << "FAILED with status " << status << ": " << name << "\n";
      failures += status != 0 ? 1 : 0;
    }
  }
  return failures == 0 ? 0 : 1;
}
