"""TorchScript and operators called by name, beside PyTorch."""

import copy
import enum
import subprocess
import sys
from pathlib import Path
from typing import Any

import samples
import torch
from binding import BUILD, capi
from compare import FileTestCase
from torch.jit._freeze import freeze
from torch.jit._trace import trace
from torch.testing import assert_close
from values import boxed, method, named, unboxed

CUSTOM_OPS = str(BUILD / "lib/libcustom_ops.so")


def operator(name, *arguments, **keywords):
    values = [boxed(a) for a in [*arguments, *keywords.values()]]
    results = [unboxed(r) for r in capi.operator_call(name, values, list(keywords))]
    return results[0] if len(results) == 1 else tuple(results)


def has_schema(name):
    try:
        return bool(torch._C._dispatch_find_schema_or_throw(*name.partition(".")[::2]))
    except RuntimeError:
        return False


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2


class Dynamic(torch.nn.Module):
    seen: list[int]

    def __init__(self):
        super().__init__()
        self.seen = [0]

    def forward(self, x):
        return x + 1

    @torch.jit.export
    def note(self, anything: Any, numbers: list[float] | list[int], side: Side):
        self.seen.append(side.value)
        return self.seen, torch.jit.isinstance(anything, dict[str, torch.Tensor]), numbers


def amplify(module, inputs: tuple[torch.Tensor], output: torch.Tensor):
    return output * 100


def shift(module, inputs: tuple[torch.Tensor]) -> torch.Tensor:
    return inputs[0] - 5


class Forking(torch.nn.Module):
    def forward(self, x):
        return torch.jit._wait(torch.jit._fork(torch.neg, x)) + 1


class TorchScript(FileTestCase):
    def setUp(self):
        super().setUp()
        self.theirs = samples.scripted()
        self.ours = capi.script_module_load(self.write(self.theirs.save_to_buffer(), "模型 1.pt"), None)
        self.x = torch.randn(5, 1, 2, 2)

    def test_it_trains_and_evaluates_as_in_python(self):
        params = named(capi.script_module_params(self.ours))
        optimizer = capi.optimizer_new_sgd(list(params.values()), 0.1, 0, 0, 0, False)
        reference = torch.optim.SGD(self.theirs.parameters(), 0.1)
        for _ in range(5):
            capi.optimizer_zero_grad(optimizer, True)
            capi.tensor_backward(method(self.ours, "forward", self.x, 2).square().mean(), None, None, False)
            capi.optimizer_step(optimizer)
            reference.zero_grad()
            self.theirs(self.x, 2.0).square().mean().backward()
            reference.step()
        assert_close(params, dict(self.theirs.named_parameters()))
        assert_close(named(capi.script_module_buffers(self.ours)), dict(self.theirs.named_buffers()))
        self.assertTrue(capi.script_module_training(self.ours))
        capi.script_module_set_training(self.ours, False)
        self.assertFalse(capi.script_module_training(self.ours))
        assert_close(method(self.ours, "forward", self.x), self.theirs.eval()(self.x))
        assert_close(method(self.ours, "body.0.forward", self.x), getattr(self.theirs.body, "0")(self.x))

    def test_values_of_each_kind_go_in_and_come_out(self):
        arguments = (True, [[1.0, 2.5], []], {"b": None, "a": None}, (2**62, "é"), samples.Point(self.x, "p"))
        for either in (3, ["x"]):
            expected = self.theirs.echo(*copy.deepcopy(arguments), either)
            self.assertEqual(repr(method(self.ours, "echo", *arguments, either=either)), repr(expected))
        assert_close(method(self.ours, "nested", self.x), self.theirs.nested(self.x))
        methods = named(capi.script_module_methods(self.ours))
        self.assertEqual(
            methods,
            {name: str(getattr(self.theirs, name).schema) for name in ("forward", "nested", "echo", "fail")},
        )

    def test_hooks_dynamic_types_and_results_that_the_module_keeps(self):
        model = Dynamic()
        model.register_forward_pre_hook(shift)
        model.register_forward_hook(amplify)
        theirs = samples.script(model)
        ours = capi.script_module_load_bytes(theirs.save_to_buffer(), None)
        assert_close(method(ours, "__call__", self.x), theirs(self.x))
        assert_close(method(ours, "forward", self.x), self.x + 1)
        first = capi.script_module_call(ours, "note", [boxed({"a": self.x}), boxed([1, 2]), boxed(2)], [])
        self.assertEqual(method(ours, "note", [1], [0.5], 1), ([0, 2, 1], False, [0.5]))
        self.assertEqual(repr(unboxed(first)), repr(([0, 2], True, [1, 2])))
        self.assert_fails("invalid_argument", "'side' has an int", method, ours, "note", 0, [], 3)

    def test_a_forked_child_can_call_a_model_that_forks_tasks(self):
        model = Forking()
        model.register_forward_hook(amplify)
        ours = capi.script_module_load_bytes(samples.script(model).save_to_buffer(), None)

        def call():
            assert_close(method(ours, "forward", self.x), 1 - self.x)
            assert_close(method(ours, "__call__", self.x), model(self.x))

        call()
        self.assert_works_after_fork(call)

    def test_a_value_that_repeats_a_container_takes_no_longer_than_its_size(self):
        def tower(height):
            value = boxed(1)
            for _ in range(height):
                value = capi.value_from_tuple([value, value])
            return value

        ours = capi.script_module_load_bytes(samples.script(Dynamic()).save_to_buffer(), None)
        towers = capi.value_from_list([tower(60), tower(60), tower(59)])
        self.assertEqual(len(capi.value_to_list(capi.value_from_list([towers, towers]))), 2)
        capi.script_module_call(ours, "note", [tower(10), boxed([1]), boxed(1)], [])
        self.assert_fails(
            "unsupported",
            "limit of 10000000",
            capi.script_module_call,
            ours,
            "note",
            [towers, boxed([1]), boxed(1)],
            [],
        )

    def test_a_wrong_call_says_what_is_wrong(self):
        def refused(cause, name, *arguments, **keywords):
            self.assert_fails("invalid_argument", cause, lambda: method(self.ours, name, *arguments, **keywords))

        refused("the methods are: .*forward", "backward")
        refused("no submodule 'tied'", "tied.forward")
        refused("'x' is missing", "forward")
        refused("takes 2 arguments by place, not 3", "forward", self.x, 1, 1)
        refused("'scale' has a string where float is wanted", "forward", self.x, "2")
        refused("no argument 'size'", "forward", self.x, size=1)
        refused("'x' is given twice", "forward", self.x, x=self.x)
        refused("'numbers' has None where float", "echo", True, [[None]], {}, (1, ""), (self.x, ""), 1)
        self.assert_fails("runtime", "ValueError: because", method, self.ours, "fail", "because")

    def test_it_moves_with_its_handles_and_gradients(self):
        params = named(capi.script_module_params(self.ours))
        method(self.ours, "forward", self.x).sum().backward()
        self.theirs(self.x)
        capi.script_module_to(self.ours, "cpu", torch.float64)
        self.assertEqual({(p.dtype, p.grad.dtype) for p in params.values()}, {(torch.float64, torch.float64)})
        assert_close(named(capi.script_module_buffers(self.ours)), dict(self.theirs.double().named_buffers()))
        assert_close(method(self.ours, "forward", self.x.double()), self.theirs(self.x.double()))
        self.assert_fails(
            "invalid_argument", "load the model to it", capi.script_module_to, self.ours, "meta", torch.float32
        )
        self.assertEqual(params["tied"].dtype, torch.float64)

    def test_a_traced_and_frozen_model_loads_from_memory(self):
        frozen = freeze(trace(samples.network().eval(), self.x))
        ours = capi.script_module_load_bytes(frozen.save_to_buffer(), None)
        capi.script_module_set_training(ours, False)
        self.assertFalse(capi.script_module_training(ours))
        assert_close(method(ours, "forward", self.x), frozen(self.x))
        self.assert_fails("invalid_argument", "is frozen", capi.script_module_set_training, ours, True)
        self.assert_fails("invalid_argument", "is frozen", capi.script_module_to, ours, None, torch.float64)

    def test_another_file_is_named_with_the_cause(self):
        data = self.theirs.save_to_buffer()
        for wrong, cause in [
            (samples.saved({}), "is no TorchScript model"),
            (data[:-50], "is cut short"),
            (b"version https://git-lfs", "is a Git LFS pointer"),
            (
                samples.rezipped(data, lambda name, r: b"(" if name.endswith(".py") else r),
                "cannot be loaded as TorchScript",
            ),
        ]:
            self.assert_fails("io", "weights' " + cause, capi.script_module_load, self.write(wrong), None)


LOAD_EACH = """
import sys, torch_capi
library = torch_capi.load(sys.argv[1])
for path in sys.argv[2:]:
    try:
        library.operator_load_library(path)
    except torch_capi.Error as error:
        print(error.message)
"""


class Operators(FileTestCase):
    def test_a_library_of_custom_ones(self):
        for _ in range(2):
            capi.operator_load_library(CUSTOM_OPS)
        x, bias = torch.randn(3, 2), torch.randn(2)
        ops = torch.ops.capi_test
        schemas = {
            f"capi_test::{name}": str(getattr(ops, name).default._schema) for name in ("bump", "pick", "scale")
        }
        schemas |= {f"capi_test::kind.{name}": str(getattr(ops.kind, name)._schema) for name in ("float", "int")}
        self.assertEqual(named(capi.operator_list("capi_test::")), schemas)
        assert_close(operator("capi_test::scale", x), x * 2)
        assert_close(operator("capi_test::scale.default", x, factor=3), x * 3)
        assert_close(operator("capi_test::pick", x, (2, 0), bias=bias), ([x[2] + bias, x[0] + bias], 2))
        self.assert_fails(
            "invalid_argument", "takes 2 arguments by place", operator, "capi_test::pick", x, [], bias
        )
        self.assertEqual([operator("capi_test::kind", number) for number in (2, 2.0)], ["int", "float"])

    def test_a_library_that_cannot_be_loaded(self):
        whole = Path(CUSTOM_OPS).read_bytes()
        self.assert_fails(
            "io", "weights' cannot be loaded: .*ELF", capi.operator_load_library, self.write(bytes(99))
        )
        self.assert_fails("io", "weights' is cut short", capi.operator_load_library, self.write(whole[:5000]))
        command = [sys.executable, "-c", LOAD_EACH, BUILD, CUSTOM_OPS, *[self.write(whole)] * 2]
        self.assertRegex(
            subprocess.check_output(command, text=True), "(?s)weights' failed to register.*an earlier library"
        )

    def test_atens_own_with_and_without_an_overload(self):
        x = torch.randn(2, 1, 4, 4)
        for name, arguments, keywords in [
            ("add.Tensor", (x, x), {"alpha": 2}),
            ("add", (x, 1.5), {}),
            ("sum", (x, [1, -1]), {"dtype": torch.float64}),
            ("sum", (x,), {}),
            ("max_pool2d", (x, 2), {}),
            ("view", (x, [-1, 2]), {}),
            ("cat", ([x, x],), {"dim": 1}),
            ("index", (x, [None, torch.tensor([0, 0])]), {}),
            ("sort", (x,), {"descending": True}),
            ("ones", ([2],), {"dtype": torch.int16, "device": "cpu"}),
            ("_foreach_add", ([x], [2]), {}),
            ("gelu", (x,), {"approximate": "tanh"}),
            ("equal", (x, x), {}),
        ]:
            packet, _, overload = name.partition(".")
            theirs = getattr(torch.ops.aten, packet)
            expected = (getattr(theirs, overload) if overload else theirs)(*arguments, **keywords)
            assert_close(operator("aten::" + name, *arguments, **keywords), expected, msg=name)
        self.assert_fails("invalid_argument", "no operator has", operator, "aten::absent")
        self.assert_fails(
            "invalid_argument", "(?s)add.Scalar.*add.Tensor.*'other' has a string", operator, "aten::add", x, ""
        )
        self.assert_fails("invalid_argument", "'dtype' has an int", lambda: operator("aten::sum", x, dtype=1000))
        self.assert_fails("index", "out of range", operator, "aten::sort", x, 9)

    def test_the_list_is_the_dispatchers(self):
        self.assertEqual(
            set(capi.operator_list(None)[0]), set(filter(has_schema, torch._C._dispatch_get_all_op_names()))
        )
        expected = sorted(name for name in torch._C._dispatch_get_all_op_names() if name.startswith("aten::add."))
        self.assertEqual(capi.operator_list("aten::add.")[0], expected)
