"""Each pass alone changes the graph as it should, and an optimized program gives the results of Python."""

import copy
import random
import threading

import torch
from binding import capi, library
from programs import Function, ProgramTestCase, call
from torch import nn
from torch.export import Dim
from torch.nn import functional as F
from torch.testing import assert_close
from values import named

BATCH = {0: Dim.DYNAMIC}
IMAGE = dict.fromkeys((0, 2, 3), Dim.DYNAMIC)
LAYERS = ["freeze_weights", "find_layers"]


def operators(program):
    return named(capi.program_operators(program))


def batch_norm(channels):
    layer = nn.BatchNorm2d(channels)
    for tensor in (layer.weight, layer.bias, layer.running_mean, layer.running_var):
        tensor.data.uniform_(0.5, 2)
    return layer


class Case(ProgramTestCase):
    def optimized(self, module, make, passes=None, dynamic=BATCH, decompose=False):
        """Checks it at three sizes, and gives it."""
        example = make(4)
        program = self.load(copy.deepcopy(module.eval()), example.clone(), dynamic=[dynamic], decompose=decompose)
        fast = capi.program_optimize_with(program, [example], capi.program_passes() if passes is None else passes)
        results = []
        for size in (4, 7, 2):
            x = make(size)
            with torch.no_grad():
                results.append([(call(fast, ours := x.clone()), ours), copy.deepcopy((module(x), x))])
        for actual, expected in results:  # only now, to show that no run has changed an earlier result
            assert_close(actual, expected, atol=1e-4, rtol=1e-4, equal_nan=True, check_stride=True)
        return fast


class Passes(Case):
    def assert_leaves(self, expected, function, passes, sizes=(3,), decompose=False, **parts):
        fast = self.optimized(
            Function(function, **parts), lambda n: torch.randn(n, *sizes), passes, decompose=decompose
        )
        found = {name.split("::")[1]: count for name, count in operators(fast).items() if "sym_size" not in name}
        self.assertEqual(found, expected)
        return fast

    def test_freeze_weights_keeps_what_is_written_or_returned(self):
        parts = {name: nn.Buffer(torch.randn(3)) for name in ("read", "written", "returned")}
        fast = self.assert_leaves(
            {"add.Tensor": 1, "add_.Tensor": 1, "mul.Tensor": 1, "unsqueeze": 1},
            lambda m, x: (x + m.read * m.written.add_(1), m.returned[None]),
            ["freeze_weights"],
            **parts,
        )
        self.assertEqual(capi.program_buffers(fast)[0], ["written", "returned"])

    def test_simplify(self):
        self.assert_leaves({"reshape": 1}, lambda m, x: F.dropout(x, training=False).float().view(-1), ["simplify"])
        self.assert_leaves({"sin": 1, "clone": 1}, lambda m, x: (x.clone().sin(), x.clone()), ["simplify"])
        self.assert_leaves({"layer_norm": 1}, lambda m, x: F.layer_norm(x, [3]), ["simplify"], decompose=True)

    def test_remove_in_place_leaves_inputs_and_views(self):
        def function(m, x):
            alone, viewed = x.sin(), x.cos()
            view = viewed[0]
            return alone.relu_().add_(x), alone, viewed.tanh_(), view, x.neg_()

        expected = dict.fromkeys(["sin", "cos", "select.int", "relu", "add.Tensor", "tanh_", "neg_"], 1)
        self.assert_leaves(expected, function, ["remove_in_place"])

    def test_fold_constants_leaves_what_is_written_or_returned(self):
        self.assert_leaves(
            {"add.Tensor": 1, "ones": 1, "add_.Tensor": 1, "select.int": 1, "cos": 1, "mul.Tensor": 1},
            lambda m, x: (x + m.w.sin().exp(), torch.ones(3).add_(x[0]) * 2, m.w.cos()),
            ["freeze_weights", "fold_constants"],
            w=nn.Parameter(torch.randn(3)),
        )

    def test_remove_repeated_tells_numbers_apart_and_sees_writes(self):
        def function(m, x):
            y = x.cos()
            before = y.sum()
            y.add_(1)
            return x.sin() * x.sin(), (x > 0).add(1).neg(), (x > 0).add(1.0).neg(), before - y.sum()

        expected = {
            "cos": 1,
            "sum": 2,
            "add_.Tensor": 1,
            "sin": 1,
            "mul.Tensor": 1,
            "gt.Scalar": 1,
            "add.Tensor": 2,
        }
        self.assert_leaves(expected | {"neg": 2, "sub.Tensor": 1}, function, ["remove_repeated"])

    def test_remove_dead(self):
        self.assert_leaves(
            {"neg_": 1, "cos": 1}, lambda m, x: (x.sin().exp(), x.neg_(), x.cos())[2], ["remove_dead"]
        )

    def test_find_layers_needs_constant_weights(self):
        function, parts = lambda m, x: (m.linear(x), F.linear(x, x)), {"linear": nn.Linear(3, 2)}
        fast = self.optimized(Function(function, **parts), lambda n: torch.randn(n, 3), LAYERS)
        self.assertEqual(operators(fast), {"capi::linear": 1, "aten::linear": 1})

    def test_fold_batch_norm_leaves_a_result_with_other_readers(self):
        parts = {"sizes": (2, 5, 5), "conv": nn.Conv2d(2, 3, 2), "norm": batch_norm(3)}
        passes = [*LAYERS, "fold_batch_norm"]
        self.assert_leaves({"convolution": 1}, lambda m, x: m.norm(m.conv(x)), passes, **parts)
        self.assert_leaves(
            {"convolution": 1, "batch_norm": 1}, lambda m, x: (m.norm(y := m.conv(x)), y), passes, **parts
        )

    def test_fuse_into_layers_does_not_move_a_layer_past_a_write(self):
        passes, linear = [*LAYERS, "fuse_into_layers"], nn.Linear(3, 3)
        self.assert_leaves({"linear": 1}, lambda m, x: F.gelu(x + m.linear(x)), passes, linear=linear)
        expected = {"linear": 1, "neg_": 1, "relu": 1}
        self.assert_leaves(expected, lambda m, x: (m.linear(x), x.neg_())[0].relu(), passes, linear=linear)

    def test_merge_projections(self):
        self.assert_leaves(
            {"linear": 1, "split_with_sizes": 1, "mul.Tensor": 1, "restore_strides": 1},
            lambda m, x: m.a(x) * m.b(x),
            [*LAYERS, "merge_projections"],
            a=nn.Linear(3, 4),
            b=nn.Linear(3, 1, bias=False),
        )

    def test_use_channels_last_restores_the_strides_for_a_view(self):
        expected = {"convolution": 2, "restore_strides": 1, "view": 1}
        convs = nn.Sequential(nn.Conv2d(2, 3, 2), nn.Conv2d(3, 3, 2))
        passes = [*LAYERS, "use_channels_last"]
        self.assert_leaves(expected, lambda m, x: m.convs(x).view(-1), passes, (2, 5, 5), convs=convs)

    def test_plan_buffers_leaves_only_the_result_to_allocate(self):
        module, x = (
            nn.Sequential(*[part for _ in range(4) for part in (nn.Linear(64, 64), nn.Tanh())]),
            torch.randn(1, 64),
        )
        fast = capi.program_optimize(self.load(module, x), [x])
        if list(operators(fast)) != ["capi::linear.product"]:
            self.skipTest("LibTorch's kernels, which take no buffer, are faster on this machine")
        capi.program_run(fast, [x])
        library.memory_reset_peak(None)
        before = library.memory_live_bytes(None)
        capi.program_run(fast, [x])
        self.assertEqual(library.memory_peak_bytes(None) - before, x.nbytes)


ACTIVATIONS = [F.relu, F.relu6, F.gelu, nn.GELU("tanh"), torch.tanh, torch.sigmoid, F.silu, F.hardswish, F.hardtanh]


class RandomNetwork(nn.Module):
    """Each step reads earlier values, which all have the input's sizes. Some write to one, or to a view."""

    def __init__(self, seed, channels):
        super().__init__()
        self.seed, self.calls = seed, nn.Buffer(torch.zeros(()))
        options = [{"padding": 1}, {"padding": 2, "dilation": 2}, {"padding": 1, "groups": channels}]
        self.convs = nn.ModuleList(nn.Conv2d(channels, channels, 3, **each) for each in options)
        self.linears = nn.ModuleList(nn.Linear(channels, channels) for _ in range(3))
        self.norm, self.layer_norm = batch_norm(channels), nn.LayerNorm(channels)

    def attend(self, x):
        tokens = x.flatten(2).transpose(1, 2)
        heads = [linear(tokens).unflatten(2, (2, -1)).transpose(1, 2) for linear in self.linears]
        return F.scaled_dot_product_attention(*heads).transpose(2, 3).reshape(x.shape)

    def forward(self, x):
        pick = random.Random(self.seed).choice
        steps = [
            lambda a, b: pick(self.convs)(a),
            lambda a, b: pick(ACTIVATIONS)(self.norm(pick(self.convs)(a)) + b),
            lambda a, b: self.convs[0](a).add_(b).relu_(),
            lambda a, b: pick(ACTIVATIONS)(pick(self.linears)(a.movedim(1, 3))).movedim(3, 1),
            lambda a, b: self.layer_norm(b.movedim(1, 3) + self.linears[0](a.movedim(1, 3))).movedim(3, 1),
            lambda a, b: self.attend(a),
            lambda a, b: F.max_pool2d(a, 3, 1, 1),
            lambda a, b: a.sin() * b.sin() + self.norm.bias.cos()[:, None, None],
            lambda a, b: a.tanh_(),
            lambda a, b: (a[:, 0].mul_(0.5), b)[1],
            lambda a, b: a.contiguous().view(-1).cos().view(a.shape) * self.calls.add_(0.25),
        ]
        values = [x]
        for _ in range(10):
            values.append(pick(steps)(pick(values[-2:]), pick(values)))
        return values[-1].contiguous(), pick(values).contiguous()


class Whole(Case):
    def test_random_networks_agree_with_the_original_at_other_sizes(self):
        for seed in range(24):
            channels = (6, 16, 32)[seed % 3]
            with self.subTest(seed), torch.no_grad():
                example = torch.randn(2, channels, 9, 10)
                module = RandomNetwork(seed, channels).eval()
                program = self.load(module, example.clone(), dynamic=[IMAGE], decompose=seed % 5 == 0)
                fast, results = capi.program_optimize(program, [example]), []
                for sizes in ((2, channels, 9, 10), (3, channels, 5, 13), (2, channels, 17, 4)):
                    inputs = [x := torch.randn(sizes), x.clone()]
                    results.append(
                        [copy.deepcopy(call(program, inputs[0])), inputs[0], call(fast, inputs[1]), inputs[1]]
                    )
                for each in results:
                    assert_close(each[2:], each[:2], atol=3e-4, rtol=3e-4)

    def test_convolutions_of_each_geometry(self):
        for inputs, outputs, size, options in [
            (3, 20, 7, {"stride": 2, "padding": 3}),
            (32, 48, 3, {}),
            (32, 32, 3, {"padding": (2, 0)}),
            (16, 7, 1, {"stride": (2, 1)}),
            (8, 8, (1, 3), {"groups": 2, "dilation": (1, 2)}),
            (44, 44, 5, {"groups": 44, "stride": 2, "padding": 2}),
        ]:
            module = nn.Sequential(nn.Conv2d(inputs, outputs, size, **options), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
            self.optimized(module, lambda n, c=inputs: torch.randn(n, c, 4 * n + 3, 5 * n + 2), dynamic=IMAGE)

    def test_attention_with_each_kind_of_mask(self):
        def attention(m, x):
            allowed = x[:, :1, :, :1].transpose(2, 3) > x[:, :1, :, 1:2]
            options = [
                {},
                {"is_causal": True},
                {"attn_mask": allowed},
                {"attn_mask": allowed.float().log(), "scale": 0.5},
            ]
            return [F.scaled_dot_product_attention(x, x.sin(), x.cos(), **each).contiguous() for each in options]

        self.optimized(
            Function(attention), lambda n: torch.randn(n, 3, 13 * n, 20), dynamic=BATCH | {2: Dim.DYNAMIC}
        )

    def test_forms_that_the_passes_must_not_disturb(self):
        def into_a_slice(m, x):
            whole = x.new_zeros(x.shape[0], 8, 4, 4)
            whole[:, :4].add_(m.conv(x)).relu_()
            return whole

        def sequence_first(m, x):
            query = x.permute(1, 2, 0, 3)
            return (
                F.scaled_dot_product_attention(query, query, query)
                .permute(2, 0, 1, 3)
                .contiguous()
                .view(-1)
                .add_(1)
            )

        for function, decompose in [
            (into_a_slice, False),
            (sequence_first, False),
            (lambda m, x: (x.sin().gt_(0), x.cos().pow_(2)), False),
            (lambda m, x: F.group_norm(m.conv(x).flatten(2), 2).contiguous(), True),
        ]:
            self.optimized(
                Function(function, conv=nn.Conv2d(4, 4, 1)), lambda n: torch.randn(n, 4, 4, 4), decompose=decompose
            )

    def test_a_fused_residual_may_be_broadcast_at_another_size(self):
        module = Function(lambda m, x: (m.linear(x[:1]) + x).relu(), linear=nn.Linear(3, 3))
        x = torch.randn(5, 3)
        fast = capi.program_optimize(self.load(module, x, dynamic=[BATCH]), [x[:1]])
        assert_close(call(fast, x), module(x))

    def test_the_original_is_separate_and_threads_share_the_result(self):
        module = nn.Sequential(nn.Linear(8, 40), nn.GELU(), nn.LayerNorm(40), nn.Linear(40, 2))
        inputs = [torch.randn(n, 8) for n in (4, 0, 1, 30)]
        program = self.load(module, inputs[0], dynamic=[BATCH])
        fast = capi.program_optimize(capi.program_optimize(program, inputs[:1]), inputs[:1])
        assert_close(call(program, inputs[0]), module(inputs[0]), atol=0, rtol=0)
        for parameter in capi.program_params(program)[1]:
            parameter.data.zero_()
        results = {}

        def work(i):
            results[i] = [capi.program_run(fast, [inputs[i]])[0] for _ in range(200)]

        threads = [threading.Thread(target=work, args=(i,)) for i in range(4)]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in threads:
                step(thread)
        assert_close(results, {i: [module(x)] * 200 for i, x in enumerate(inputs)})
        self.assertFalse(results[0][0].requires_grad)
        self.assert_fails(
            "unsupported", "save the original", capi.program_save, fast, str(self.folder / "fast.pt2")
        )
        self.assert_fails(
            "invalid_argument",
            "'example_inputs' has for 'input'",
            capi.program_optimize,
            program,
            [torch.ones(2, 9)],
        )
        self.assert_fails(
            "invalid_argument", "'fast', but the passes", capi.program_optimize_with, program, inputs[:1], ["fast"]
        )
