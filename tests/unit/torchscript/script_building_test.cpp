// What tests/parity/python/torchscript_test.py cannot show: both layers, under the sanitizers.
#include "support/callbacks.h"

namespace {

BOTH_LAYERS(ScriptBuilding);

template <class TypeParam>
capi_error* trace(typename TypeParam::Module module, const std::function<Tensors(const at::Tensor&)>& body,
                  int* destroyed) {
  using Tensor = typename TypeParam::Tensor;
  using Function = Closure<capi_error*(const Tensor*, int64_t, Tensor**, int64_t*)>;
  const auto relay = [&](const Tensor* inputs, int64_t /*count*/, Tensor** outputs, int64_t* made) {
    return give<TypeParam>(body(tensor_behind<TypeParam>(inputs[0])), outputs, made);
  };
  return API(script_module_trace)(module, "forward", Function::call, new Function{relay, destroyed},
                                  Function::destroy, HeldList<TypeParam>(at::ones({2})).data(), 1);
}

TYPED_TEST(ScriptBuilding, ATracedChildOutlivesTheHandlesOfItsParents) {
  using Module = Held<TypeParam, typename TypeParam::Module>;
  using Value = Held<TypeParam, typename TypeParam::Value>;
  Module child;
  Module parent;
  Module clone;
  int destroyed = 0;
  ASSERT_OK(API(script_module_new)("Child", child.out()));
  EXPECT_FAILS(
      trace<TypeParam>(child, [](const at::Tensor& x) { return Tensors{x, {}}; }, &destroyed), CALLBACK, "NULL");
  ASSERT_OK(trace<TypeParam>(child, [](const at::Tensor& x) { return Tensors{x.sin()}; }, &destroyed));
  EXPECT_EQ(destroyed, 2);
  ASSERT_OK(API(script_module_new)("Parent", parent.out()));
  ASSERT_OK(API(script_module_register_module)(parent, "child", child));
  ASSERT_OK(API(script_module_clone)(parent, clone.out()));
  HeldResults<TypeParam, typename TypeParam::Module> children;
  ASSERT_OK(API(script_module_children)(clone, nullptr, nullptr, &children.items, &children.count));
  ASSERT_EQ(children.count, 1);
  for (Module* each : {&child, &parent, &clone}) each->reset();

  const at::Tensor x = at::randn({4});
  Value input;
  Value output;
  TENSOR y;
  ASSERT_OK(API(value_from_tensor)(TENSOR(x), input.out()));
  const auto argument = input.get();
  ASSERT_OK(API(script_module_call)(children.items[0], "forward", &argument, 1, nullptr, 0, output.out()));
  ASSERT_OK(API(value_to_tensor)(output, y.out()));
  EXPECT_SAME(*y, x.sin());
}

}  // namespace
