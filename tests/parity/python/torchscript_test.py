"""Building, changing and inspecting TorchScript modules, beside PyTorch."""

import enum
import re
import subprocess
import sys
import typing

import samples
import torch
from binding import BUILD, capi, from_torch, library, to_torch
from compare import FileTestCase
from torch import nn
from torch.testing import assert_close
from values import boxed, method, named, unboxed


class Box:
    def __init__(self, corners: torch.Tensor, score: float):
        self.corners = corners
        self.score = score


class Pair(typing.NamedTuple):
    first: int
    second: str


class Kind(enum.Enum):
    CAT = 7


class Detector(nn.Module):
    limit: typing.Final[int]

    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
        self.layers[1].weight = self.layers[0].weight
        self.threshold, self.limit = 0.5, 3

    def forward(self, x):
        if x.sum() > self.threshold:
            x = self.layers(x)
        return x

    @torch.jit.export
    def detect(self, x):
        return Box(x, self.threshold), Pair(1, "b"), Kind.CAT, torch.jit._fork(torch.neg, x)


def traced(function):
    return lambda inputs: from_torch(function(*to_torch("tensor_list", inputs)))


class Modules(FileTestCase):
    def setUp(self):
        super().setUp()
        self.path, self.x = str(self.folder / "model.pt"), torch.ones(3, 2)
        self.theirs = samples.script(Detector())
        self.theirs.save(self.path, _extra_files={"config.json": '{"é": 1}', "deep/raw": b"\0\xff"})
        self.ours = capi.script_module_load(self.path, None)

    def in_python(self, module, files=None):
        capi.script_module_save(module, self.path)
        return torch._C.import_ir_module(
            torch._C.CompilationUnit(), self.path, None, {} if files is None else files, False
        )

    def test_a_tensor_beyond_its_storage_is_not_saved(self):
        module, tensor = capi.script_module_new("Holder"), torch.ones(4)
        capi.script_module_register_attribute(module, "tensors", boxed([tensor]))
        capi.script_module_register_module(self.ours, "holder", module)
        self.assertEqual(self.in_python(self.ours).holder.tensors[0].tolist(), [1] * 4)
        unboxed(capi.script_module_attribute(self.ours, "holder.tensors"))[0].untyped_storage().resize_(0)
        self.assert_fails("invalid_argument", "beyond its storage", capi.script_module_save, self.ours, self.path)

    def test_views_with_different_dtypes_are_not_saved(self):
        capi.script_module_register_buffer(module := capi.script_module_new("Holder"), "floats", self.x)
        capi.script_module_register_buffer(module, "bits", self.x.view(torch.int32))
        self.assert_fails("invalid_argument", "as different dtypes", capi.script_module_save, module, self.path)

    def test_a_module_built_here_runs_in_python(self):
        child, parent, weight = capi.script_module_new("Child"), capi.script_module_new("Parent"), torch.randn(2)
        capi.script_module_register_param(child, "weight", weight)
        capi.script_module_trace(child, "forward", traced(lambda x: [x * weight]), [self.x])
        capi.script_module_register_module(parent, "child", child)
        capi.script_module_register_buffer(parent, "shift", torch.tensor(2.0))
        capi.script_module_register_attribute(parent, "sizes", boxed([3, 4]))
        capi.script_module_define(
            parent, "def forward(self, x):\n  return self.child.forward(x) + self.shift * self.sizes[1]\n"
        )
        capi.script_module_set_params(parent, ["child.weight"], [-weight])
        x = torch.randn(5, 2)
        assert_close(method(parent, "forward", x), 8 - x * weight)
        assert_close(self.in_python(parent).forward(x), 8 - x * weight)

    def test_a_trace_keeps_data_from_the_host_and_returns_a_tuple(self):
        def function(inputs):
            data = library.tensor_from_data(bytes([1, 2]), [2], {"dtype": "uint8"})
            return [library.add_tt(inputs[0], data), library.neg_t(inputs[0])]

        capi.script_module_trace(self.ours, "both", function, [self.x])
        assert_close(method(self.ours, "both", 2 * self.x), (2 * self.x + torch.tensor([1, 2]), -2 * self.x))

    def test_what_fails_adds_nothing(self):
        source = "def good(self):\n  return 1\ndef other(self):\n  return {}\n"
        self.assert_fails(
            "runtime", "undefined value nothing", capi.script_module_define, self.ours, source.format("nothing")
        )
        self.assertRaises(
            ZeroDivisionError, capi.script_module_trace, self.ours, "other", lambda _: 1 / 0, [self.x]
        )
        self.assertEqual(sorted(capi.script_module_methods(self.ours)[0]), ["detect", "forward"])
        capi.script_module_define(self.ours, source.format(2))
        self.assertEqual(self.in_python(self.ours)._get_method("other")(), 2)

    def test_members_that_would_break_a_module_are_refused(self):
        modules, one = named(capi.script_module_modules(self.ours)), torch.ones(1)
        for cause, function, *arguments in [
            ("shares its class", capi.script_module_register_param, modules["layers.0"], "more", one),
            (
                "contains the module itself",
                capi.script_module_register_module,
                modules["layers"],
                "loop",
                self.ours,
            ),
            ("for something else", capi.script_module_register_param, self.ours, "threshold", one),
            ("only letters", capi.script_module_register_buffer, self.ours, "a.b", one),
            ("cannot have", capi.script_module_register_attribute, self.ours, "mixed", boxed([1, "a"])),
            ("not an identifier", capi.script_module_new, "My Module"),
            ("is a constant", capi.script_module_set_attribute, self.ours, "limit", boxed(1)),
            ("a string where float", capi.script_module_set_attribute, self.ours, "threshold", boxed("a")),
            ("no submodule 'x'", capi.script_module_attribute, self.ours, "x.y"),
            (
                "not a parameter",
                capi.script_module_set_params,
                self.ours,
                ["layers.0.bias", "threshold"],
                [one, one],
            ),
            ("relative path", capi.script_module_set_extra_file, self.ours, "../data.pkl", b""),
        ]:
            self.assert_fails("invalid_argument", cause, function, *arguments)
        assert_close(method(self.ours, "forward", self.x), self.theirs(self.x))

    def test_members_are_listed_read_and_changed(self):
        self.assertEqual(
            capi.script_module_modules(self.ours)[0], [name for name, _ in self.theirs.named_modules()]
        )
        self.assertEqual(capi.script_module_children(self.ours)[0], ["layers"])
        attributes = named(capi.script_module_attributes(self.ours))
        assert_close(unboxed(attributes["layers.1.bias"]), self.theirs.state_dict()["layers.1.bias"])
        self.assertEqual(unboxed(capi.script_module_attribute(self.ours, "limit")), 3)
        capi.script_module_set_attribute(self.ours, "threshold", boxed(100))
        assert_close(method(self.ours, "forward", self.x), self.x)
        self.assertIn("threshold = 100.", capi.script_module_format(self.ours, False, True, False))

    def test_a_clone_is_independent_and_trainable_and_keeps_ties(self):
        clone = capi.script_module_clone(self.ours)
        params = named(capi.script_module_params(clone))
        self.assertEqual([*params], [name for name, _ in self.theirs.named_parameters()])
        self.assertTrue(all(param.is_leaf and param.requires_grad for param in params.values()))
        params["layers.1.bias"].detach().fill_(4)
        capi.script_module_set_params(clone, ["layers.1.weight"], [torch.zeros(2, 2)])
        capi.script_module_register_param(clone, "more", self.x)
        self.assertEqual(len(capi.script_module_params(clone)[0]), 4)
        assert_close(method(clone, "forward", self.x), 4 * self.x)
        assert_close(method(self.ours, "forward", self.x), self.theirs(self.x))

    def test_extra_files_are_read_and_saved(self):
        self.assertEqual(capi.script_module_extra_text(self.ours, "config.json"), '{"é": 1}')
        self.assertEqual(named(capi.script_module_extra_files(self.ours))["deep/raw"].tolist(), [0, 255])
        self.assert_fails("invalid_argument", "not UTF-8", capi.script_module_extra_text, self.ours, "deep/raw")
        capi.script_module_set_extra_file(self.ours, "new", b"a\0")
        files = {"new": "", "deep/raw": ""}
        self.in_python(self.ours, files=files)
        self.assertEqual(files, {"new": b"a\0", "deep/raw": b"\0\xff"})

    def test_objects_that_a_model_returns_can_be_read(self):
        box, pair, kind, future = capi.value_to_list(
            capi.script_module_call(self.ours, "detect", [boxed(self.x)], [])
        )
        fields = [
            {name: unboxed(field) for name, field in named(capi.value_fields(v)).items()} for v in (box, pair, kind)
        ]
        assert_close(fields[0], {"corners": self.x, "score": 0.5})
        self.assertEqual(fields[1:], [{"first": 1, "second": "b"}, {"name": "CAT", "value": 7}])
        self.assertEqual(
            [capi.value_other_kind(value) for value in (box, kind, future)], ["object", "enum", "future"]
        )
        self.assertRegex(capi.value_type_name(box), r"^__torch__\..*Box$")
        self.assert_fails("type", "a class object", capi.value_fields, boxed((1, 2)))

    def test_a_graph_is_walked_as_in_python(self):
        graph = capi.script_module_graph(self.ours, "forward")

        def ours(block):
            inputs, outputs, nodes = capi.script_graph_block(graph, block)
            described = [capi.script_graph_node(graph, node) for node in nodes]
            inside = [
                (kind, types(used), types(made), [*map(ours, blocks)]) for kind, used, made, blocks in described
            ]
            return types(inputs), types(outputs), inside

        def types(values):
            return [
                (capi.script_graph_value(graph, v)[1] if isinstance(v, int) else v.type().str()) for v in values
            ]

        def theirs(block):
            inside = [
                (n.kind(), types(n.inputs()), types(n.outputs()), [*map(theirs, n.blocks())]) for n in block.nodes()
            ]
            return types(block.inputs()), types(block.outputs()), inside

        self.assertEqual(ours(0), theirs(self.in_python(self.ours)._get_method("forward").graph))
        self.assertIn("prim::If", capi.script_graph_to_string(graph))
        self.assert_fails("invalid_argument", "'node' is 99", capi.script_graph_node, graph, 99)
        added = capi.script_graph_trace(traced(lambda x: [x.relu()]), [self.x])
        self.assertIn("relu", capi.script_graph_to_onnx_string(added))

    def test_with_the_optimizer_off_no_graph_is_profiled(self):
        self.addCleanup(capi.script_optimizer_set_enabled, True)
        for enabled in (False, True):
            capi.script_optimizer_set_enabled(enabled)
            self.assertEqual(capi.script_optimizer_enabled(), enabled)
            method(capi.script_module_clone(self.ours), "forward", self.x)
            self.assertEqual("prim::profile" in str(torch._C._last_executed_optimized_graph()), enabled)


class WithoutTorchScript(FileTestCase):
    def test_the_library_links_without_it_and_says_so(self):
        code = """if True:
            import sys, torch_capi
            library = torch_capi.Library(*sys.argv[1:])
            try:
                library.script_module_new("M")
            except torch_capi.Error as error:
                print(error.kind, error.message, library.tensor_numel(library.ones_l([3])))"""
        path = BUILD / "tests/libwithout_torchscript.so"
        said = subprocess.check_output(
            [sys.executable, "-c", code, path, BUILD / "share/torch_capi/manifest.json"], text=True
        )
        self.assertRegex(said, "^unsupported .*built without torchscript 3\n$")
        needed = subprocess.check_output(["nm", "--dynamic", "--undefined-only", "--demangle", path], text=True)
        self.assertEqual({*re.findall(r"torch::jit::(\w+)", needed)} - {"Pickler", "getWriteableTensorData"}, set())
