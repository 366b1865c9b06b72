"""The optimizers, clipping and the gradient scaler, beside PyTorch's."""

import inspect
import itertools
import math

import torch
from binding import FUNCTIONS, TestCase, capi
from torch.testing import assert_close

STEPS = 100
CASES = [
    ("SGD", {"lr": 0.05}),
    ("SGD", {"lr": 0.05, "momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1}),
    ("SGD", {"lr": 0.05, "momentum": 0.8, "nesterov": True, "maximize": True}),
    ("Adam", {"lr": 0.01}),
    ("Adam", {"lr": 0.01, "betas": (0.7, 0.9), "eps": 1e-3, "weight_decay": 0.1, "amsgrad": True}),
    ("AdamW", {"lr": 0.01}),
    ("AdamW", {"lr": 0.01, "weight_decay": 0.3, "amsgrad": True, "maximize": True}),
    ("RMSprop", {}),
    ("RMSprop", {"alpha": 0.9, "eps": 1e-3, "weight_decay": 0.1, "momentum": 0.5, "centered": True}),
    ("RMSprop", {"maximize": True, "weight_decay": 0.1}),
    ("Adagrad", {"lr": 0.1}),
    ("Adagrad", {"lr_decay": 0.05, "weight_decay": 0.1, "initial_accumulator_value": 0.2, "eps": 1e-3}),
    ("Adagrad", {"lr_decay": 0.05, "maximize": True}),
]


def both(name, ours, theirs, options):
    """Our optimizer and PyTorch's, with PyTorch's defaults for what the options leave out."""
    reference = getattr(torch.optim, name)(theirs, **options)
    settings = dict(reference.defaults)
    settings["beta1"], settings["beta2"] = settings.get("betas", (None, None))
    function = FUNCTIONS["optimizer_new_" + name.lower()]
    optimizer = getattr(capi, function["name"])(ours, *(settings[p["name"]] for p in function["params"][1:]))
    capi.optimizer_set_option(optimizer, None, "maximize", settings["maximize"])
    return optimizer, reference


def twice(make):
    copies = []
    for _ in range(2):
        torch.manual_seed(1)
        copies.append([param.requires_grad_() for param in make()])
    return copies


def awkward_params():
    return [
        torch.randn(37, 11),
        torch.randn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last),
        torch.randn(6, 9).t(),
        torch.randn(40)[::2],
        torch.randn(19, dtype=torch.float64),
        torch.randn(5, dtype=torch.complex64),
        torch.randn(()),
    ]


def give_gradients(ours, theirs, chance=1.0):
    """The same to both, in row-major order whatever the parameter's is."""
    for mine, reference in zip(ours, theirs, strict=True):
        grad = torch.randn(mine.shape, dtype=mine.dtype) if torch.rand(()) < chance else None
        mine.grad, reference.grad = grad, None if grad is None else grad.clone()


def network():
    return [torch.randn(8, 4) / 2, torch.zeros(8), torch.randn(1, 8) / 3]


def loss_of(params, x):
    hidden = torch.nn.functional.linear(x, params[0], params[1]).tanh()
    return torch.nn.functional.mse_loss(hidden @ params[2].t(), x.prod(1, keepdim=True).tanh())


class Optimizers(TestCase):
    def test_the_arguments_come_in_pythons_order(self):
        for name in {name for name, _ in CASES}:
            ours = [p["name"] for p in FUNCTIONS["optimizer_new_" + name.lower()]["params"]]
            ours = [{"beta1": "betas"}.get(each, each) for each in ours if each != "beta2"]
            self.assertEqual(ours, list(inspect.signature(getattr(torch.optim, name)).parameters)[: len(ours)])

    def test_parameters_and_state_match_with_groups_a_schedule_and_missing_gradients(self):
        for name, options in CASES:
            with self.subTest(name=name, **options):
                ours, theirs = twice(awkward_params)
                optimizer, reference = both(name, ours[2:], theirs[2:], options)
                group = capi.optimizer_add_group(optimizer, ours[:2])
                capi.optimizer_set_option(optimizer, group, "weight_decay", 0.02)
                reference.add_param_group({"params": theirs[:2], "weight_decay": 0.02})
                if name == "Adagrad":  # PyTorch 2.11 makes its state only for the first groups
                    reference = torch.optim.Adagrad(reference.param_groups, **options)
                for _ in range(STEPS):
                    give_gradients(ours, theirs, chance=0.8)
                    before = [None if param.grad is None else param.grad.clone() for param in ours]
                    capi.optimizer_step(optimizer)
                    reference.step()
                    assert_close([param.grad for param in ours], before, rtol=0, atol=0)
                    reference.param_groups[1]["lr"] *= 0.99
                    capi.optimizer_set_lr(optimizer, group, capi.optimizer_lr(optimizer, group) * 0.99)
                assert_close(ours, theirs)
                state = {
                    k: v for k, v in zip(*capi.optimizer_state(optimizer), strict=True) if k.startswith("state.")
                }
                expected = reference.state_dict()["state"]
                assert_close(state, {f"state.{i}.{k}": v for i in expected for k, v in expected[i].items()})

    def test_a_network_trains_as_in_python(self):
        x = torch.randn(32, 4)
        for name, options in CASES:
            if options.get("maximize"):
                continue
            with self.subTest(name=name, **options):
                ours, theirs = twice(lambda: [param.double() for param in network()])
                optimizer, reference = both(name, ours, theirs, options)
                for _ in range(STEPS):
                    capi.optimizer_zero_grad(optimizer, True)
                    capi.tensor_backward(loss_of(ours, x.double()), None, None, False)
                    capi.optimizer_step(optimizer)
                    reference.zero_grad()
                    loss_of(theirs, x.double()).backward()
                    reference.step()
                assert_close(ours, theirs)

    def test_half_precision_parameters_match_those_of_the_same_kernels(self):
        for (name, options), dtype in itertools.product(CASES, [torch.bfloat16, torch.float16]):
            with self.subTest(name=name, dtype=dtype, **options):
                ours, theirs = twice(lambda dtype=dtype: [torch.randn(103).to(dtype)])
                kernels = "foreach" if name in ("SGD", "RMSprop") else "fused"
                optimizer, reference = both(name, ours, theirs, options | {kernels: True})
                for _ in range(STEPS):
                    give_gradients(ours, theirs)
                    capi.optimizer_step(optimizer)
                    reference.step()
                assert_close(ours, theirs, equal_nan=True)

    def test_sparse_gradients(self):
        for name, options in CASES:
            if name not in ("SGD", "Adagrad"):
                continue
            with self.subTest(name=name, **options):
                ours, theirs = twice(lambda: [torch.randn(20, 3)])
                optimizer, reference = both(name, ours, theirs, options)
                for _ in range(STEPS):
                    rows, weights = torch.randint(20, (8,)), torch.randn(8, 3)
                    ours[0].grad = theirs[0].grad = None
                    torch.embedding(ours[0], rows, sparse=True).backward(weights)
                    torch.embedding(theirs[0], rows, sparse="weight_decay" not in options).backward(weights)
                    capi.optimizer_step(optimizer)
                    reference.step()
                assert_close(ours, theirs, rtol=1e-5, atol=1e-4)


class Clipping(TestCase):
    def test_by_norm(self):
        for max_norm, norm_type in itertools.product([0.5, 1e6], [1, 2, 3.5, math.inf]):
            ours, theirs = twice(awkward_params)
            give_gradients(ours, theirs, chance=0.8)
            expected = torch.nn.utils.clip_grad_norm_(theirs, max_norm, norm_type)
            assert_close(capi.grad_clip_norm(ours, max_norm, norm_type, True), expected)
            assert_close([param.grad for param in ours], [param.grad for param in theirs])

    def test_by_value(self):
        ours, theirs = twice(lambda: awkward_params()[:5])
        give_gradients(ours, theirs)
        capi.grad_clip_value(ours, 0.3)
        torch.nn.utils.clip_grad_value_(theirs, 0.3)
        assert_close([param.grad for param in ours], [param.grad for param in theirs], rtol=0, atol=0)


class MixedPrecision(TestCase):
    def test_the_scaler_skips_grows_and_shrinks_as_in_python(self):
        ours, theirs = twice(network)
        x = torch.randn(32, 4)
        optimizer, reference = both("SGD", ours, theirs, {"lr": 0.1, "momentum": 0.5})
        scaler = capi.grad_scaler_new(2.0**20, 3, 0.4, 7)
        expected = torch.amp.GradScaler("cpu", 2.0**20, 3.0, 0.4, 7)
        stepped = []
        for step in range(STEPS):
            capi.optimizer_zero_grad(optimizer, True)
            mode = capi.mode_enter_autocast("cpu", torch.float16, True, False)
            loss = loss_of(ours, x)
            capi.mode_leave(mode)
            capi.tensor_backward(capi.grad_scaler_scale(scaler, loss), None, None, False)
            reference.zero_grad()
            with torch.autocast("cpu", torch.float16):
                loss = loss_of(theirs, x)
            expected.scale(loss).backward()
            if step % 2:
                capi.grad_scaler_unscale(scaler, optimizer)
                capi.grad_clip_norm(ours, 0.2, 2, False)
                expected.unscale_(reference)
                torch.nn.utils.clip_grad_norm_(theirs, 0.2)
            stepped.append(capi.grad_scaler_step(scaler, optimizer))
            expected.step(reference)
            new_scale = 1000.0 if step == 50 else None
            capi.grad_scaler_update(scaler, new_scale)
            expected.update(new_scale)
            self.assertEqual(capi.grad_scaler_current_scale(scaler), expected.get_scale())
        self.assertIn(False, stepped[20:])
        self.assertGreater(sum(stepped), STEPS / 2)
        assert_close(ours, theirs)
        state = {name: value.item() for name, value in zip(*capi.grad_scaler_state(scaler), strict=True)}
        self.assertEqual(state, expected.state_dict() | {"format_version": 1})

    def test_bfloat16_autocast_gives_pythons_values_and_gradients(self):
        ours, theirs = twice(network)
        x = torch.randn(32, 4)
        mode = capi.mode_enter_autocast("cpu", None, True, False)
        actual = capi.linear_ttt(x, ours[0], ours[1])
        capi.mode_leave(mode)
        with torch.autocast("cpu"):
            expected = torch.nn.functional.linear(x, theirs[0], theirs[1])
        self.assertEqual(actual.dtype, torch.bfloat16)
        grads = capi.autograd_grad([actual], ours[:2], [expected.detach()], None, False, False)
        assert_close(
            [actual, *grads], [expected, *torch.autograd.grad(expected, theirs[:2], expected)], rtol=0, atol=0
        )
