// What the optimizers and the scaler refuse and remember. tests/parity/python compares their numbers with
// PyTorch's.
#include <map>

#include "support/layers.h"

namespace {

using Tensors = std::vector<at::Tensor>;
using State = std::map<std::string, at::Tensor>;

template <class TypeParam>
class Optimizers : public NoLeaks {
 protected:
  // Each with all the state that it can have.
  static capi_error* make(const std::string& algorithm, const Tensors& params, OPTIMIZER& out) {
    const HeldList<TypeParam> list(params);
    if (algorithm == "sgd") return API(optimizer_new_sgd)(LIST(list), 0.1, 0.9, 0.2, 0.01, false, out.out());
    if (algorithm == "adam")
      return API(optimizer_new_adam)(LIST(list), 0.1, 0.9, 0.99, 1e-8, 0.01, true, out.out());
    if (algorithm == "adamw")
      return API(optimizer_new_adamw)(LIST(list), 0.1, 0.9, 0.99, 1e-8, 0.01, true, out.out());
    if (algorithm == "adagrad") return API(optimizer_new_adagrad)(LIST(list), 0.1, 0.1, 0.01, 0.5, 1e-8, out.out());
    return API(optimizer_new_rmsprop)(LIST(list), 0.1, 0.9, 1e-8, 0.01, 0.5, true, out.out());
  }

  static State state_of(auto function, const auto& object) {
    char** names = nullptr;
    int64_t count = 0;
    TENSORS tensors;
    EXPECT_OK(function(object, &names, &count, &tensors.items, &tensors.count));
    State state;
    const Tensors values = *tensors;
    for (const std::string& name : take_strings(names, count)) state.emplace(name, values.at(state.size()));
    return state;
  }

  static capi_error* load(auto function, const auto& object, const State& state) {
    std::vector<const char*> names;
    Tensors values;
    for (const auto& [name, value] : state) {
      if (!value.defined()) continue;
      names.push_back(name.c_str());
      values.push_back(value);
    }
    const HeldList<TypeParam> list(values);
    return function(object, LIST(names), LIST(list));
  }
};

TYPED_TEST_SUITE(Optimizers, Layers, );

at::Tensor with_grad(const at::Tensor& param) {
  param.mutable_grad() = at::ones_like(param);
  return param.requires_grad_();
}

State changed(State state, const std::string& name, const at::Tensor& value) {
  state[name] = value;
  return state;
}

Tensors awkward_params() {
  at::manual_seed(1);
  return {at::randn({37, 11}),
          at::randn({2, 3, 4, 5}).contiguous(at::MemoryFormat::ChannelsLast),
          at::randn({40}).slice(0, 0, 40, 2),
          at::randn({33}, at::kBFloat16),
          at::randn({5}, at::kComplexDouble),
          at::randn({}),
          at::randn({0})};
}

TYPED_TEST(Optimizers, ARunResumedFromItsStateIsBitIdenticalToAnUnbrokenOne) {
  for (const char* algorithm : {"sgd", "adam", "adamw", "rmsprop", "adagrad"}) {
    SCOPED_TRACE(algorithm);
    const auto start = [&](const Tensors& params, OPTIMIZER& optimizer) {
      ASSERT_OK(this->make(algorithm, {params.begin() + 1, params.end()}, optimizer));
      ASSERT_OK(API(optimizer_add_group)(optimizer, LIST_OF(params[0]), nullptr));
    };
    // The first parameter has no gradient, and so no state, until after the break.
    const auto run = [&](const Tensors& params, const OPTIMIZER& optimizer, int from, int to) {
      for (int step = from; step < to; ++step) {
        for (size_t i = step < 12 ? 1 : 0; i < params.size(); ++i)
          params[i].mutable_grad() = (params[i] + step).sin();
        ASSERT_OK(API(optimizer_step)(optimizer));
      }
    };
    const Tensors unbroken = awkward_params();
    const Tensors resumed = awkward_params();
    OPTIMIZER first;
    OPTIMIZER second;
    start(unbroken, first);
    ASSERT_OK(API(optimizer_set_lr)(first, nullptr, 0.03));
    run(unbroken, first, 0, 10);
    const State state = this->state_of(API(optimizer_state), first);
    for (size_t i = 0; i < resumed.size(); ++i) resumed[i].copy_(unbroken[i]);
    run(unbroken, first, 10, 20);

    start(resumed, second);
    {
      const c10::InferenceMode inference;
      ASSERT_OK(this->load(API(optimizer_set_state), second, state));
    }
    for (const auto& entry : state) entry.second.zero_();  // it took a copy
    run(resumed, second, 10, 20);
    EXPECT_SAME(resumed, unbroken);
    double lr_of_a_later_group = 0;
    ASSERT_OK(API(optimizer_add_group)(second, LIST_OF(at::ones({1})), nullptr));
    ASSERT_OK(API(optimizer_lr)(second, 2, &lr_of_a_later_group));
    EXPECT_EQ(lr_of_a_later_group, 0.03);
    EXPECT_FALSE(resumed[0].equal(awkward_params()[0]));
  }
}

// Users have saved these names, so they never change.
TYPED_TEST(Optimizers, TheStateHasItsPublishedNames) {
  OPTIMIZER optimizer;
  ASSERT_OK(this->make("adam", {at::ones({1}), with_grad(at::ones({2}))}, optimizer));
  ASSERT_OK(API(optimizer_step)(optimizer));
  const State state = this->state_of(API(optimizer_state), optimizer);
  using testing::Key;
  EXPECT_THAT(state, testing::ElementsAre(
                         Key("algorithm"), Key("defaults.amsgrad"), Key("defaults.beta1"), Key("defaults.beta2"),
                         Key("defaults.eps"), Key("defaults.lr"), Key("defaults.maximize"),
                         Key("defaults.weight_decay"), Key("format_version"), Key("param_groups.0.amsgrad"),
                         Key("param_groups.0.beta1"), Key("param_groups.0.beta2"), Key("param_groups.0.eps"),
                         Key("param_groups.0.lr"), Key("param_groups.0.maximize"), Key("param_groups.0.params"),
                         Key("param_groups.0.weight_decay"), Key("state.1.exp_avg"), Key("state.1.exp_avg_sq"),
                         Key("state.1.max_exp_avg_sq"), Key("state.1.step")));
  EXPECT_SAME(state.at("format_version"), at::ones({}, at::kLong));
  EXPECT_SAME(state.at("algorithm"), at::tensor({'a', 'd', 'a', 'm'}).to(at::kByte));
  EXPECT_SAME(state.at("param_groups.0.lr"), at::full({}, 0.1, at::kDouble));
}

TYPED_TEST(Optimizers, AStateThatDoesNotFitIsRefusedAndChangesNothing) {
  const Tensors params = {with_grad(at::ones({2})), with_grad(at::ones({3}))};
  OPTIMIZER optimizer;
  OPTIMIZER other;
  ASSERT_OK(this->make("adam", params, optimizer));
  ASSERT_OK(API(optimizer_step)(optimizer));
  const State good = this->state_of(API(optimizer_state), optimizer);
  ASSERT_OK(API(optimizer_step)(optimizer));
  const auto loading = [&](const std::string& name, const at::Tensor& value) {
    return this->load(API(optimizer_set_state), optimizer, changed(good, name, value));
  };
  EXPECT_REFUSED(loading("format_version", at::full({}, 2, at::kLong)), "format_version 2");
  EXPECT_REFUSED(loading("state.1.exp_avg", {}), "lacks 'state.1.exp_avg'");
  EXPECT_REFUSED(loading("state.1.exp_avg", at::ones({1})), "the sizes [1], not [3]");
  EXPECT_REFUSED(loading("state.1.exp_avg", at::ones({3}, at::kComplexFloat)), "complex");
  EXPECT_REFUSED(loading("state.1.exp_avg", at::ones({3}, at::kMeta)), "no plain values");
  EXPECT_REFUSED(loading("state.1.step", -at::ones({})), "-1, which is no count");
  EXPECT_REFUSED(loading("state.2.step", at::ones({})), "'state.2.step', which does not belong");
  EXPECT_REFUSED(loading("param_groups.0.params", at::tensor({1, 0})), "other parameters in group 0");
  EXPECT_REFUSED(loading("param_groups.0.beta2", at::ones({})), "beta2 at 1, which must be less than 1");
  const char* const twice[] = {"a", "a"};
  EXPECT_REFUSED(API(optimizer_set_state)(optimizer, LIST(twice), LIST_OF(params[0], params[1])), "'a' twice");
  EXPECT_REFUSED(API(optimizer_set_state)(optimizer, LIST(twice), nullptr, 0), "has 0 items, but names has 2");
  EXPECT_SAME(this->state_of(API(optimizer_state), optimizer).at("state.0.step"), at::full({}, 2.F));
  ASSERT_OK(this->make("adamw", params, other));
  EXPECT_REFUSED(this->load(API(optimizer_set_state), other, good), "state of adam, but this optimizer is adamw");
}

TYPED_TEST(Optimizers, GroupsKeepTheirOwnOptions) {
  const at::Tensor first = at::ones({1});
  const at::Tensor second = at::ones({2});
  OPTIMIZER optimizer;
  int64_t group = 0;
  int64_t count = 0;
  double value = 0;
  TENSORS params;
  ASSERT_OK(this->make("sgd", {first}, optimizer));
  ASSERT_OK(API(optimizer_set_option)(optimizer, nullptr, "dampening", 0));
  ASSERT_OK(API(optimizer_add_group)(optimizer, LIST_OF(second), &group));
  ASSERT_OK(API(optimizer_set_option)(optimizer, &group, "momentum", 0));
  ASSERT_OK(API(optimizer_group_count)(optimizer, &count));
  ASSERT_OK(API(optimizer_params)(optimizer, &group, &params.items, &params.count));
  EXPECT_TRUE(group == 1 && count == 2 && params.count == 1 && (*params)[0].is_same(second));
  ASSERT_OK(API(optimizer_set_lr)(optimizer, &group, 0.5));
  ASSERT_OK(API(optimizer_lr)(optimizer, 0, &value));
  EXPECT_EQ(value, 0.1);
  ASSERT_OK(API(optimizer_lr)(optimizer, 1, &value));
  EXPECT_EQ(value, 0.5);

  EXPECT_REFUSED(API(optimizer_set_option)(optimizer, nullptr, "nesterov", 1), "needs a momentum and no dampening");
  ASSERT_OK(API(optimizer_option)(optimizer, 0, "nesterov", &value));
  EXPECT_EQ(value, 0) << "group 0 could have taken it, but group 1 could not";
  EXPECT_REFUSED(API(optimizer_set_option)(optimizer, nullptr, "maximize", 2), "must be 0 or 1");
  EXPECT_REFUSED(API(optimizer_option)(optimizer, 0, "beta1", &value), "the options of sgd are dampening, lr,");
  EXPECT_REFUSED(API(optimizer_set_lr)(optimizer, nullptr, NAN), "'lr' is nan");
  EXPECT_REFUSED(API(optimizer_lr)(optimizer, 2, &value), "the groups are 0 to 1");
}

TYPED_TEST(Optimizers, WhatCannotBeOptimizedIsRefused) {
  const at::Tensor param = at::ones({2}).requires_grad_();
  OPTIMIZER optimizer;
  EXPECT_REFUSED(this->make("sgd", {}, optimizer), "'params' is empty");
  EXPECT_REFUSED(this->make("sgd", {param, param}, optimizer), "at 1 a tensor that the optimizer already has");
  EXPECT_REFUSED(this->make("sgd", {param * 2}, optimizer), "no leaf");
  EXPECT_REFUSED(this->make("sgd", {at::ones({1}, at::kInt)}, optimizer), "neither floating-point nor complex");
  EXPECT_REFUSED(this->make("sgd", {at::ones({1}).to_sparse()}, optimizer), "not strided");
  EXPECT_REFUSED(API(optimizer_new_sgd)(LIST_OF(param), -1, 0, 0, 0, false, nullptr), "'lr' is -1");
}

TYPED_TEST(Optimizers, AStepThatIsRefusedChangesNoParameter) {
  const Tensors params = {with_grad(at::ones({2})), with_grad(at::ones({2}))};
  OPTIMIZER optimizer;
  ASSERT_OK(this->make("adam", params, optimizer));
  ASSERT_OK(API(optimizer_step)(optimizer));
  const at::Tensor before = params[0].clone();
  params[1].mutable_grad() = at::ones({2}).to_sparse();
  EXPECT_REFUSED(API(optimizer_step)(optimizer), "parameter 1: its gradient is sparse");
  params[1].mutable_grad() = at::ones({2});
  params[1].set_data(at::ones({100}));
  EXPECT_REFUSED(API(optimizer_step)(optimizer), "it has the sizes [100], its gradient [2]");
  params[1].mutable_grad() = at::ones({100});
  EXPECT_REFUSED(API(optimizer_step)(optimizer), "its sizes have changed from [2] to [100]");
  const at::Tensor of_inference = (c10::InferenceMode(), at::ones({2}));
  for (const auto& [param, cause] : {std::pair(at::ones({2}, at::kFloat8_e5m2), "no optimizer takes float8_e5m2"),
                                     {at::ones({1}).expand({2}), "it is expanded"},
                                     {of_inference, "made in inference mode"}}) {
    const c10::InferenceMode inference(param.is_inference());
    ASSERT_OK(this->make("adam", {params[0], with_grad(param)}, optimizer));
    EXPECT_REFUSED(API(optimizer_step)(optimizer), cause);
  }
  EXPECT_SAME(params[0], before);
}

TYPED_TEST(Optimizers, AGraphFromBeforeAStepKnowsThatItIsStale) {
  const at::Tensor param = with_grad(at::ones({}));
  const TENSOR loss(param * param);
  OPTIMIZER optimizer;
  ASSERT_OK(this->make("adam", {param}, optimizer));
  {
    const c10::InferenceMode inference;
    ASSERT_OK(API(optimizer_step)(optimizer));
  }
  EXPECT_FAILS(API(tensor_backward)(loss, nullptr, nullptr, false), RUNTIME, "modified by an inplace operation");
  EXPECT_OK(API(optimizer_step)(optimizer));
}

TYPED_TEST(Optimizers, ZeroGradFillsOrClears) {
  const at::Tensor param = at::ones({2}).requires_grad_();
  OPTIMIZER optimizer;
  ASSERT_OK(this->make("sgd", {param, at::ones({1})}, optimizer));
  param.mutable_grad() = param * 2;
  ASSERT_OK(API(optimizer_zero_grad)(optimizer, false));
  EXPECT_SAME(param.grad(), at::zeros({2}));
  ASSERT_OK(API(optimizer_zero_grad)(optimizer, true));
  EXPECT_FALSE(param.grad().defined());
}

TYPED_TEST(Optimizers, TheScalerHoldsToTheOrderOfAnIteration) {
  const at::Tensor param = with_grad(at::ones({2}));
  OPTIMIZER optimizer;
  SCALER scaler;
  bool stepped = false;
  ASSERT_OK(this->make("sgd", {param}, optimizer));
  EXPECT_REFUSED(API(grad_scaler_new)(4, 1, 0.5, 2, nullptr), "'growth_factor' is 1");
  EXPECT_REFUSED(API(grad_scaler_new)(1e300, 2, 0.5, 2, nullptr), "'init_scale'");
  ASSERT_OK(API(grad_scaler_new)(4, 2, 0.5, 2, scaler.out()));
  EXPECT_REFUSED(API(grad_scaler_update)(scaler, nullptr), "call grad_scaler_step first");
  ASSERT_OK(API(grad_scaler_unscale)(scaler, optimizer));
  EXPECT_REFUSED(API(grad_scaler_unscale)(scaler, optimizer), "already been unscaled");
  ASSERT_OK(API(grad_scaler_step)(scaler, optimizer, &stepped));
  EXPECT_REFUSED(API(grad_scaler_step)(scaler, optimizer, &stepped), "already been stepped");
  EXPECT_TRUE(stepped);
  EXPECT_SAME(param.grad(), at::full({2}, 0.25F));
  ASSERT_OK(API(grad_scaler_update)(scaler, nullptr));

  // One more good iteration completes the interval, in a scaler that has only the state of the first.
  const State state = this->state_of(API(grad_scaler_state), scaler);
  double scale = 0;
  ASSERT_OK(API(grad_scaler_new)(1, 3, 0.1, 100, scaler.out()));
  EXPECT_REFUSED(this->load(API(grad_scaler_set_state), scaler, changed(state, "scale", -at::ones({}))),
                 "scale -1");
  ASSERT_OK(this->load(API(grad_scaler_set_state), scaler, state));
  ASSERT_OK(API(grad_scaler_step)(scaler, optimizer, nullptr));
  ASSERT_OK(API(grad_scaler_update)(scaler, nullptr));
  ASSERT_OK(API(grad_scaler_current_scale)(scaler, &scale));
  EXPECT_EQ(scale, 8);

  ASSERT_OK(this->make("sgd", {with_grad(at::ones({2}, at::kHalf))}, optimizer));
  EXPECT_REFUSED(API(grad_scaler_step)(scaler, optimizer, nullptr), "float16 parameter");
}

TYPED_TEST(Optimizers, ClippingRefusesWhatItCannotDoBeforeItChangesAnything) {
  const at::Tensor good = with_grad(at::ones({4}));
  const at::Tensor bad = with_grad(at::ones({1}));
  TENSOR norm;
  bad.grad().fill_(INFINITY);
  EXPECT_FAILS(API(grad_clip_norm)(LIST_OF(good, bad), 1, 2, true, nullptr), RUNTIME, "not finite");
  bad.mutable_grad() = at::ones({1}).to_sparse();
  EXPECT_REFUSED(API(grad_clip_value)(LIST_OF(good, bad), 0.5), "sparse");
  EXPECT_REFUSED(API(grad_clip_value)(LIST_OF(good), -1), "'clip_value' is -1");
  ASSERT_OK(API(grad_clip_norm)(LIST_OF(good, at::ones({1})), 5, 2, true, norm.out()));
  EXPECT_SAME(*norm, at::full({}, 2.F));
  EXPECT_SAME(good.grad(), at::ones({4}));
}

TYPED_TEST(Optimizers, ASparseGradientWithAnIndexOutOfRangeChangesNothing) {
  for (const int64_t index : {4, -1, 100'000'000}) {
    const at::Tensor param = at::ones({4});
    param.mutable_grad() =
        at::_sparse_coo_tensor_unsafe(at::full({1, 1}, index, at::kLong), at::ones({1}), {4}, at::kSparse);
    OPTIMIZER optimizer;
    ASSERT_OK(API(optimizer_new_sgd)(LIST_OF(param), 0.1, 0, 0, 0, false, optimizer.out()));
    EXPECT_REFUSED(API(optimizer_step)(optimizer), "its gradient is sparse with invalid indices");
    EXPECT_SAME(param, at::ones({4}));
  }
}

}  // namespace
