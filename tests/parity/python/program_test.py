"""Exported programs give Python's outputs, gradients and buffers, at other shapes than the exported ones."""

import collections
import copy
import dataclasses
import itertools
import math
import threading

import torch
from binding import BUILD, capi, library
from programs import Function, ProgramTestCase, call, warnings_of
from samples import rezipped
from torch import nn
from torch._higher_order_ops import map as map_rows
from torch._higher_order_ops import scan
from torch.export import Dim
from torch.testing import assert_close
from torch.utils import _pytree as pytree
from values import named

BATCH = {0: Dim("batch", max=64)}
Pair = collections.namedtuple("Pair", "first second")
pytree._register_namedtuple(Pair, serialized_type_name="test.Pair")


@dataclasses.dataclass
class Output:
    logits: torch.Tensor
    hidden: torch.Tensor | None = None


torch.export.register_dataclass(Output, serialized_type_name="test.Output")


def weight(*sizes):
    return nn.Parameter(torch.randn(sizes))


def total(outputs):
    return sum(t.float().square().sum() for t in pytree.tree_leaves(outputs) if getattr(t, "requires_grad", False))


class Parity(ProgramTestCase):
    def assert_agrees(self, module, make, dynamic=(BATCH,), sizes=(3, 7), gradients=True):
        for decompose in (False, True):
            with self.subTest(decompose=decompose):
                eager = copy.deepcopy(module)
                program = self.load(copy.deepcopy(module), *make(4), dynamic=dynamic, decompose=decompose)
                for size in sizes:
                    theirs = make(size)
                    ours = copy.deepcopy(theirs)
                    expected, actual = eager(*theirs), call(program, *ours)
                    assert_close(actual, expected)
                    assert_close(ours, theirs)
                    assert_close(named(capi.program_buffers(program)), dict(eager.named_buffers()))
                    if gradients:
                        total(expected).backward()
                        total(actual).backward()
                        grads = {name: p.grad for name, p in named(capi.program_params(program)).items()}
                        assert_close(grads, {n: p.grad for n, p in eager.named_parameters()}, atol=1e-4, rtol=1e-4)

    def test_a_network_in_training_updates_its_batch_norm(self):
        module = nn.Sequential(
            nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.ReLU(True), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(12, 2)
        )
        self.assert_agrees(module, lambda n: (torch.randn(n, 2, 6, 6),))

    def test_a_transformer_takes_any_batch_and_length(self):
        module = Function(
            lambda m, x: m.layer(x), layer=nn.TransformerEncoderLayer(8, 2, 16, 0.0, batch_first=True)
        )
        self.assert_agrees(module, lambda n: (torch.randn(n, n + 1, 8),), [BATCH | {1: Dim("length", max=99)}])

    def test_a_number_promotes_as_in_python(self):
        module = Function(
            lambda m, x, h: (
                x + 1,
                x * 0.5,
                x // 2,
                h * 2.5,
                h.clamp(min=-math.inf),
                1 - h,
                x * x.shape[0],
            )
        )
        self.assert_agrees(
            module,
            lambda n: (torch.arange(n, dtype=torch.int16), torch.randn(n).half()),
            [BATCH, BATCH],
            gradients=False,
        )

    def test_sizes_are_computed_with_pythons_rounding(self):
        def sizes(m, x, y):
            n = x.shape[0]
            numbers = (
                (n - 9) // 2,
                (n - 9) % 4,
                n * n,
                torch.sym_max(n, 5),
                torch.sym_min(n, 5),
                math.trunc(n / 3),
                -n,
            )
            return numbers, y.new_ones(n // 2 + 1), x * (n / 2), x.new_ones(n * 2 + 1) + y

        batch = Dim("batch", min=3, max=30)
        self.assert_agrees(
            Function(sizes),
            lambda n: (torch.randn(n), torch.randn(2 * n + 1)),
            [{0: batch}, {0: 2 * batch + 1}],
            gradients=False,
        )

    def test_floor_and_ceil_which_not_every_release_can_save(self):
        data = self.export(
            Function(lambda m, x: math.trunc(x.shape[0] / -3)), torch.ones(4), dynamic=[BATCH]
        ).read_bytes()
        for function in (math.floor, math.ceil):
            changed = rezipped(
                data, lambda _, old, f=function: old.replace(b"math.trunc", b"math." + f.__name__.encode())
            )
            self.assertEqual(
                call(capi.program_load(self.write(changed), None, None), torch.ones(7)), function(7 / -3)
            )

    def test_sizes_may_depend_on_the_data(self):
        def select(m, x):
            count = (x > 0).sum().item()
            torch._check(count >= 0)
            return x[x > 0] * m.w, x.nonzero(), torch.ones(count)

        self.assert_agrees(Function(select, w=weight(1)), lambda n: (torch.randn(n),))

    def test_inputs_and_buffers_are_written_to(self):
        def count(m, x):
            m.calls.add_(1)
            m.unsaved[0] += 2
            x[0].mul_(2)
            return x * m.w + m.calls + m.unsaved + m.constant + torch.tensor([1.0, 2.0])

        parts = {"calls": nn.Buffer(torch.zeros(1)), "unsaved": nn.Buffer(torch.zeros(2), persistent=False)}
        module = Function(count, w=weight(2), constant=torch.randn(2), **parts)
        self.assert_agrees(module, lambda n: (torch.randn(2, n).t() if n == 7 else torch.randn(n, 2),))

    def test_tied_weights_are_one_parameter(self):
        module = nn.Sequential(nn.Embedding(5, 3), nn.Linear(3, 5, bias=False))
        module[1].weight = module[0].weight
        self.assert_agrees(module, lambda n: (torch.randint(5, (n,)),))

    def test_modes_hold_inside_their_blocks(self):
        def blocks(m, x):
            with torch.no_grad():
                frozen = x * m.w
            with torch.autocast("cpu", torch.bfloat16):
                low = x @ m.matrix
            return frozen * m.w, low, x @ m.matrix

        module = Function(blocks, w=weight(2), matrix=weight(2, 2))
        self.assert_agrees(module, lambda n: (torch.randn(n, 2),), gradients=False)
        outputs = call(program := self.load(module, x := torch.randn(3, 2)), x)
        outputs[0].sum().backward()
        assert_close(named(capi.program_params(program))["w"].grad, (x * module.w).sum(0))

    def test_control_flow_runs_its_graphs_and_has_gradients(self):
        def higher_order(m, x):
            chosen = torch.cond(x.sum() > 0, lambda t: t + 1, lambda t: t * m.w, (x,))
            _, doubled = torch.while_loop(lambda i, t: i < 3, lambda i, t: (i + 1, t * m.w), (torch.tensor(0), x))
            last, sums = scan(lambda carry, row: (carry + row, carry + row), torch.zeros(2), x)
            return chosen, doubled, map_rows(lambda row, w: row * w, x, m.w), last, sums

        def plain(w, x):
            return x + 1 if x.sum() > 0 else x * w, x * w**3, x * w, x.sum(0), x.cumsum(0)

        module = Function(higher_order, w=weight(2))
        for decompose in (False, True):
            with torch.no_grad():
                program = self.load(module, torch.randn(4, 2), dynamic=[BATCH], decompose=decompose)
            (w,) = capi.program_params(program)[1]
            for x in (torch.rand(3, 2), -torch.rand(5, 2)):
                actual, expected = call(program, x), plain(module.w, x)
                assert_close(actual, expected)
                assert_close(torch.autograd.grad(total(actual), w), torch.autograd.grad(total(expected), module.w))

    def test_custom_operators_run_from_their_library(self):
        capi.operator_load_library(str(BUILD / "lib/libcustom_ops.so"))
        ops = torch.ops.capi_test
        module = Function(lambda m, x: (ops.scale(x, 3.0), ops.bump(x, m.seen[1:])), seen=nn.Buffer(torch.zeros(3)))
        self.assert_agrees(module, lambda n: (torch.randn(n, 2),), gradients=False)


class Nested(nn.Module):
    def forward(self, x, extras, count, flag, *, scale, mask=None):
        y = x * scale + extras["a"][0] + count if flag else x
        return Pair(y, [y.sum(), None]), Output(y), {"size": x.shape[0], 7: "text"}


class Calls(ProgramTestCase):
    def nested(self):
        dynamic = {
            "x": BATCH,
            "extras": {"a": [None]},
            "count": Dim.DYNAMIC,
            "flag": None,
            "scale": None,
            "mask": None,
        }
        arguments = torch.randn(4, 2), {"a": [torch.randn(2)]}, 3, True
        return self.load(Nested(), *arguments, keywords={"scale": 0.5, "mask": None}, dynamic=dynamic)

    def test_values_are_nested_and_named_as_in_python(self):
        program, x, a = self.nested(), torch.randn(5, 2), torch.randn(2)
        y = x * 0.5 + a + 6
        pair, output, table = call(program, x, {"a": [a]}, flag=True, count=6, scale=0.5)
        assert_close((pair, output), ((y, [y.sum(), None]), {"logits": y, "hidden": None}))
        self.assertEqual(table, {"size": 5, 7: "text"})
        assert_close(capi.program_run(program, [x, a, torch.tensor(6)]), [y, y.sum(), y, torch.tensor(5)])
        self.assertEqual(capi.program_input_names(program), ["x", "extras.a.0", "count"])
        self.assertEqual(capi.program_output_names(program), ["0.first", "0.second.0", "1.logits", "2.size"])
        for describe in (capi.program_describe_input, capi.program_describe_output):
            dtype, sizes, least, most = describe(program, 0)
            self.assertEqual((dtype, sizes[1], least[1], most), (torch.float32, "2", 2, [64, 2]))
        self.assert_fails("invalid_argument", "is 3, but there are 3", capi.program_describe_input, program, 3)

    def test_a_wrong_argument_is_named(self):
        program, x, extras = self.nested(), torch.randn(5, 2), {"a": [torch.randn(2)]}
        for cause, arguments, keywords in [
            (r"'x' float64\[5, 2\], but the program needs float32\[s\d+, 2\]", (x.double(), extras, 2), {}),
            (r"'x' float32\[65, 2\].* to 64", (torch.randn(65, 2), extras, 2), {}),
            (r"'x' float32\[5, 3\]", (torch.randn(5, 3), extras, 2), {}),
            (r"'x' float32\[10\]", (x.flatten(), extras, 2), {}),
            ("not on meta", (x.to("meta"), extras, 2), {}),
            ("'x' 1, but", (1, extras, 2), {}),
            ("without 'a'", (x, {"b": 1}, 2), {}),
            ("'extras.a' a list of 2", (x, {"a": [x, x]}, 2), {}),
            ("'count' 2.5, but the program needs an int", (x, extras, 2.5), {}),
            ("'scale' 2.*needs 0.5, as at export", (x, extras, 2), {"scale": 2.0}),
            ("lacks 'count'", (x, extras), {}),
            ("'other', but the program takes x, extras", (x, extras, 2), {"other": 1}),
            ("'x', which is given twice", (x, extras, 2), {"x": x}),
        ]:
            self.assert_fails("invalid_argument", cause, lambda a=arguments, k=keywords: call(program, *a, **k))
        self.assert_fails(
            "invalid_argument", "has 1 tensors, but the program takes 3", capi.program_run, program, [x]
        )

    def test_sizes_that_disagree_are_refused_before_anything_runs(self):
        module = Function(
            lambda m, x, y: (m.calls.add_(1), x.sum() + y[1::2] * x), calls=nn.Buffer(torch.zeros(()))
        )
        batch = Dim("batch", min=3, max=30)
        program = self.load(module, torch.randn(4), torch.randn(9), dynamic=[{0: batch}, {0: 2 * batch + 1}])
        self.assert_fails(
            "invalid_argument", "is 5 because of 'inputs_0'", call, program, torch.randn(5), torch.randn(9)
        )
        self.assertEqual(capi.program_buffers(program)[1][0].item(), module.calls.item())

    def test_sizes_that_would_take_another_branch_get_one_warning(self):
        class Branches(nn.Module):
            def forward(self, x, more):
                n, m = x.shape[0], more["y"].shape[0]
                return x + 1 if n % 4 == 0 and n // 2 > m - 1 and m != 5 else x

        for strict in (False, True):
            arguments, sizes = (torch.ones(8), {"y": torch.ones(3)}), [{0: Dim.DYNAMIC}, {"y": {0: Dim.DYNAMIC}}]
            exported = torch.export.export(Branches(), arguments, dynamic_shapes=sizes, strict=strict)
            torch.export.save(exported, path := self.folder / "model.pt2")
            for n, m in itertools.product(range(4, 14), range(2, 8)):
                program, x, more = capi.program_load(str(path), None, None), torch.zeros(n), {"y": torch.ones(m)}
                self.assertEqual(bool(warnings_of(program, x, more)), not Branches()(x, more).any())
                self.assertEqual(warnings_of(program, x, more), [])

    def test_a_frozen_parameter_is_not_tied_to_one_that_trains(self):
        shared = torch.randn(3)
        module = Function(lambda m, x: x * m.a * m.b, a=nn.Parameter(shared), b=nn.Parameter(shared, False))
        params = named(capi.program_params(self.load(module, torch.ones(3))))
        self.assertEqual({name: p.requires_grad for name, p in params.items()}, {"a": True, "b": False})

    def test_threads_share_a_program(self):
        module = nn.Sequential(nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 2))
        program = self.load(module, torch.randn(4, 8), dynamic=[BATCH])
        inputs, results = [torch.randn(n, 8) for n in range(1, 5)], {}

        def work(i):
            results[i] = [capi.program_run(program, [inputs[i]])[0] for _ in range(100)]

        threads = [threading.Thread(target=work, args=(i,)) for i in range(4)]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in threads:
                step(thread)
        assert_close(results, {i: [module(x)] * 100 for i, x in enumerate(inputs)})

    def test_a_value_is_freed_after_its_last_use(self):
        x = torch.randn(2**18)
        program = self.load(nn.Sequential(*[nn.Tanh() for _ in range(20)]), x)
        library.memory_reset_peak(None)
        before = library.memory_live_bytes(None)
        capi.program_run(program, [x])
        self.assertEqual(library.memory_peak_bytes(None) - before, 2 * x.nbytes)
