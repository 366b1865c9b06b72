#include "support/layers.h"
#include "support/managed.h"

namespace {

using testing::HasSubstr;
using Census = NoLeaks;

int64_t live(const char* kind) {
  int64_t count = -1;
  EXPECT_OK(capi_m_live_handles_of_kind(kind, &count));
  return count;
}

std::string report() {
  char* text = nullptr;
  EXPECT_OK(capi_m_leak_report(&text));
  return take_string(text);
}

TEST_F(Census, HandlesAreCountedByKind) {
  const int64_t scope = enter_scope();
  capi_m_storage storage = nullptr;
  new_tensor();
  ASSERT_OK(capi_m_tensor_storage(new_tensor(), &storage));
  EXPECT_EQ(live("tensor"), 2);
  EXPECT_EQ(live("storage"), 1);
  EXPECT_EQ(live("generator"), 0);
  ASSERT_OK(capi_m_scope_leave(scope));
  EXPECT_EQ(live("tensor"), 0);
  EXPECT_REFUSED(capi_m_live_handles_of_kind("tensors", nullptr), "'kind' is tensors");
  EXPECT_REFUSED(capi_m_live_handles_of_kind(nullptr, nullptr), "'kind' is NULL");
}

TEST_F(Census, TheLeakReportHasEachHandlesShapeDtypeBytesAndMaker) {
  const int64_t scope = enter_scope();
  const int64_t sizes[] = {2, 3};
  const capi_options options{CAPI_DTYPE_FLOAT64, 0, {0, 0}, true, false};
  capi_m_tensor tensors[3] = {};
  capi_m_generator generator = nullptr;
  capi_m_storage storage = nullptr;
  ASSERT_OK(capi_m_ones_lo(LIST(sizes), &options, &tensors[0]));
  ASSERT_OK(capi_m_sum_t(tensors[0], &tensors[1]));
  ASSERT_OK(capi_m_tensor_to_sparse(tensors[0], &tensors[2]));
  ASSERT_OK(capi_m_generator_new(nullptr, &generator));
  ASSERT_OK(capi_m_storage_new(5, nullptr, &storage));
  const std::string text = report();
  EXPECT_EQ(std::ranges::count(text, '\n'), 5);
  EXPECT_THAT(text, HasSubstr(c10::str(tensors[0], ": tensor [2, 3] float64 on cpu, 48 bytes, made by ones_lo\n")));
  EXPECT_THAT(text, HasSubstr(": tensor [] float64 on cpu, 8 bytes, and the graph behind it, made by sum_t\n"));
  EXPECT_THAT(text, HasSubstr("144 bytes, and the graph behind it, made by tensor_to_sparse"));
  EXPECT_THAT(text, HasSubstr(": generator, made by generator_new\n"));
  EXPECT_THAT(text, HasSubstr(": storage on cpu, 5 bytes, made by storage_new\n"));
  ASSERT_OK(capi_m_scope_leave(scope));
  EXPECT_EQ(report(), "");
}

}  // namespace
