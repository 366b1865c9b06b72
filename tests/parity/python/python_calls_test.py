"""The Python example takes calls as torch does, and picks the same overload, with nothing but the manifest."""

import functools

import torch
from binding import TestCase, from_torch, library, tensor_of
from torch._C._profiler import _ExperimentalConfig
from torch_capi import Handle


def traced(function, args, keywords):
    """The result, and the last overload that was called from outside LibTorch."""
    config = _ExperimentalConfig(capture_overload_names=True)
    with torch.autograd.profiler.profile(use_kineto=True, experimental_config=config) as profile:
        result = function(*args, **keywords)
    last = [event for event in profile.function_events if event.cpu_parent is None][-1]
    return result, (last.name, last.overload_name)


def translated(value):
    return tuple(map(from_torch, value)) if isinstance(value, tuple) else from_torch(value)


def as_tensors(result):
    items = result if isinstance(result, list | tuple) else [result]
    return [tensor_of(item) if isinstance(item, Handle) else item for item in items]


class PythonCalls(TestCase):
    def check(self, name, *args, **keywords):
        ours, theirs = (functools.reduce(getattr, name.split("."), root) for root in (library, torch))
        with self.subTest(name=name, keywords=list(keywords)):
            torch.manual_seed(0)
            expected, expected_overload = traced(theirs, args, keywords)
            expected = [tensor.clone() for tensor in as_tensors(expected)]
            torch.manual_seed(0)
            actual, overload = traced(
                ours, list(map(translated, args)), {key: translated(value) for key, value in keywords.items()}
            )
            self.assertEqual(overload, expected_overload)
            torch.testing.assert_close(as_tensors(actual), expected, rtol=0, atol=0)

    def test_keywords_defaults_and_modules(self):
        x = torch.randn(3, 4)
        self.check("sort", x, descending=True)
        self.check("sort", input=x, stable=True, dim=0)
        self.check("linalg.norm", x, dim=1)
        self.check("linalg.norm", x, "fro")
        self.check("linalg.vector_norm", x, 1, keepdim=True)
        self.check("fft.rfft", x, norm="ortho")
        self.check("special.xlogy", 2, x.abs())
        self.check("nn.functional.gelu", x, approximate="tanh")
        self.check("nn.functional.mse_loss", x, -x, reduction="sum")
        self.check("nn.functional.cross_entropy", x, torch.tensor([0, 3, 1]), label_smoothing=0.1)
        self.check("nn.functional.nll_loss", x[None], torch.tensor([[0, 2, 1, 1]]))
        self.check("nn.functional.adaptive_max_pool2d_with_indices", x[None], 2)
        self.check("max_pool2d", x[None], 2)
        self.check("conv2d", x[None, None], torch.ones(1, 1, 2, 2), stride=2)
        self.check("conv2d", x[None, None], torch.ones(1, 1, 3, 3), padding="same")

    def test_the_types_of_the_arguments_choose_the_overload(self):
        x, one = torch.rand(3, 4), torch.tensor(0.5)
        for name in ("add", "sub", "mul", "div", "multiply", "floor_divide", "pow", "remainder"):
            for pair in ((x, x), (x, 2), (2.5, x), (x, one)):
                self.check(name, *pair)
        self.check("div", x.long(), 2, rounding_mode="floor")
        for name in ("sum", "mean", "max", "std", "median", "squeeze", "any"):
            self.check(name, x)
            self.check(name, x, 1)
        self.check("sum", x, (0, 1), dtype=torch.float64)
        self.check("max", x, one)
        self.check("std", x, False)
        self.check("std", x, dim=0, correction=2)
        self.check("clamp", x, min=0.2)
        self.check("clamp", x, max=one)
        self.check("where", x > 0.5, x, 0)
        self.check("split", x, 2)
        self.check("tensor_split", x, 2)
        self.check("tensor_split", x, [1])
        self.check("repeat_interleave", x, 2)

    def test_factories_methods_and_out(self):
        x = torch.randn(3, 4)
        self.check("zeros", 2, 3, dtype=torch.int8)
        self.check("arange", 5)
        self.check("arange", 1, 2, 0.25, device="cpu")
        self.check("randint", 3, 9, (4,))
        self.check("full_like", x, 7, dtype=torch.float64)
        self.check("Tensor.view", x, 2, 6)
        self.check("Tensor.view", x, torch.int32)
        self.check("Tensor.permute", x, (1, 0))
        self.check("add", x, x, alpha=2, out=torch.empty(0))
        self.check("topk", x, 2, out=(torch.empty(0), torch.empty(0, dtype=torch.long)))
        self.assertTrue(library.tensor_requires_grad(library.ones(2, requires_grad=True)))
        both = library.ones(2, options={"dtype": "float64"}, requires_grad=True)
        self.assertEqual((tensor_of(both).dtype, library.tensor_requires_grad(both)), (torch.float64, True))

    def test_none_stands_for_a_list_whose_default_is_empty(self):
        x = torch.randn(1, 4, 4)
        pooled = library.max_pool2d(from_torch(x), 2, stride=None)
        self.assertTrue(torch.equal(tensor_of(pooled), torch.nn.functional.max_pool2d(x, 2, stride=None)))

    def test_results_have_names_and_torch_has_what_the_binding_hides(self):
        x = torch.tensor([2, 1, 2])
        self.assertEqual(tensor_of(library.sort(from_torch(x)).indices).tolist(), x.sort().indices.tolist())
        self.assertEqual(tensor_of(library.torch.mode(from_torch(x)).values), x.mode().values)

    def test_a_hand_written_function_has_keywords_and_defaults(self):
        optimizer = library.optimizer_new_adam([library.ones(1, requires_grad=True)], eps=0.5)
        expected = torch.optim.Adam([torch.ones(1)], eps=0.5).defaults
        self.assertEqual(library.optimizer_lr(optimizer), expected["lr"])
        self.assertEqual(library.optimizer_option(optimizer, 0, name="beta2"), expected["betas"][1])
        self.assertEqual(library.optimizer_option(optimizer, 0, "eps"), 0.5)

    def test_a_call_that_fits_nothing_says_why(self):
        x = library.ones(2)
        for cause, function, args, keywords in [
            ("sort_tlb got the unknown argument 'reverse'", library.sort, [x], {"reverse": True}),
            ("sort_tlb got a second argument 'dim'", library.sort, [x, 0], {"dim": 0}),
            ("add_tts takes 2 positional arguments, but got 3", library.add, [x, x, 2], {}),
            ("lacks the argument 'other'", library.add, [x], {}),
            ("refuses 'reduction'", library.nn.functional.mse_loss, [x, x], {"reduction": "average"}),
            ("takes 2 tensors as out", library.sort, [x], {"out": x}),
            ("optimizer_new_adam lacks the argument 'params'", library.optimizer_new_adam, [], {}),
        ]:
            self.assertRaisesRegex(TypeError, cause, function, *args, **keywords)
        for name in ("linalg.nrom", "threshold_backward"):
            self.assertRaisesRegex(AttributeError, name, functools.reduce, getattr, name.split("."), library)
