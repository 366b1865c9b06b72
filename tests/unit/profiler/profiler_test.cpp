// How a profile begins and ends. Its contents are compared with torch.profiler in tests/parity/python.
#include <thread>

#include "support/callbacks.h"

namespace {

BOTH_LAYERS(Profiler);

#define PROFILER Held<TypeParam, decltype(TypeParam::pick(capi_u_profiler{}, capi_m_profiler{}))>

template <class TypeParam>
std::vector<std::string> names_in(const PROFILER& profiler) {
  char** names = nullptr;
  int64_t count = 0;
  EXPECT_OK(
      API(profiler_summary)(profiler, false, &names, &count, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr));
  return take_strings(names, count);
}

template <class TypeParam>
void expect_that_another_works() {
  PROFILER profiler;
  const at::Tensor x = at::ones({1});
  ASSERT_OK(API(profiler_begin)(true, true, profiler.out()));
  x.neg_();
  ASSERT_OK(API(profiler_end)(profiler));
  EXPECT_THAT(names_in<TypeParam>(profiler), testing::ElementsAre("aten::neg_"));
}

TYPED_TEST(Profiler, EndingOutOfOrderOrOnAnotherThreadIsRefusedAndItGoesOn) {
  PROFILER profiler;
  int64_t range = 0;
  ASSERT_OK(API(profiler_begin)(false, false, profiler.out()));
  EXPECT_FAILS(API(profiler_begin)(false, false, nullptr), UNSUPPORTED, "another profiler");
  EXPECT_REFUSED(API(profiler_table)(profiler, false, nullptr, nullptr, nullptr), "still recording");
  ASSERT_OK(capi_mode_enter_profiler_range("range", &range));
  EXPECT_REFUSED(API(profiler_end)(profiler), "a mode entered since is still open");
  ASSERT_OK(capi_mode_leave(range));
  std::thread([&] { EXPECT_REFUSED(API(profiler_end)(profiler), "another thread"); }).join();
  ASSERT_OK(API(profiler_end)(profiler));
  EXPECT_REFUSED(API(profiler_end)(profiler), "ended already");
  EXPECT_THAT(names_in<TypeParam>(profiler), testing::ElementsAre("range"));
}

TYPED_TEST(Profiler, ItStopsWhenItIsReleasedOrItsThreadEnds) {
  PROFILER profiler;
  ASSERT_OK(API(profiler_begin)(false, true, profiler.out()));
  profiler.reset();
  expect_that_another_works<TypeParam>();
  ASSERT_OK(API(profiler_begin)(false, true, profiler.out()));
  std::thread([&] { profiler.reset(); }).join();
  expect_that_another_works<TypeParam>();
  std::thread([&] { EXPECT_OK(API(profiler_begin)(false, true, profiler.out())); }).join();
  EXPECT_REFUSED(API(profiler_end)(profiler), "was abandoned");
  expect_that_another_works<TypeParam>();
}

TYPED_TEST(Profiler, ACallbackCanReleaseOneOrLeaveOneOpen) {
  PROFILER profiler;
  for (const bool begins_inside : {false, true}) {
    const at::Tensor y = at::ones({1}).requires_grad_().sin();
    ASSERT_OK(add_hook<TypeParam>(y, {[&](auto /*grad*/, auto* /*replacement*/) {
                                    profiler.reset();
                                    return begins_inside ? API(profiler_begin)(false, false, profiler.out())
                                                         : nullptr;
                                  }}));
    if (!begins_inside) {
      ASSERT_OK(API(profiler_begin)(false, false, profiler.out()));
    }
    ASSERT_OK(backward<TypeParam>(y));
    expect_that_another_works<TypeParam>();
  }
}

TYPED_TEST(Profiler, ARangeInAnotherContextMayOutliveIt) {
  PROFILER profiler;
  capi_context* context = nullptr;
  ASSERT_OK(capi_context_new(&context));
  ASSERT_OK(API(profiler_begin)(false, false, profiler.out()));
  ASSERT_OK(capi_context_switch(context, nullptr));
  ASSERT_OK(capi_mode_enter_profiler_range("parked", nullptr));
  EXPECT_REFUSED(API(profiler_end)(profiler), "another context");
  ASSERT_OK(capi_context_switch(nullptr, nullptr));
  ASSERT_OK(API(profiler_end)(profiler));
  EXPECT_THAT(names_in<TypeParam>(profiler), testing::ElementsAre("parked"));
  ASSERT_OK(API(profiler_begin)(false, false, profiler.out()));
  capi_context_release(context);
  ASSERT_OK(API(profiler_end)(profiler));
  EXPECT_THAT(names_in<TypeParam>(profiler), testing::IsEmpty());
}

}  // namespace
