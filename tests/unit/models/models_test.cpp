// The lifetimes of values and models, under the sanitizers. tests/parity/python compares their results with
// PyTorch's.
#include <ATen/CPUGeneratorImpl.h>

#include "support/layers.h"
#include "support/managed.h"
#include "support/samples.h"

namespace {

BOTH_LAYERS(Models);

#define VALUE Held<TypeParam, typename TypeParam::Value>
#define MODULE Held<TypeParam, typename TypeParam::Module>

template <class TypeParam>
using Values = HeldResults<TypeParam, typename TypeParam::Value>;

template <class TypeParam>
int32_t kind_of(typename TypeParam::Value value) {
  int32_t kind = 0;
  EXPECT_OK(API(value_kind)(value, &kind));
  return kind;
}

// Takes a value apart to its leaves, and counts the tensors among them.
template <class TypeParam>
int tensors_in(typename TypeParam::Value value) {
  const int32_t kind = kind_of<TypeParam>(value);
  Values<TypeParam> parts;
  if (kind == CAPI_VALUE_TENSOR) return succeeds(API(value_to_tensor)(value, TENSOR().out())) ? 1 : 0;
  if (kind == CAPI_VALUE_INT) return 0;
  EXPECT_OK(kind == CAPI_VALUE_DICT ? API(value_to_dict)(value, nullptr, nullptr, &parts.items, &parts.count)
                                    : API(value_to_list)(value, &parts.items, &parts.count));
  int tensors = 0;
  for (int64_t i = 0; i < parts.count; ++i) tensors += tensors_in<TypeParam>(parts.items[i]);
  return tensors;
}

template <class TypeParam>
void load_model(MODULE& module) {
  const std::string bytes = sample("model.pt");
  ASSERT_OK(API(script_module_load_bytes)(LIST(bytes), nullptr, module.out()));
}

TYPED_TEST(Models, TenThousandCallsThatGiveNestedTuplesLeaveNothing) {
  NEEDS_SAMPLES();
  MODULE module;
  VALUE input;
  load_model<TypeParam>(module);
  ASSERT_OK(API(value_from_tensor)(TENSOR(at::ones({4})), input.out()));
  const auto before = std::pair(capi_m_live_handles(), live_bytes());
  for (int i = 0; i < 10000; ++i) {
    VALUE result;
    const typename TypeParam::Value argument = input;
    ASSERT_OK(API(script_module_call)(module, "nested", &argument, 1, nullptr, 0, result.out()));
    ASSERT_EQ(tensors_in<TypeParam>(result), 5);
  }
  EXPECT_EQ(std::pair(capi_m_live_handles(), live_bytes()), before);
}

TYPED_TEST(Models, AParameterFetchedTwiceAndItsModelAreReleasedInEachOrder) {
  NEEDS_SAMPLES();
  const int64_t before = live_bytes();
  std::array<int, 3> order = {0, 1, 2};
  do {
    MODULE module;
    load_model<TypeParam>(module);
    std::array<std::optional<TENSORS>, 2> fetched;
    for (std::optional<TENSORS>& list : fetched) {
      TENSORS& params = list.emplace();
      ASSERT_OK(API(script_module_params)(module, nullptr, nullptr, &params.items, &params.count));
    }
    for (const int which : order) {
      which == 2 ? module.reset() : fetched.at(which).reset();
      for (const std::optional<TENSORS>& list : fetched)
        EXPECT_TRUE(!list || (**list).at(0).isfinite().all().is_nonzero());
    }
    EXPECT_EQ(live_bytes(), before);
  } while (std::ranges::next_permutation(order).found);
}

TYPED_TEST(Models, AValueGivesBackWhatItWasMadeOfAndNothingElse) {
  VALUE value;
  const capi_scalar complex{CAPI_SCALAR_COMPLEX, 0, 1.5, -2};
  const capi_device meta{CAPI_DEVICE_META, -1};
  capi_scalar number{};
  capi_device device{};
  int64_t integer = 0;
  int32_t dtype = 0;
  ASSERT_OK(API(value_from_scalar)(&complex, value.out()));
  ASSERT_OK(API(value_to_scalar)(value, &number));
  EXPECT_THAT(number, testing::FieldsAre(CAPI_SCALAR_COMPLEX, 0, 1.5, -2));
  EXPECT_FAILS(API(value_to_double)(value, nullptr), TYPE, "is a complex, not a double");
  ASSERT_OK(API(value_from_device)(&meta, value.out()));
  ASSERT_OK(API(value_to_device)(value, &device));
  EXPECT_EQ(device.type, CAPI_DEVICE_META);
  EXPECT_FAILS(API(value_to_list)(value, nullptr, nullptr), TYPE, "is a device, not a list or a tuple");
  ASSERT_OK(API(value_from_dtype)(CAPI_DTYPE_BFLOAT16, value.out()));
  ASSERT_OK(API(value_to_dtype)(value, &dtype));
  EXPECT_EQ(dtype, CAPI_DTYPE_BFLOAT16);
  ASSERT_OK(API(value_from_layout)(CAPI_LAYOUT_SPARSE_CSR, value.out()));
  ASSERT_OK(API(value_to_int)(value, &integer));
  EXPECT_EQ(integer, static_cast<int64_t>(at::kSparseCsr));
  ASSERT_OK(API(value_from_memory_format)(CAPI_MEMORY_FORMAT_CHANNELS_LAST, value.out()));
  ASSERT_OK(API(value_to_int)(value, &integer));
  EXPECT_EQ(integer, static_cast<int64_t>(at::MemoryFormat::ChannelsLast));
  ASSERT_OK(API(value_from_int)(-1, value.out()));
  EXPECT_FAILS(API(value_to_dtype)(value, &dtype), VALUE, "stands for no dtype");
}

TYPED_TEST(Models, AContainerRefusesBadKeysAndEndlessNesting) {
  VALUE one;
  VALUE text;
  VALUE nested;
  ASSERT_OK(API(value_from_int)(1, one.out()));
  ASSERT_OK(API(value_from_string)("1", text.out()));
  ASSERT_OK(API(value_none)(nested.out()));
  const typename TypeParam::Value values[] = {one, one, text, nested};
  EXPECT_REFUSED(API(value_from_dict)(values, 2, values, 2, nullptr), "one that it had before");
  EXPECT_REFUSED(API(value_from_dict)(values + 1, 2, values, 2, nullptr), "another kind");
  EXPECT_REFUSED(API(value_from_dict)(values + 3, 1, values, 1, nullptr), "None, which cannot be a key");
  EXPECT_REFUSED(API(value_from_dict)(values, 1, values, 2, nullptr), "keys has 1");

  Values<TypeParam> chain{static_cast<typename TypeParam::Value*>(capi_alloc(100 * sizeof(void*))), 0};
  for (; chain.count < 100; ++chain.count) {
    const auto* const inner = chain.count == 0 ? values : &chain.items[chain.count - 1];
    ASSERT_OK(API(value_from_list)(inner, 1, &chain.items[chain.count]));
  }
  EXPECT_REFUSED(API(value_from_tuple)(&chain.items[99], 1, nullptr), "limit of 100");
}

TYPED_TEST(Models, AnOperatorCalledByNameWritesInPlaceWithTheGeneratorGiven) {
  const at::Tensor tensor = at::zeros({3});
  GENERATOR generator;
  VALUE self;
  VALUE source;
  ASSERT_OK(API(generator_new)(nullptr, generator.out()));
  ASSERT_OK(API(generator_set_seed)(generator, 4));
  ASSERT_OK(API(value_from_tensor)(TENSOR(tensor), self.out()));
  ASSERT_OK(API(value_from_generator)(generator, source.out()));
  EXPECT_EQ(kind_of<TypeParam>(source), CAPI_VALUE_OTHER);
  const typename TypeParam::Value arguments[] = {self, source};
  const char* const keywords[] = {"generator"};
  ASSERT_OK(API(operator_call)("aten::uniform_", LIST(arguments), LIST(keywords), nullptr, nullptr));
  EXPECT_SAME(tensor, at::rand({3}, at::make_generator<at::CPUGeneratorImpl>(4)));
  EXPECT_REFUSED(API(operator_call)("aten::uniform_", nullptr, 0, LIST(keywords), nullptr, nullptr), "has 1 names");
}

}  // namespace
