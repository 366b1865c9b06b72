#include <random>

#include "support/layers.h"

namespace {

namespace ix = at::indexing;

BOTH_LAYERS(Indexing);

// One random subscript, in our form and in LibTorch's. Some are out of range on purpose.
class Subscript {
 public:
  Subscript(std::mt19937& random, at::IntArrayRef sizes) : random_(random) {
    for (int64_t left = between(1, std::ssize(sizes) + 1), dim = 0; left > 0; --left) {
      dim += add(dim < std::ssize(sizes) ? sizes.slice(dim) : at::IntArrayRef(kBeyond));
    }
  }

  std::vector<capi_index> ours;
  std::vector<at::Tensor> tensors;
  std::vector<ix::TensorIndex> theirs;

 private:
  static constexpr int64_t kBeyond = 2;

  int64_t between(int64_t least, int64_t most) { return std::uniform_int_distribution(least, most)(random_); }

  int64_t take(const capi_index& item, ix::TensorIndex same, int64_t dims) {
    ours.push_back(item);
    theirs.push_back(std::move(same));
    return dims;
  }

  int64_t take(const at::Tensor& tensor, int64_t dims) {
    tensors.push_back(tensor);
    return take({CAPI_INDEX_TENSOR, std::ssize(tensors) - 1, 0, 0}, tensor, dims);
  }

  // Gives how many of the dimensions the new item uses up.
  int64_t add(at::IntArrayRef sizes) {
    const int64_t size = sizes[0];
    const int64_t place = between(-size, size);
    const auto end = [&] {
      return between(0, 2) == 0 ? std::nullopt : std::optional(between(-size - 2, size + 2));
    };
    switch (between(0, 9)) {
      case 0:
      case 1: return take({CAPI_INDEX_INT, place, 0, 0}, place, 1);
      case 2: return take({CAPI_INDEX_ELLIPSIS, 0, 0, 0}, ix::Ellipsis, 0);
      case 3: return take({CAPI_INDEX_NEW_AXIS, 0, 0, 0}, ix::None, 0);
      case 4: return take({CAPI_INDEX_BOOL, place, 0, 0}, place != 0, 0);
      case 5: {
        const int64_t dims = between(1, std::ssize(sizes));
        return take(at::rand(sizes.slice(0, dims)) < 0.6, dims);
      }
      case 6:
        return take(at::randint(-size, std::max<int64_t>(size, 1), std::vector<int64_t>(between(0, 2), 2)), 1);
      default: {
        const std::optional<int64_t> start = end();
        const std::optional<int64_t> stop = end();
        const int64_t step = between(0, 19) == 0 ? -1 : between(1, 3);
        return take({CAPI_INDEX_SLICE, start.value_or(0), stop.value_or(INT64_MAX), step},
                    ix::Slice(start, stop, step), 1);
      }
    }
  }

  std::mt19937& random_;
};

// The message of LibTorch's error, or "" if there is none.
std::string failure_of(const std::function<void()>& call) {
  try {
    call();
    return "";
  } catch (const c10::Error& error) {
    return error.what_without_backtrace();
  }
}

TYPED_TEST(Indexing, RandomSubscriptsReadAndWriteAsLibTorchsOwnDo) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  at::manual_seed(5);
  int reads = 0;
  constexpr int kRounds = 1500;
  for (int round = 0; round < kRounds && !this->HasFailure(); ++round) {
    std::vector<int64_t> sizes(random() % 5);
    for (int64_t& size : sizes) size = random() % 16 == 0 ? 0 : 1 + static_cast<int64_t>(random() % 4);
    const at::Tensor tensor = round % 2 == 0 || sizes.empty() ? at::rand(sizes) : at::rand(sizes).transpose(0, -1);
    const Subscript subscript(random, tensor.sizes());
    const HeldList<TypeParam> tensors(subscript.tensors);
    SCOPED_TRACE(c10::str("round ", round, ": ", tensor.sizes(), subscript.theirs));

    at::Tensor expected;
    TENSOR read;
    ASSERT_EQ(
        outcome_of(API(tensor_getitem)(TENSOR(tensor), LIST(subscript.ours), LIST(tensors), read.out())).message,
        failure_of([&] { expected = tensor.index(subscript.theirs); }));
    if (!expected.defined()) continue;
    ++reads;
    EXPECT_SAME(*read, expected);
    EXPECT_EQ((*read).is_alias_of(tensor), expected.is_alias_of(tensor));

    // What is written to a place depends on the place alone, since an index tensor may name one twice.
    const at::Tensor value = expected + 1;
    const at::Tensor written = tensor.clone();
    at::Tensor reference = tensor.clone();
    ASSERT_EQ(outcome_of(API(tensor_setitem)(TENSOR(written), LIST(subscript.ours), LIST(tensors), TENSOR(value)))
                  .message,
              failure_of([&] { reference.index_put_(subscript.theirs, value); }));
    EXPECT_SAME(written, reference);
    const capi_scalar number{CAPI_SCALAR_DOUBLE, 0, -1.5, 0};
    ASSERT_OK(API(tensor_setitem_scalar)(TENSOR(written), LIST(subscript.ours), LIST(tensors), &number));
    EXPECT_SAME(written, reference.index_put_(subscript.theirs, -1.5));
  }
  EXPECT_GT(reads, kRounds / 3);
  EXPECT_LT(reads, kRounds) << "some subscripts must be refused";
}

TYPED_TEST(Indexing, TheLargestNumbersAreClampedOrOutOfRangeAsInPython) {
  const at::Tensor tensor = at::arange(6).reshape({3, 2});
  TENSOR read;
  const auto get = [&](const capi_index& index) {
    return API(tensor_getitem)(TENSOR(tensor), &index, 1, nullptr, 0, read.out());
  };
  ASSERT_OK(get({CAPI_INDEX_SLICE, INT64_MIN, INT64_MAX, INT64_MAX}));
  EXPECT_SAME(*read, tensor.slice(0, 0, 1));
  ASSERT_OK(get({CAPI_INDEX_SLICE, INT64_MAX, INT64_MIN, 1}));
  EXPECT_EQ((*read).numel(), 0);
  EXPECT_FAILS(get({CAPI_INDEX_INT, INT64_MIN, 0, 0}), INDEX, "out of bounds");
  EXPECT_FAILS(get({CAPI_INDEX_INT, INT64_MAX, 0, 0}), INDEX, "out of bounds");
  EXPECT_REFUSED(get({CAPI_INDEX_TENSOR, 0, 0, 0}), "names the tensor at 0, but tensors has 0");
}

TYPED_TEST(Indexing, NoIndicesMeanAllAndGradientsFlowThrough) {
  const at::Tensor x = at::zeros({2}).requires_grad_();
  const at::Tensor target = at::zeros({3, 2});
  const capi_index rows{CAPI_INDEX_SLICE, 1, INT64_MAX, 1};
  TENSOR all;
  ASSERT_OK(API(tensor_setitem)(TENSOR(target), &rows, 1, nullptr, 0, TENSOR(x)));
  ASSERT_OK(API(tensor_getitem)(TENSOR(target), nullptr, 0, nullptr, 0, all.out()));
  (*all).sum().backward();
  EXPECT_SAME(x.grad(), at::full({2}, 2.F));
}

}  // namespace
