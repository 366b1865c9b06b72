// Each kernel at both widths of vector, beside LibTorch in double precision.
#include "runtime/program/kernels/kernels.h"

#include <ATen/ATen.h>
#include <gtest/gtest.h>

namespace {

using namespace capi::runtime::kernels;

class OwnKernels : public testing::TestWithParam<const Kernels*> {
 protected:
  void SetUp() override { at::manual_seed(0); }

  static float* in(const at::Tensor& tensor) { return tensor.mutable_data_ptr<float>(); }
  static bool is_close(const at::Tensor& actual, const at::Tensor& expected, double error = 1e-5) {
    return actual.to(at::kDouble).allclose(expected.to(at::kDouble), error, error, /*equal_nan=*/true);
  }

  // The result has a column to spare, which must stay as it is.
  static at::Tensor product(const at::Tensor& a, const at::Tensor& b, Finish finish, const at::Tensor& bias,
                            const at::Tensor& residual) {
    const int64_t columns = b.size(1);
    const at::Tensor packed = at::empty({b.size(0), columns + GetParam()->panel_width});
    const at::Tensor result = at::full({a.size(0), columns + 1}, 7.0F);
    const at::Tensor spaced = at::pad(residual, {0, 1});
    GetParam()->pack(in(b), b.size(0), b.stride(0), columns, b.stride(1), in(packed));
    GetParam()->multiply({in(a),
                          a.size(0),
                          a.stride(0),
                          a.size(1),
                          in(packed),
                          {in(result), columns + 1, columns, in(bias), in(spaced), finish}});
    EXPECT_TRUE(result.select(1, columns).eq(7).all().item<bool>());
    return result.narrow(1, 0, columns);
  }
};

INSTANTIATE_TEST_SUITE_P(Widths, OwnKernels, testing::Values(&kAvx2, &kAvx512));

TEST_P(OwnKernels, ProductsOfEverySmallShape) {
  for (int64_t rows = 1; rows < 20; ++rows) {
    for (const int64_t columns : {1, 7, 8, 15, 16, 17, 32, 50, 64}) {
      const at::Tensor a = at::randn({rows, rows + 2});
      const at::Tensor b = rows % 2 == 0 ? at::randn({rows + 2, columns}) : at::randn({columns, rows + 2}).t();
      const at::Tensor bias = at::randn({columns});
      const at::Tensor residual = at::randn({rows, columns});
      EXPECT_TRUE(
          is_close(product(a, b, {}, bias, residual), a.to(at::kDouble).mm(b.to(at::kDouble)) + bias + residual))
          << rows << " " << columns;
    }
  }
}

TEST_P(OwnKernels, ActivationsOverTheWholeRange) {
  const at::Tensor magnitudes =
      at::cat({at::logspace(-30, 10, 500), at::linspace(0, 100, 5001), at::full({1}, NAN)});
  const at::Tensor x = at::cat({magnitudes, -magnitudes}).view({1, -1});
  const at::Tensor exact = x.to(at::kDouble);
  const at::Tensor zeros = at::zeros_like(x);
  const std::pair<Finish, at::Tensor> cases[] = {{{Activation::Clamp, 0, INFINITY}, exact.relu()},
                                                 {{Activation::Clamp, -1, 6}, exact.clamp(-1, 6)},
                                                 {{Activation::Gelu}, at::gelu(exact)},
                                                 {{Activation::GeluTanh}, at::gelu(exact, "tanh")},
                                                 {{Activation::Tanh}, exact.tanh()},
                                                 {{Activation::Sigmoid}, exact.sigmoid()},
                                                 {{Activation::Silu}, at::silu(exact)},
                                                 {{Activation::HardSwish}, at::hardswish(exact)}};
  for (const auto& [finish, expected] : cases) {
    EXPECT_TRUE(is_close(product(at::ones({1, 1}), x, finish, zeros, zeros), expected, 5e-7))
        << static_cast<int>(finish.activation);
  }
}

// With a filter that has one tap, the transformed weights are the outer product of a column of Winograd's G.
TEST_P(OwnKernels, WinogradsTransformsShiftAnImage) {
  const at::Tensor image = at::randn({3, 5, 32});
  const at::Tensor zeros = at::zeros({32});
  for (const int side : {2, 4}) {
    const at::Tensor g =
        side == 2 ? at::tensor({1.F, .5F, .5F, 0.F}) : at::tensor({6.F, -4.F, -4.F, 1.F, 1.F, 0.F}) / 24;
    const at::Tensor tile = at::empty({side + 2, side + 2, 32});
    const at::Tensor result = at::zeros({side, side, 32});
    GetParam()->transform_input(side, {in(image), 3, 5, 32}, -1, 2, in(zeros), in(tile), 32);
    tile.mul_(g.outer(g).unsqueeze(2));
    GetParam()->transform_output(side, in(tile), 32, side, side, side, {in(result), 32, 32});
    EXPECT_TRUE(is_close(result, at::pad(image, {0, 0, 0, 1, 1, 0}).narrow(0, 0, side).narrow(1, 2, side))) << side;
  }
}

TEST_P(OwnKernels, WindowsWithPaddingStrideAndDilation) {
  const Window window{{3, 2}, {2, 1}, {1, 1}, {1, 2}};
  for (const int64_t channels : {3, 16, 77}) {
    const at::Tensor pixels = at::randn({5, 6, channels});
    pixels[2][3][0] = NAN;
    const at::Tensor weights = at::randn({3, 2, channels});
    const at::Tensor pooled = at::empty({3, 6, channels});
    const at::Tensor convolved = at::empty_like(pooled);
    for (int64_t row = 0; row < 3; ++row) {
      GetParam()->max_pool({in(pixels), 5, 6, channels}, window, row, 6, {in(pooled[row]), channels, channels});
      GetParam()->depthwise({in(pixels), 5, 6, channels}, window, in(weights), row, 6,
                            {in(convolved[row]), channels, channels});
    }
    const at::Tensor planes = pixels.permute({2, 0, 1}).to(at::kDouble);
    EXPECT_TRUE(is_close(pooled.permute({2, 0, 1}),
                         at::max_pool2d(planes, window.size, window.stride, window.padding, window.dilation), 0));
    EXPECT_TRUE(is_close(convolved.permute({2, 0, 1}),
                         at::conv2d(planes, weights.permute({2, 0, 1}).unsqueeze(1).to(at::kDouble), {},
                                    window.stride, window.padding, window.dilation, channels)));
  }
}

TEST_P(OwnKernels, RowsOfEveryLength) {
  for (int64_t count = 2; count < 40; ++count) {
    const at::Tensor x = at::randn({3, count}) * 3 + 5;
    const at::Tensor exact = x.to(at::kDouble);
    const at::Tensor result = at::empty({count});
    GetParam()->layer_norm(in(x[0]), count, in(x[1]), in(x[2]), 0.5F, in(result));
    EXPECT_TRUE(is_close(result, at::layer_norm(exact[0], count, exact[1], exact[2], 0.5)));
    GetParam()->softmax(in(result.copy_(x[0])), count, 0.5F, in(x[1]), nullptr);
    EXPECT_TRUE(is_close(result, (exact[0] / 2 + exact[1]).softmax(0)));
    for (const at::Tensor& allowed : {x[2] > 5, x[2] > 99}) {
      GetParam()->softmax(in(result.copy_(x[0])), count, 1, nullptr, allowed.const_data_ptr<bool>());
      EXPECT_TRUE(is_close(result, at::_safe_softmax(exact[0].masked_fill(~allowed, -INFINITY), 0)));
    }
  }
}

}  // namespace
