"""Our text of a tensor is Python's."""

import itertools
import math
import random
import warnings

import torch
from binding import TestCase, capi

SHAPES = [(), (0,), (2, 0), (1,), (7,), (40,), (3, 17), (2, 3, 2), (2, 1, 2, 3), (1001,), (6, 200), (7, 8, 30)]


def special():
    matrix = torch.randn(4, 6).relu()
    leaf = torch.randn(2, 3, requires_grad=True)
    changed = leaf * 1
    changed[0] = 0
    yield from [leaf, leaf * 2, leaf.sum(), changed, torch.randn(30, 40).t()[::2], matrix.to_mkldnn()]
    yield from [torch.tensor([math.nan, -math.nan, math.inf, -math.inf, -0.0]), torch.tensor([1e-5, math.inf, 0])]
    yield from [torch.tensor([1e8, 5e7]), torch.tensor([1e300, 1e-300], dtype=torch.float64), torch.zeros(30)]
    yield from [torch.tensor([2**63 - 1, -(2**63)]), torch.tensor([2**64 - 1], dtype=torch.uint64)]
    yield from [torch.randn(3, dtype=torch.complex64).conj(), matrix._neg_view(), torch._efficientzerotensor(3)]
    yield from [torch.empty(2, 3, device="meta"), torch.empty(2, dtype=torch.int64, device="meta")]
    yield from [matrix.to_sparse(), matrix.double().to_sparse(1), (matrix * 0).to_sparse(), leaf.to_sparse()]
    yield from [matrix.to_sparse_csr(), matrix.to_sparse_csc(), matrix.to_sparse_bsr(2), matrix.to_sparse_bsc(2)]
    yield from [matrix.to_sparse().to("meta"), torch.nested.nested_tensor([matrix, matrix[:2]])]
    for scale in (0.1, 2.0, 1e-5):
        yield torch.quantize_per_tensor(matrix, scale, 3, torch.quint8)
    yield torch.quantize_per_channel(matrix, torch.rand(4).double(), torch.arange(4), 0, torch.qint8)
    if hasattr(matrix, "refine_names"):
        yield from [matrix.refine_names("rows", None), matrix[0].refine_names("x")]


class Printing(TestCase):
    def test_each_dtype_shape_and_magnitude(self):
        names = "bool uint8 int16 int64 uint32 float16 bfloat16 float32 float64 float8_e4m3fn complex64 complex128"
        for name, shape, scale in itertools.product(names.split(), SHAPES, [1e-5, 1, 90, 1e9]):
            dtype = getattr(torch, name)
            values = torch.randn(shape, dtype=torch.complex128 if dtype.is_complex else torch.float64) * scale
            tensor = (values > 0 if dtype == torch.bool else values).to(dtype)
            self.assertEqual(capi.tensor_to_string(tensor), repr(tensor))

    def test_special_values_layouts_and_graphs(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for tensor in special():
                self.assertEqual(capi.tensor_to_string(tensor), repr(tensor))

    def test_options_are_those_of_set_printoptions(self):
        choose = random.Random(0)
        self.addCleanup(torch.set_printoptions, profile="default")
        for _ in range(300):
            options = [choose.randrange(9), choose.randrange(60), choose.randint(1, 4), choose.randint(1, 120)]
            scientific = choose.choice([None, True, False])
            tensor = torch.randn(choose.choice(SHAPES), dtype=torch.float64, requires_grad=True)
            tensor = (tensor * 50).round() if choose.random() < 0.3 else tensor
            torch.set_printoptions(*options, sci_mode=scientific)
            self.assertEqual(capi.tensor_format(tensor, *options, scientific), repr(tensor))

    def test_the_default_dtype_is_not_named(self):
        self.addCleanup(capi.dtype_set_default, torch.float32)
        capi.dtype_set_default(torch.float64)
        self.assertEqual(torch.get_default_dtype(), torch.float64)
        for dtype in (torch.float32, torch.float64, torch.complex64, torch.complex128):
            tensor = torch.ones(2, dtype=dtype)
            self.assertEqual(capi.tensor_to_string(tensor), repr(tensor))
