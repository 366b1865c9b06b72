// The lifetimes of programs, under the sanitizers. tests/parity/python compares many more with PyTorch.
#include <filesystem>
#include <thread>

#include "support/layers.h"
#include "support/managed.h"
#include "support/samples.h"

namespace {

BOTH_LAYERS(Programs);

constexpr const char* kExported = CAPI_TEST_SAMPLES "/model.pt2";

// The sample's layers. Its batch norm has the statistics that it was made with.
at::Tensor by_libtorch(const std::vector<at::Tensor>& p, const at::Tensor& x) {
  const at::Tensor normal =
      at::batch_norm(at::conv2d(x, p[0], p[1]), p[2], p[3], at::zeros({2}), at::ones({2}), false, 0, 1e-5, false);
  return at::linear(normal.flatten(1), p[4], p[5]);
}

template <class TypeParam>
at::Tensor output_of(typename TypeParam::Program program, const at::Tensor& x) {
  TENSORS outputs;
  EXPECT_OK(API(program_run)(program, LIST_OF(x), &outputs.items, &outputs.count));
  return (*outputs).at(0);
}

TYPED_TEST(Programs, ThreadsRunASavedCopyAndLeaveNothing) {
  NEEDS_SAMPLES();
  const int64_t before = live_bytes();
  {
    const std::string path = testing::TempDir() + std::to_string(getpid()) + ".pt2";
    PROGRAM program;
    TENSORS params;
    ASSERT_OK(API(program_load)(kExported, nullptr, nullptr, program.out()));
    ASSERT_OK(API(program_params)(program, nullptr, nullptr, &params.items, &params.count));
    ASSERT_OK(API(program_save)(program, path.c_str()));
    ASSERT_OK(API(program_load)(path.c_str(), "model", nullptr, program.out()));
    std::filesystem::remove(path);
    std::vector<std::jthread> threads;
    for (int64_t batch = 1; batch <= 4; ++batch) {
      threads.emplace_back([&, x = at::randn({batch, 1, 2, 2})] {
        for (int i = 0; i < 20; ++i) EXPECT_TRUE(output_of<TypeParam>(program, x).equal(by_libtorch(*params, x)));
      });
    }
  }
  EXPECT_EQ(live_bytes(), before);
}

// Optimizing runs every kernel that applies, whichever it then keeps.
TYPED_TEST(Programs, ACapturedAndOptimizedNetworkAgreesAndLeavesNothing) {
  const int64_t before = live_bytes();
  {
    const std::vector<at::Tensor> w = {at::randn({32, 3, 5, 5}) / 9, at::randn({32, 32, 3, 3}) / 17,
                                       at::randn({32, 1, 3, 3}), at::randn({32, 32}) / 6, at::randn({32})};
    const auto network = [&](const at::Tensor& image) {
      at::Tensor x = at::max_pool2d(at::conv2d(image, w[0], {}, 1, 2).relu_(), 3, 2, 1);
      x = at::conv2d(at::gelu(at::conv2d(x, w[1], w[4], 1, 1) + x), w[2], {}, 1, 1, 1, 32);
      x = at::layer_norm(x.flatten(2).transpose(1, 2), 32, w[4]).unsqueeze(1);
      return at::scaled_dot_product_attention(at::linear(x, w[3]), at::linear(x, w[3].t(), w[4]), x);
    };
    const at::Tensor example = at::randn({2, 3, 13, 18});
    Held<TypeParam, typename TypeParam::Capture> capture;
    PROGRAM program;
    PROGRAM fast;
    ASSERT_OK(API(capture_begin)(LIST_OF(example), capture.out()));
    const at::Tensor result = network(example);
    ASSERT_OK(API(capture_end)(capture, LIST_OF(result), program.out()));
    ASSERT_OK(API(program_optimize)(program, LIST_OF(example), fast.out()));
    const at::Tensor other = at::randn_like(example);
    EXPECT_TRUE(output_of<TypeParam>(program, other).equal(network(other)));
    EXPECT_TRUE(output_of<TypeParam>(fast, other).allclose(network(other), 1e-3, 1e-3));
  }
  EXPECT_EQ(live_bytes(), before);
}

TYPED_TEST(Programs, EachDamagedByteIsRefusedOrHarmless) {
  NEEDS_SAMPLES();
  const std::string whole = sample("model.pt2");
  const std::string path = testing::TempDir() + std::to_string(getpid()) + ".pt2";
  const at::Tensor x = at::randn({2, 1, 2, 2});
  PROGRAM program;
  TENSORS params;
  ASSERT_OK(API(program_load)(kExported, nullptr, nullptr, program.out()));
  ASSERT_OK(API(program_params)(program, nullptr, nullptr, &params.items, &params.count));
  for (size_t place = 0; place < whole.size(); place += 97) {
    std::string bytes = whole;
    bytes[place] ^= 1;
    std::ofstream(path, std::ios::binary) << bytes;
    capi_error* const error = API(program_load)(path.c_str(), nullptr, nullptr, program.out());
    EXPECT_TRUE(error != nullptr || output_of<TypeParam>(program, x).equal(by_libtorch(*params, x))) << place;
    capi_error_release(error);
  }
  std::filesystem::remove(path);
}

}  // namespace
