#include <thread>

#include "support/callbacks.h"

namespace {

template <class TypeParam>
class CustomFunction : public NoLeaks {
 protected:
  using Ctx = typename TypeParam::Ctx;
  using Handle = typename TypeParam::Tensor;
  using Pass = Closure<capi_error*(Ctx, const Handle*, int64_t, Handle**, int64_t*)>;

  void TearDown() override {
    EXPECT_EQ(destroyed, made) << "each context is destroyed once, when its graph has gone";
    NoLeaks::TearDown();
  }

  static Pass pass(const std::function<Tensors(Ctx, const Tensors&)>& body) {
    return {[=](Ctx ctx, const Handle* inputs, int64_t count, Handle** outputs, int64_t* outputs_count) {
      Tensors tensors(count);
      for (int64_t i = 0; i < count; ++i) tensors[i] = tensor_behind<TypeParam>(inputs[i]);
      return give<TypeParam>(body(ctx, tensors), outputs, outputs_count);
    }};
  }

  capi_error* try_apply(const Tensors& inputs, Pass forward, Pass backward, TENSORS& outputs) {
    made += 2;
    forward.destroyed = backward.destroyed = &destroyed;
    const HeldList<TypeParam> list(inputs);
    return API(autograd_apply)("Mine", LIST(list), Pass::call, new Pass(forward), Pass::destroy, Pass::call,
                               new Pass(backward), Pass::destroy, &outputs.items, &outputs.count);
  }

  Tensors apply(const Tensors& inputs, const Pass& forward, const Pass& backward) {
    TENSORS outputs;
    EXPECT_OK(try_apply(inputs, forward, backward, outputs));
    return *outputs;
  }

  // Twice the sum of the inputs, with a backward of the test's choice.
  at::Tensor doubled(const Tensors& inputs, const Pass& backward) {
    return apply(inputs, pass([](Ctx, const Tensors& in) { return Tensors{at::stack(in).sum(0) * 2}; }), backward)
        .at(0);
  }

  static void save(Ctx ctx, const Tensors& tensors) {
    const HeldList<TypeParam> list(tensors);
    EXPECT_OK(API(autograd_ctx_save_for_backward)(ctx, LIST(list)));
  }

  static Tensors saved(Ctx ctx) {
    TENSORS tensors;
    EXPECT_OK(API(autograd_ctx_saved_tensors)(ctx, &tensors.items, &tensors.count));
    return *tensors;
  }

  static bool needs(Ctx ctx, int64_t index) {
    bool needed = false;
    EXPECT_OK(API(autograd_ctx_needs_input_grad)(ctx, index, &needed));
    return needed;
  }

  // x * y and exp(x). It saves two inputs and an output.
  Tensors product_and_exp(const at::Tensor& x, const at::Tensor& y) {
    return apply({x, y}, pass([](Ctx ctx, const Tensors& in) {
                   EXPECT_FALSE(c10::GradMode::is_enabled());
                   Tensors out = {in[0] * in[1], in[0].exp()};
                   save(ctx, {in[0], in[1], out[1]});
                   return out;
                 }),
                 pass([](Ctx ctx, const Tensors& grads) {
                   const Tensors kept = saved(ctx);
                   return Tensors{(grads[0] * kept[1]) + (grads[1] * kept[2]),
                                  needs(ctx, 1) ? grads[0] * kept[0] : at::Tensor()};
                 }));
  }

  int made = 0;
  int destroyed = 0;
};

TYPED_TEST_SUITE(CustomFunction, Layers, );

at::Tensor leaf(double first = 1) { return at::tensor({first, 2.0}).requires_grad_(); }

template <class TypeParam>
Tensors grad(const at::Tensor& output, const Tensors& inputs) {
  TENSORS grads;
  const HeldList<TypeParam> list(inputs);
  EXPECT_OK(API(autograd_grad)(LIST_OF(output.sum()), LIST(list), nullptr, 0, nullptr, true, false, &grads.items,
                               &grads.count));
  return *grads;
}

TYPED_TEST(CustomFunction, FirstAndSecondDerivativesAreThoseOfTheSameOperators) {
  const at::Tensor x = leaf(0.5);
  const at::Tensor y = leaf(-3);
  const auto derivatives = [&](const Tensors& out) {
    const Tensors first = grad<TypeParam>(out[0] * out[1], {x, y});
    const Tensors second = grad<TypeParam>(first[0] * first[1], {x, y});
    return at::stack({out[0], out[1], first[0], first[1], second[0], second[1]});
  };
  const Tensors ours = this->product_and_exp(x, y);
  char* name = nullptr;
  EXPECT_TRUE(derivatives(ours).allclose(derivatives({x * y, x.exp()}), 1e-12, 0));
  ASSERT_OK(API(tensor_grad_fn_name)(TENSOR(ours[1]), &name));
  EXPECT_EQ(take_string(name), "Mine");
  EXPECT_EQ(this->destroyed, 1) << "forward is done with, and backward is not";
}

TYPED_TEST(CustomFunction, AnUnusedOutputGetsZerosAndAnUnneededGradientMayBeNull) {
  const at::Tensor x = leaf();
  ASSERT_OK(backward<TypeParam>(this->product_and_exp(x, at::tensor({5.0, 7.0}))[0]));
  EXPECT_SAME(x.grad(), at::tensor({5.0, 7.0}));
  EXPECT_SAME(grad<TypeParam>(this->product_and_exp(x, leaf())[1], {x})[0].detach(), x.detach().exp());
}

TYPED_TEST(CustomFunction, NothingIsRecordedOrKeptWhereNoGradientIsWanted) {
  EXPECT_FALSE(this->product_and_exp(at::ones({2}), at::ones({2}))[0].requires_grad());
  const at::Tensor x = leaf();
  const c10::InferenceMode inference;
  const Tensors outputs = this->product_and_exp(x, x);
  EXPECT_FALSE(outputs[0].requires_grad());
  EXPECT_EQ(this->destroyed, 4);
}

TYPED_TEST(CustomFunction, SavedTensorsGoWithTheGraphAndMustNotChange) {
  const at::Tensor x = leaf();
  const at::Tensor y = at::ones({2}, at::kDouble);
  const at::Tensor once = this->product_and_exp(x, y)[0];
  ASSERT_OK(backward<TypeParam>(once, true));
  ASSERT_OK(backward<TypeParam>(once));
  EXPECT_EQ(y.use_count(), 1);
  EXPECT_FAILS(backward<TypeParam>(once), RUNTIME, "a second time");

  const at::Tensor stale = this->product_and_exp(x, y)[0];
  y.add_(1);
  EXPECT_FAILS(backward<TypeParam>(stale), RUNTIME, "modified by an inplace operation");
}

TYPED_TEST(CustomFunction, InputsAndOutputsMayBeNullChangedInPlaceOrWithoutAGradient) {
  const at::Tensor x = leaf();
  const at::Tensor base = x * 1;
  const at::Tensor view = base.slice(0, 1);
  const Tensors out = this->apply({view, at::Tensor()}, this->pass([this](auto ctx, const Tensors& in) {
    EXPECT_TRUE(!in[1].defined() && !this->needs(ctx, 1) && this->needs(ctx, 0));
    EXPECT_OK(API(autograd_ctx_mark_dirty)(ctx, LIST_OF(in[0])));
    EXPECT_OK(API(autograd_ctx_set_materialize_grads)(ctx, false));
    this->save(ctx, {at::Tensor(), in[0].mul_(3)});
    return Tensors{in[0]};
  }),
                                  this->pass([this](auto ctx, const Tensors& grads) {
                                    EXPECT_FALSE(this->saved(ctx)[0].defined());
                                    return Tensors{grads[0] * 3, at::Tensor()};
                                  }));
  EXPECT_TRUE(out[0].is_same(view));
  EXPECT_SAME(grad<TypeParam>(base, {x}), {at::tensor({1.0, 3.0})});

  const Tensors several = this->apply(
      {x}, this->pass([](auto ctx, const Tensors& in) {
        Tensors results = {in[0], in[0].sign(), at::Tensor(), in[0].neg()};
        EXPECT_OK(API(autograd_ctx_mark_non_differentiable)(ctx, LIST_OF(results[1])));
        EXPECT_OK(API(autograd_ctx_set_materialize_grads)(ctx, false));
        return results;
      }),
      this->pass([](auto, const Tensors& grads) {
        EXPECT_TRUE(grads.size() == 4 && !grads[1].defined() && !grads[2].defined() && !grads[3].defined());
        return Tensors{grads[0] * 7};
      }));
  EXPECT_TRUE(x.is_leaf() && !several[1].requires_grad() && !several[2].defined());
  EXPECT_SAME(grad<TypeParam>(several[0], {x}), {at::tensor({7.0, 7.0})});
}

TYPED_TEST(CustomFunction, AFailingForwardOrBackwardGivesItsOwnErrorAndLeaksNothing) {
  const at::Tensor x = leaf();
  const at::Tensor written = at::ones({2});
  const typename TestFixture::Pass fail{[&](auto, auto, auto, auto items, auto count) {
    give<TypeParam>({written, written}, items, count);
    return capi_error_new(CAPI_ERROR_VALUE, "not today");
  }};
  TENSORS outputs;
  EXPECT_FAILS(this->try_apply({x}, fail, fail, outputs), VALUE, "not today");
  EXPECT_TRUE(c10::GradMode::is_enabled());
  EXPECT_FAILS(backward<TypeParam>(this->doubled({x}, fail)), VALUE, "not today");
  EXPECT_EQ(written.use_count(), 1);
  EXPECT_FALSE(x.grad().defined());
}

TYPED_TEST(CustomFunction, AFailedPassKeepsNoStepThatWasWaitingToRun) {
  const typename TestFixture::Pass fail{[](auto...) { return capi_error_new(CAPI_ERROR_VALUE, "not today"); }};
  EXPECT_FAILS(backward<TypeParam>(this->doubled({leaf()}, fail) + this->doubled({leaf()}, fail) +
                                   this->doubled({leaf()}, fail)),
               VALUE, "not today");
  EXPECT_EQ(this->destroyed, 6);
}

TYPED_TEST(CustomFunction, ASavedViewThatWasChangedInPlaceGoesWithAGraphThatNeverRan) {
  const auto change = this->pass([this](auto ctx, const Tensors& in) {
    EXPECT_OK(API(autograd_ctx_mark_dirty)(ctx, LIST_OF(in[0])));
    this->save(ctx, in);
    return in;
  });
  this->apply({(leaf() * 1).slice(0, 1)}, change, change);
  EXPECT_EQ(this->destroyed, 2);
}

TYPED_TEST(CustomFunction, AViewChangedInPlaceMustComeFirst) {
  const auto change_second = this->pass([](auto ctx, const Tensors& in) {
    EXPECT_OK(API(autograd_ctx_mark_dirty)(ctx, LIST_OF(in[1])));
    return Tensors{in[1]};
  });
  TENSORS outputs;
  EXPECT_FAILS(this->try_apply({leaf(), (leaf() * 1).slice(0, 1)}, change_second, change_second, outputs), CALLBACK,
               "must be its first input");
}

TYPED_TEST(CustomFunction, WrongGradientsGetAnErrorThatExplains) {
  const at::Tensor x = leaf();
  const at::Tensor good = at::ones({2}, at::kDouble);
  const auto giving = [&](const Tensors& grads) {
    return backward<TypeParam>(this->doubled({x, x}, this->pass([=](auto, const Tensors&) { return grads; })));
  };
  EXPECT_FAILS(giving({}), CALLBACK, "'Mine' must give a gradient for each of its 2 inputs, but gave 0");
  EXPECT_FAILS(giving({good, good, good}), CALLBACK, "but gave 3");
  EXPECT_FAILS(giving({good, at::Tensor()}), CALLBACK, "gave NULL for input 1, which needs a gradient");
  EXPECT_FAILS(giving({good, at::ones({3})}), RUNTIME, "Mine returned an invalid gradient at index 1");
  for (const int64_t count : {-1, 2}) {
    const auto no_items = [=](auto, auto, auto, auto, int64_t* out) { return *out = count, nullptr; };
    EXPECT_FAILS(backward<TypeParam>(this->doubled({x, x}, {no_items})), CALLBACK, "the list that a callback gave");
  }
  EXPECT_FALSE(x.grad().defined());
  EXPECT_EQ(good.use_count(), 1);
}

TYPED_TEST(CustomFunction, ACtxServesOnlyItsOwnCall) {
  Held<Unmanaged, capi_u_autograd_ctx> kept;
  const at::Tensor x = leaf();
  const Tensors out =
      this->apply({x}, this->pass([&](auto ctx, const Tensors& in) {
        EXPECT_REFUSED(API(autograd_ctx_saved_tensors)(ctx, nullptr, nullptr), "is that of a forward");
        EXPECT_REFUSED(API(autograd_ctx_needs_input_grad)(ctx, 1, nullptr), "is 1, but there are 1 inputs");
        EXPECT_OK(API(autograd_ctx_to_unmanaged)(ctx, kept.out()));
        return in;
      }),
                  this->pass([](auto ctx, const Tensors& grads) {
                    EXPECT_REFUSED(API(autograd_ctx_save_for_backward)(ctx, nullptr, 0), "is that of a backward");
                    return grads;
                  }));
  EXPECT_OK(backward<TypeParam>(out[0]));
  Held<TypeParam, typename TypeParam::Ctx> late;
  ASSERT_OK(API(autograd_ctx_from_unmanaged)(kept, late.out()));
  EXPECT_REFUSED(API(autograd_ctx_mark_dirty)(late, nullptr, 0), "a callback that has returned");
}

// As gradient checkpointing does.
TYPED_TEST(CustomFunction, BackwardMayRunAnotherFunctionAndItsBackward) {
  const at::Tensor x = leaf();
  const at::Tensor out = this->doubled({x}, this->pass([this](auto, const Tensors& grads) {
    const c10::AutoGradMode recording(true);
    const at::Tensor again = leaf();
    EXPECT_OK(backward<TypeParam>(this->product_and_exp(again, grads[0] * 2)[0]));
    return Tensors{again.grad()};
  }));
  ASSERT_OK(backward<TypeParam>(out));
  EXPECT_SAME(x.grad(), at::tensor({2.0, 2.0}));
}

TYPED_TEST(CustomFunction, BackwardMayPassThroughItsOwnStepAgain) {
  const at::Tensor x = leaf();
  bool inside = false;
  at::Tensor out;
  out = this->doubled({x}, this->pass([&](auto, const Tensors& grads) {
    if (!std::exchange(inside, true)) {
      EXPECT_OK(backward<TypeParam>(out, true));
    }
    return Tensors{grads[0] * 2};
  }));
  ASSERT_OK(backward<TypeParam>(out));
  EXPECT_SAME(x.grad(), at::tensor({4.0, 4.0}));
}

TYPED_TEST(CustomFunction, ALongChainIsFreedWithoutRecursion) {
  std::thread([&] {
    at::Tensor value = leaf();
    const auto same = this->pass([](auto, const Tensors& in) { return Tensors{in[0].clone()}; });
    for (int i = 0; i < 30000; ++i) value = this->apply({value}, same, same)[0];
  }).join();
  EXPECT_EQ(this->destroyed, 60000);
}

}  // namespace
