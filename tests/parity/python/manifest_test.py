"""What the manifest says about Python, against the installed torch and the generator that made its functions."""

import functools
import inspect
import json
import os
import unittest
from collections import defaultdict
from pathlib import Path

import torch
import torch.nn.functional as F
import torchgen
from torchgen.gen import parse_native_yaml
from torchgen.packaged.autograd import gen_python_functions as torchs_generator

MANIFEST = json.loads(Path(os.environ["CAPI_BUILD"], "share/torch_capi/manifest.json").read_bytes())
FUNCTIONS = {function["name"]: function for function in MANIFEST["functions"]}
OPERATORS = [f for f in MANIFEST["functions"] if f["kind"] == "operator" and f["available"] and not f["omitted"]]
PACKAGED = Path(torchgen.__file__).parent / "packaged"


@functools.cache
def native_functions():
    folder = PACKAGED / "ATen/native"
    return parse_native_yaml(str(folder / "native_functions.yaml"), str(folder / "tags.yaml")).native_functions


def target_of(function):
    return f"{function['operator']}.{function['overload']}".removeprefix("aten::").removesuffix(".")


def in_python(name):
    return functools.reduce(lambda holder, part: getattr(holder, part, None), name.split(".")[1:], torch)


def defaults_of(name):
    return {param["name"]: param["default"] for param in FUNCTIONS[name]["params"] if "default" in param}


def pythons_defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        parameter.name: parameter.default for parameter in parameters if parameter.default is not parameter.empty
    }


class Names(unittest.TestCase):
    def test_a_name_is_public_if_python_has_it(self):
        wrong = set()
        for function in OPERATORS:
            name = function["python"]["name"]
            last, found = name.split(".")[-1], in_python(name)
            exists = found is not None and not inspect.ismodule(found)
            if function["python"]["public"] != (exists and (last.endswith("__") or not last.startswith("_"))):
                wrong.add(function["operator"])
        # F.nll_loss is nll_loss_nd, and F.max_unpool2d takes a kernel's size where the operator takes the output's.
        self.assertEqual(wrong, {"aten::nll_loss", "aten::max_unpool2d", "aten::max_unpool3d"})

    def test_a_builtin_of_that_name_is_that_operator(self):
        checked = 0
        for function in OPERATORS:
            if inspect.isbuiltin(found := in_python(function["python"]["name"])) and function["python"]["public"]:
                self.assertEqual("aten::" + found.__name__, function["operator"])
                checked += 1
        self.assertGreater(checked, 1500)

    def test_the_ranks_are_the_order_of_pythons_argument_parser(self):
        bound = list(filter(torchs_generator.should_generate_py_binding, native_functions()))
        ranks = {(target_of(f), f["method"]): f["python"]["rank"] for f in OPERATORS}
        wrong, overloaded = [], 0
        for method, variant in ((True, "method"), (False, "function")):
            by_name = defaultdict(list)
            for pair in torchs_generator.load_signatures(
                bound, str(PACKAGED / "autograd/deprecated.yaml"), method=method
            ):
                if variant in [each.name for each in pair.function.variants]:
                    by_name[pair.function.python_module, pair.function.func.name.name].append(pair)
            for pairs in by_name.values():
                groups = [g for g in torchs_generator.group_overloads(pairs) if not g.signature.deprecated]
                ours = [ranks[str(group.base.func.name), method] for group in groups]
                outs = [ranks[str((group.outplace or group.base).func.name), method] for group in groups]
                overloaded += len(groups) > 1
                if ours != sorted(set(ours)) or outs != ours:
                    wrong.append(([str(group.base.func.name) for group in groups], ours, outs))
        self.assertEqual(wrong, [])
        self.assertGreater(overloaded, 300)


class Parameters(unittest.TestCase):
    def test_keyword_only_and_out_are_as_in_the_schema(self):
        for function in OPERATORS:
            arguments = torch._C.parse_schema(function["schema"]).arguments
            theirs = {argument.name: (argument.kwarg_only, argument.is_out) for argument in arguments}
            for param in function["params"]:
                # A published name stays when LibTorch renames the argument.
                if (name := "layout" if param["type"] == "options" else param["name"]) in theirs:
                    ours = (param.get("keyword_only", False), param.get("out", False))
                    self.assertEqual(ours, theirs[name], (function["name"], name))

    def test_numbers_are_accepted_where_python_accepts_them(self):
        for function in OPERATORS:
            allowed = torch._C._should_allow_numbers_as_tensors(function["operator"].removeprefix("aten::"))
            for param in function["params"]:
                is_plain_tensor = param["type"] == "tensor" and not param["optional"] and not param["mutable"]
                self.assertEqual(param.get("accepts_number", False), allowed and is_plain_tensor, function["name"])

    def test_each_member_of_an_integers_enum_does_what_python_does_for_its_name(self):
        image, grid = torch.randn(1, 1, 4, 4), torch.randn(1, 3, 3, 2)
        table, bag, starts = torch.randn(5, 3), torch.tensor([1, 2, 4]), torch.tensor([0])
        points = 1000 + torch.randn(30, 3)  # far from the origin, the two ways to a distance round differently
        cases = {
            "reduction": (
                lambda name: F.mse_loss(image, -image, reduction=name),
                lambda number: torch.ops.aten.mse_loss(image, -image, number),
            ),
            "grid_interpolation": (
                lambda name: F.grid_sample(image, grid, mode=name, align_corners=True),
                lambda number: torch.grid_sampler(image, grid, number, 0, True),
            ),
            "grid_padding": (
                lambda name: F.grid_sample(image, grid, padding_mode=name, align_corners=True),
                lambda number: torch.grid_sampler(image, grid, 0, number, True),
            ),
            "embedding_bag_mode": (
                lambda name: F.embedding_bag(bag, table, starts, mode=name),
                lambda number: torch.embedding_bag(table, bag, starts, False, number)[0],
            ),
            "cdist_mode": (
                lambda name: torch.cat([torch.cdist(x, x, compute_mode=name)[0] for x in (points, points[:5])]),
                lambda number: torch.cat([torch.ops.aten.cdist(x, x, 2, number)[0] for x in (points, points[:5])]),
            ),
        }
        self.assertEqual({p["enum"] for f in OPERATORS for p in f["params"] if "enum" in p}, set(cases))
        for enum, (by_name, by_number) in cases.items():
            for name, number in MANIFEST["enums"][enum].items():
                self.assertTrue(torch.equal(by_name(name), by_number(number)), (enum, name))

    def test_a_reduction_stays_an_integer(self):
        param = FUNCTIONS["mse_loss_ttl"]["params"][2]
        self.assertEqual((param["type"], param["enum"], param["default"]), ("int", "reduction", 1))


class Defaults(unittest.TestCase):
    def test_those_of_hand_written_functions_are_pythons(self):
        for name, counterpart in {
            "optimizer_new_sgd": torch.optim.SGD,
            "optimizer_new_adam": torch.optim.Adam,
            "optimizer_new_adamw": torch.optim.AdamW,
            "optimizer_new_rmsprop": torch.optim.RMSprop,
            "optimizer_new_adagrad": torch.optim.Adagrad,
            "optimizer_new_lbfgs": torch.optim.LBFGS,
            "grad_scaler_new": torch.amp.GradScaler,
            "grad_clip_norm": torch.nn.utils.clip_grad_norm_,
            "optimizer_zero_grad": torch.optim.Optimizer.zero_grad,
            "tensor_backward": torch.Tensor.backward,
        }.items():
            theirs = pythons_defaults(counterpart)
            theirs |= dict(zip(("beta1", "beta2"), theirs.get("betas", ()), strict=False))
            theirs["strong_wolfe"] = theirs.get("line_search_fn") == "strong_wolfe"
            names = [param["name"] for param in FUNCTIONS[name]["params"]]
            expected = {key: theirs[key] for key in names if key in theirs}
            self.assertEqual(defaults_of(name), expected, name)

    def test_those_of_printing_are_pythons(self):
        options = torch._tensor_str.PRINT_OPTS
        self.assertEqual(
            list(defaults_of("tensor_format").values()),
            [options.precision, options.threshold, options.edgeitems, options.linewidth, options.sci_mode],
        )
