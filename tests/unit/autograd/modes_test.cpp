#include <latch>
#include <thread>

#include "support/layers.h"

namespace {

using TypeParam = Managed;

class Modes : public NoLeaks {
 protected:
  template <class... Arguments>
  static int64_t enter(capi_error* (*function)(Arguments...), auto... arguments) {
    int64_t mode = 0;
    EXPECT_OK(function(arguments..., &mode));
    return mode;
  }
  static int64_t autocast(int32_t dtype, bool enabled = true, bool cache = false) {
    return enter(capi_mode_enter_autocast, CAPI_DEVICE_CPU, dtype, enabled, cache);
  }
  static void leave(int64_t mode) { EXPECT_OK(capi_mode_leave(mode)); }

  // What the modes make of a product, such as "float32 recorded".
  std::string product() const {
    TENSOR result;
    EXPECT_OK(capi_m_mm_tt(TENSOR(weight), TENSOR(weight), result.out()));
    return c10::str(c10::getDtypeNames((*result).scalar_type()).first, (*result).requires_grad() ? " recorded" : "",
                    (*result).is_inference() ? " inference" : "");
  }

  at::Tensor weight = at::ones({2, 2}).requires_grad_();
};

TEST_F(Modes, TheyNestAndEachRestoresWhatWasBefore) {
  std::vector<std::pair<int64_t, std::string>> open;
  const auto within = [&](const std::function<int64_t()>& enter_it, const char* expected) {
    const std::string before = product();
    open.emplace_back(enter_it(), before);
    EXPECT_EQ(product(), expected);
  };
  within([] { return enter(capi_mode_enter_no_grad); }, "float32");
  within([] { return autocast(0); }, "bfloat16");
  within([] { return enter(capi_mode_enter_enable_grad); }, "bfloat16 recorded");
  within([] { return autocast(CAPI_DTYPE_FLOAT16); }, "float16 recorded");
  within([] { return enter(capi_mode_enter_inference, true); }, "float16 inference");
  within([] { return autocast(0, false); }, "float32 inference");
  within([] { return enter(capi_mode_enter_inference, false); }, "float32 recorded");
  within([] { return autocast(0); }, "float16 recorded");
  for (; !open.empty(); open.pop_back()) {
    leave(open.back().first);
    EXPECT_EQ(product(), open.back().second);
  }
  EXPECT_EQ(product(), "float32 recorded");
}

TEST_F(Modes, TheyCanBeRead) {
  const auto read = [] {
    std::tuple<bool, bool, bool, int32_t> modes;
    auto& [grad, inference, cast, dtype] = modes;
    EXPECT_OK(capi_mode_grad_enabled(&grad));
    EXPECT_OK(capi_mode_inference_enabled(&inference));
    EXPECT_OK(capi_mode_autocast_enabled(CAPI_DEVICE_CUDA, &cast, &dtype));
    return modes;
  };
  const int64_t inference = enter(capi_mode_enter_inference, true);
  const int64_t cast = enter(capi_mode_enter_autocast, CAPI_DEVICE_CUDA, CAPI_DTYPE_BFLOAT16, true, false);
  EXPECT_THAT(read(), testing::FieldsAre(false, true, true, CAPI_DTYPE_BFLOAT16));
  leave(cast);
  leave(inference);
  EXPECT_THAT(read(), testing::FieldsAre(true, false, false, CAPI_DTYPE_FLOAT16));
}

TEST_F(Modes, ARefusalChangesNothing) {
  const int64_t outer = enter(capi_mode_enter_no_grad);
  const int64_t inner = autocast(0);
  EXPECT_REFUSED(capi_mode_leave(outer), "has a mode open within it");
  EXPECT_REFUSED(capi_mode_enter_autocast(CAPI_DEVICE_CPU, CAPI_DTYPE_INT8, true, false, nullptr), "is int8");
  EXPECT_REFUSED(capi_mode_enter_autocast(CAPI_DEVICE_META, 0, true, false, nullptr), "is meta");
  EXPECT_EQ(product(), "bfloat16");
  leave(inner);
  EXPECT_REFUSED(capi_mode_leave(inner), "it has been left");
  leave(outer);
}

TEST_F(Modes, LeavingOneOnAnotherThreadIsAnErrorAndBothKeepTheirs) {
  const int64_t mode = enter(capi_mode_enter_no_grad);
  std::thread([&] {
    autocast(0);  // left open, for the thread's end to free
    EXPECT_REFUSED(capi_mode_leave(mode), "entered on another thread");
    EXPECT_EQ(product(), "bfloat16 recorded");
  }).join();
  EXPECT_EQ(product(), "float32");
  leave(mode);
}

// LibTorch's cache of casts would hand this thread the other's float16 copy of the weight.
TEST_F(Modes, AnotherThreadsAutocastDoesNotReachThisOne) {
  std::latch cast(1);
  std::latch done(1);
  const std::jthread other([&] {
    const int64_t mode = autocast(CAPI_DTYPE_FLOAT16);
    EXPECT_EQ(product(), "float16 recorded");
    cast.count_down();
    done.wait();
    leave(mode);
  });
  cast.wait();
  const int64_t mode = autocast(0);
  EXPECT_EQ(product(), "bfloat16 recorded");
  leave(mode);
  done.count_down();
}

TEST_F(Modes, CachedCastsLastUntilTheOutermostModeThatCachesEnds) {
  const auto corner = [&] { return at::mm(weight, weight)[0][0].item<float>(); };
  const int64_t outer = autocast(0, true, true);
  EXPECT_EQ(corner(), 2);
  weight.detach().fill_(2);
  leave(autocast(0, true, true));
  EXPECT_EQ(corner(), 2);
  leave(outer);
  const int64_t next = autocast(0, true, true);
  EXPECT_EQ(corner(), 8);
  leave(next);

  std::thread([&] { autocast(0, true, true), corner(); }).join();
  weight.detach().fill_(3);
  const int64_t last = autocast(0, true, true);
  EXPECT_EQ(corner(), 18) << "the casts of a thread that never left its mode are not used";
  leave(last);
}

TEST_F(Modes, TheyTravelWithAContextAndReachNoBystander) {
  capi_context* context = nullptr;
  ASSERT_OK(capi_context_new(&context));
  const int64_t own = autocast(CAPI_DTYPE_FLOAT16);
  ASSERT_OK(capi_context_switch(context, nullptr));
  EXPECT_EQ(product(), "float32 recorded");
  const int64_t no_grad = enter(capi_mode_enter_no_grad);
  EXPECT_REFUSED(capi_mode_leave(own), "in another context");
  ASSERT_OK(capi_context_switch(nullptr, nullptr));
  EXPECT_EQ(product(), "float16 recorded");
  leave(own);

  int64_t cast = 0;
  std::thread([&] {
    enter(capi_mode_enter_inference, true);  // the thread's own, which ends with it
    ASSERT_OK(capi_context_switch(context, nullptr));
    cast = autocast(0);
  }).join();
  ASSERT_OK(capi_context_switch(context, nullptr));
  EXPECT_EQ(product(), "bfloat16");
  leave(cast);
  leave(no_grad);
  EXPECT_EQ(product(), "float32 recorded");
  enter(capi_mode_enter_no_grad);  // left open, for the context's release to free
  ASSERT_OK(capi_context_switch(nullptr, nullptr));
  capi_context_release(context);
  EXPECT_EQ(product(), "float32 recorded");
}

TEST(Settings, TheDefaultDtypeIsThatOfNewTensors) {
  int32_t dtype = 0;
  ASSERT_OK(capi_dtype_set_default(CAPI_DTYPE_FLOAT64));
  EXPECT_REFUSED(capi_dtype_set_default(CAPI_DTYPE_INT32), "is int32");
  EXPECT_OK(capi_dtype_default(&dtype));
  EXPECT_EQ(dtype, CAPI_DTYPE_FLOAT64);
  EXPECT_EQ(at::ones({1}).scalar_type(), at::kDouble);
  ASSERT_OK(capi_dtype_set_default(CAPI_DTYPE_FLOAT32));
}

TEST(Settings, WithDeterministicAlgorithmsAnOperatorThatHasNoneFails) {
  const auto put = [] {
    return capi_m_put_ttt(TENSOR(at::ones({2})), TENSOR(at::zeros({1}, at::kLong)), TENSOR(at::ones({1})), nullptr);
  };
  bool enabled = false;
  bool warn_only = true;
  ASSERT_OK(capi_algorithms_set_deterministic(true, false));
  EXPECT_FAILS(put(), RUNTIME, "does not have a deterministic implementation");
  EXPECT_OK(capi_algorithms_deterministic(&enabled, &warn_only));
  EXPECT_TRUE(enabled && !warn_only);
  ASSERT_OK(capi_algorithms_set_deterministic(true, true));
  EXPECT_OK(put());
  ASSERT_OK(capi_algorithms_set_deterministic(false, false));
}

TEST(Settings, TheMatmulPrecisionIsLibTorchs) {
  using enum at::Float32MatmulPrecision;
  for (const auto& [word, precision] : {std::pair("medium", MEDIUM), {"high", HIGH}, {"highest", HIGHEST}}) {
    char* read = nullptr;
    ASSERT_OK(capi_matmul_set_float32_precision(word));
    EXPECT_REFUSED(capi_matmul_set_float32_precision("low"), "is 'low'");
    EXPECT_EQ(at::globalContext().float32MatmulPrecision(), precision);
    ASSERT_OK(capi_matmul_float32_precision(&read));
    EXPECT_EQ(take_string(read), word);
  }
}

}  // namespace
