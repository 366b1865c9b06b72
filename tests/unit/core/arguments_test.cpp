// A wrapper of each argument type, beside the direct LibTorch call.
#include <ATen/CPUGeneratorImpl.h>

#include "support/layers.h"

namespace {

BOTH_LAYERS(Arguments);

at::Tensor grid() { return at::tensor({3.F, -1.F, 4.F, 1.F, -5.F, 9.F}).view({2, 3}); }

TYPED_TEST(Arguments, IntAndBool) {
  TENSOR values;
  ASSERT_OK(API(sort_tlb)(TENSOR(grid()), 0, true, values.out(), nullptr));
  EXPECT_SAME(*values, std::get<0>(at::sort(grid(), 0, true)));
}

TYPED_TEST(Arguments, DoubleAndString) {
  TENSOR result;
  const int64_t pad[] = {1, 2};
  const double fill = 0.1;
  ASSERT_OK(API(pad_tlsd)(TENSOR(grid()), LIST(pad), "constant", &fill, result.out()));
  EXPECT_SAME(*result, at::pad(grid(), pad, "constant", fill));
  ASSERT_OK(API(pdist_td)(TENSOR(grid()), 1.5, result.out()));
  EXPECT_SAME(*result, at::pdist(grid(), 1.5));
}

TYPED_TEST(Arguments, OptionalValuesAndStringsAreSetOrNone) {
  TENSOR result;
  const int64_t dim = 1;
  ASSERT_OK(API(argmax_tl)(TENSOR(grid()), &dim, result.out()));
  EXPECT_SAME(*result, at::argmax(grid(), 1));
  ASSERT_OK(API(argmax_tl)(TENSOR(grid()), nullptr, result.out()));
  EXPECT_SAME(*result, at::argmax(grid()));

  const bool stable = true;
  ASSERT_OK(API(sort_tb)(TENSOR(grid()), &stable, nullptr, result.out()));
  EXPECT_SAME(*result, std::get<1>(at::sort(grid(), std::optional(true))));

  const at::Tensor two = at::full({}, 2.0);
  ASSERT_OK(API(div_tts)(TENSOR(grid()), TENSOR(two), "floor", result.out()));
  EXPECT_SAME(*result, at::div(grid(), two, "floor"));
  ASSERT_OK(API(div_tts)(TENSOR(grid()), TENSOR(two), nullptr, result.out()));
  EXPECT_SAME(*result, grid() / 2);
}

TYPED_TEST(Arguments, NoneDiffersFromTheEmptyList) {
  TENSOR result;
  const at::Tensor flags = grid() > 0;
  ASSERT_OK(API(all_tl_dims)(TENSOR(flags), nullptr, CAPI_NONE, result.out()));
  EXPECT_SAME(*result, flags.all());
  ASSERT_OK(API(all_tl_dims)(TENSOR(flags), nullptr, 0, result.out()));
  EXPECT_SAME(*result, flags);
  ASSERT_OK(API(sum_tl)(TENSOR(grid()), nullptr, CAPI_NONE, result.out()));
  EXPECT_SAME(*result, at::full({}, 11.F));
}

TYPED_TEST(Arguments, SparseToDenseTakesNoneAsItsDtype) {
  TENSOR result;
  ASSERT_OK(API(tensor_to_dense_s)(TENSOR(grid().to_sparse()), 0, result.out()));
  EXPECT_SAME(*result, grid());
}

TYPED_TEST(Arguments, ADefaultedArgumentCanBeReached) {
  TENSOR result;
  const TENSOR one(at::ones({1}));
  const capi_scalar alpha{CAPI_SCALAR_INT, 2, 0, 0};
  ASSERT_OK(API(add_tts)(one, one, &alpha, result.out()));
  EXPECT_SAME(*result, at::full({1}, 3.F));
  ASSERT_OK(API(add_tt)(one, one, result.out()));
  EXPECT_SAME(*result, at::full({1}, 2.F));
}

TYPED_TEST(Arguments, AScalarKeepsItsKindAndAllItsBits) {
  const std::pair<capi_scalar, int32_t> cases[] = {{{CAPI_SCALAR_INT, 9007199254740993, 0, 0}, CAPI_DTYPE_INT64},
                                                   {{CAPI_SCALAR_INT, INT64_MIN, 0, 0}, CAPI_DTYPE_INT64},
                                                   {{CAPI_SCALAR_UINT, -2, 0, 0}, CAPI_DTYPE_UINT64},
                                                   {{CAPI_SCALAR_DOUBLE, 0, 0.1, 0}, CAPI_DTYPE_FLOAT64},
                                                   {{CAPI_SCALAR_BOOL, 1, 0, 0}, CAPI_DTYPE_BOOL},
                                                   {{CAPI_SCALAR_COMPLEX, 0, 0.1, -0.2}, CAPI_DTYPE_COMPLEX128}};
  for (const auto& [scalar, dtype] : cases) {
    capi_options options{};
    options.dtype = dtype;
    TENSOR tensor;
    capi_scalar back{};
    ASSERT_OK(API(full_lso)(nullptr, 0, &scalar, &options, tensor.out()));
    ASSERT_OK(API(tensor_item)(tensor, &back));
    EXPECT_EQ(std::tie(back.kind, back.integer, back.real, back.imag),
              std::tie(scalar.kind, scalar.integer, scalar.real, scalar.imag));
  }
}

TYPED_TEST(Arguments, OptionalScalarsAndTensors) {
  TENSOR result;
  const capi_scalar limit{CAPI_SCALAR_DOUBLE, 0, 2.5, 0};
  ASSERT_OK(API(clamp_tss)(TENSOR(grid()), nullptr, &limit, result.out()));
  EXPECT_SAME(*result, at::clamp(grid(), std::nullopt, 2.5));

  const at::Tensor bias = at::tensor({1.F, 2.F});
  ASSERT_OK(API(linear_ttt)(TENSOR(grid()), TENSOR(grid()), TENSOR(bias), result.out()));
  EXPECT_SAME(*result, at::linear(grid(), grid(), bias));
  ASSERT_OK(API(linear_ttt)(TENSOR(grid()), TENSOR(grid()), nullptr, result.out()));
  EXPECT_SAME(*result, at::linear(grid(), grid()));
  EXPECT_EQ(bias.use_count(), 1);
}

TYPED_TEST(Arguments, Enums) {
  TENSOR result;
  ASSERT_OK(API(sum_ts)(TENSOR(grid()), CAPI_DTYPE_FLOAT64, result.out()));
  EXPECT_SAME(*result, at::sum(grid(), at::kDouble));
  ASSERT_OK(API(tensor_to_sparse_L)(TENSOR(grid()), CAPI_LAYOUT_SPARSE_CSC, result.out()));
  EXPECT_SAME(*result, grid().to_sparse(at::kSparseCsc));
  const at::Tensor image = at::rand({2, 3, 4, 5});
  ASSERT_OK(API(tensor_contiguous_M)(TENSOR(image), CAPI_MEMORY_FORMAT_CHANNELS_LAST, result.out()));
  EXPECT_EQ((*result).strides(), image.contiguous(at::MemoryFormat::ChannelsLast).strides());
}

TYPED_TEST(Arguments, Device) {
  TENSOR result;
  const capi_device meta{CAPI_DEVICE_META, -1};
  ASSERT_OK(API(tensor_to_Ds)(TENSOR(grid()), &meta, CAPI_DTYPE_INT16, result.out()));
  EXPECT_SAME(*result, grid().to(at::kMeta, at::kShort));
  const capi_device far{CAPI_DEVICE_CUDA, 256};
  EXPECT_REFUSED(API(tensor_to_Ds)(TENSOR(grid()), &far, CAPI_DTYPE_INT16, nullptr), "device index 256");
  const capi_device second_cpu{CAPI_DEVICE_CPU, 1};
  EXPECT_REFUSED(API(tensor_to_Ds)(TENSOR(grid()), &second_cpu, CAPI_DTYPE_INT16, nullptr), "'device'");
}

// No CPU kernel takes a stream, so LibTorch's refusal is the result to compare.
TYPED_TEST(Arguments, Stream) {
  const capi_device cpu{CAPI_DEVICE_CPU, -1};
  capi_stream stream{};
  ASSERT_OK(capi_stream_current(&cpu, &stream));
  EXPECT_EQ(stream.device.type, CAPI_DEVICE_CPU);
  EXPECT_EQ(outcome_of(API(tensor_record_stream_s)(TENSOR(grid()), &stream)).message,
            libtorch_message([] { grid().record_stream(at::Stream(at::Stream::DEFAULT, at::kCPU)); }));
}

TYPED_TEST(Arguments, ListsOfDoublesScalarsAndBools) {
  TENSOR result;
  const double range[] = {-2, 6};
  ASSERT_OK(API(histogram_tla)(TENSOR(grid()), 4, LIST(range), result.out(), nullptr));
  EXPECT_SAME(*result, std::get<0>(at::histogram(grid(), 4, range)));

  const TENSOR input(grid());
  const typename TypeParam::Tensor list[] = {input, input};
  const capi_scalar factors[] = {{CAPI_SCALAR_INT, 2, 0, 0}, {CAPI_SCALAR_DOUBLE, 0, 0.5, 0}};
  TENSORS products;
  ASSERT_OK(API(_foreach_mul_lA)(LIST(list), LIST(factors), &products.items, &products.count));
  EXPECT_SAME(*products, at::_foreach_mul({grid(), grid()}, at::ArrayRef<at::Scalar>{2, 0.5}));

  const at::Tensor image = at::rand({1, 1, 3, 3});
  const at::Tensor weight = at::rand({1, 1, 1, 1});
  const int64_t ones[] = {1, 1};
  const int64_t zeros[] = {0, 0};
  const bool mask[] = {false, true, false};
  TENSOR unwanted;
  ASSERT_OK(API(_slow_conv2d_backward_tttllla)(TENSOR(image), TENSOR(image), TENSOR(weight), LIST(ones), LIST(ones),
                                               LIST(zeros), LIST(mask), unwanted.out(), result.out(), nullptr));
  EXPECT_SAME(*result, std::get<1>(at::_slow_conv2d_backward(image, image, weight, ones, ones, zeros,
                                                             {false, true, false})));
  EXPECT_EQ(unwanted.get(), nullptr) << "an undefined tensor is NULL";
}

TYPED_TEST(Arguments, ListsOfTensorsWithAndWithoutNone) {
  TENSOR result;
  const TENSOR input(grid());
  const std::vector<typename TypeParam::Tensor> many(1000, input);
  ASSERT_OK(API(cat_ll)(LIST(many), 1, result.out()));
  EXPECT_SAME(*result, grid().repeat({1, 1000}));

  const at::Tensor columns = at::tensor({2L, 0L});
  const TENSOR held(columns);
  const typename TypeParam::Tensor indices[] = {nullptr, held};
  ASSERT_OK(API(index_tl)(input, LIST(indices), result.out()));
  EXPECT_SAME(*result, grid().index_select(1, columns));
  EXPECT_REFUSED(API(cat_l)(LIST(indices), result.out()), "cat_l: argument 'tensors', item 0, is NULL");
}

TYPED_TEST(Arguments, Generator) {
  GENERATOR generator;
  TENSOR result;
  const int64_t sizes[] = {5};
  ASSERT_OK(API(generator_new)(nullptr, generator.out()));
  ASSERT_OK(API(generator_set_seed)(generator, 42));
  ASSERT_OK(API(randn_lG)(LIST(sizes), generator, result.out()));
  EXPECT_SAME(*result, at::randn(sizes, at::detail::createCPUGenerator(42)));
}

TYPED_TEST(Arguments, Storage) {
  const at::Tensor source = grid();
  const at::Tensor target = at::empty({0});
  STORAGE storage;
  ASSERT_OK(API(tensor_storage)(TENSOR(source), storage.out()));
  ASSERT_OK(API(tensor_set__S)(TENSOR(target), storage, nullptr));
  EXPECT_SAME(target, at::empty({0}).set_(source.storage()));
  EXPECT_TRUE(target.is_alias_of(source));
}

TYPED_TEST(Arguments, Dimnames) {
  const char* const names[] = {"rows", "*"};
  TENSOR named;
#if __has_include(<ATen/core/Dimname.h>)
  const at::Dimname rows = at::Dimname::fromSymbol(at::Symbol::dimname("rows"));
  TENSOR result;
  ASSERT_OK(API(tensor_rename_N)(TENSOR(grid()), LIST(names), named.out()));
  EXPECT_EQ((*named).names().vec(), (std::vector{rows, at::Dimname::wildcard()}));
  ASSERT_OK(API(cumsum_tn)(named, "rows", result.out()));
  EXPECT_SAME(*result, at::cumsum(*named, rows));
  ASSERT_OK(API(tensor_rename_N)(named, nullptr, CAPI_NONE, result.out()));
  EXPECT_FALSE((*result).has_names());
  EXPECT_REFUSED(API(cumsum_tn)(named, "1 row", nullptr), "argument 'dim' is '1 row'");
#else
  EXPECT_FAILS(API(tensor_rename_N)(TENSOR(grid()), LIST(names), named.out()), UNSUPPORTED, "aten::rename");
#endif
}

TYPED_TEST(Arguments, AMethodTakesSelfFirstWhereTheOperatorDoesNot) {
  TENSOR result;
  const at::Tensor condition = grid() > 0;
  ASSERT_OK(API(tensor_where_tt)(TENSOR(grid()), TENSOR(condition), TENSOR(-grid()), result.out()));
  EXPECT_SAME(*result, grid().abs());
}

TYPED_TEST(Arguments, ASizeThatASymIntWouldTakeForAPointerIsRefused) {
  const int64_t sizes[] = {1, INT64_MIN};
  EXPECT_REFUSED(API(zeros_l)(LIST(sizes), nullptr), "argument 'size', item 1,");
}

TYPED_TEST(Arguments, AnUnsetOptionTakesTheOperatorsDefault) {
  const int64_t sizes[] = {2};
  const capi_options unset{};
  TENSOR result;
  for (const capi_options* options : {&unset, static_cast<const capi_options*>(nullptr)}) {
    ASSERT_OK(API(randint_llo)(5, LIST(sizes), options, result.out()));
    EXPECT_EQ((*result).scalar_type(), at::kLong);
    ASSERT_OK(API(ones_lo)(LIST(sizes), options, result.out()));
    EXPECT_SAME(*result, at::ones(sizes));
    ASSERT_OK(API(ones_like_to)(TENSOR(grid().to(at::kShort)), options, result.out()));
    EXPECT_SAME(*result, at::ones_like(grid().to(at::kShort)));
  }
}

TYPED_TEST(Arguments, FactoriesHonourRequiresGradAndToRefusesIt) {
  const int64_t sizes[] = {2};
  capi_options options{CAPI_DTYPE_FLOAT64, 0, {0, 0}, true, false};
  TENSOR result;
  ASSERT_OK(API(ones_lo)(LIST(sizes), &options, result.out()));
  EXPECT_SAME(*result, at::ones(sizes, at::kDouble).requires_grad_());

  const at::Tensor plain = at::ones(sizes, at::kDouble);
  EXPECT_REFUSED(API(tensor_to_o)(TENSOR(plain), &options, result.out()), "requires_grad");
  EXPECT_FALSE(plain.requires_grad());

  options.dtype = CAPI_DTYPE_INT32;
  EXPECT_FAILS(API(ones_lo)(LIST(sizes), &options, result.out()), RUNTIME, "floating point");
}

}  // namespace
