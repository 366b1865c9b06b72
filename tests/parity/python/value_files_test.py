"""value_save and value_load, beside torch.save and torch.load."""

import argparse
import collections
import os
import random

import numpy as np
import torch
from binding import capi
from compare import FileTestCase
from torch_capi import Error
from values import boxed, unboxed


def random_value(rng, depth):
    leaves = [
        lambda: None,
        lambda: rng.random() < 0.5,
        lambda: rng.randint(-(2**63), 2**63 - 1) >> rng.randrange(64),
        lambda: rng.uniform(-1, 1) * 10.0 ** rng.randint(-300, 300),
        lambda: "".join(rng.choices('a. \n"é猫', k=rng.choice([0, 3, 300]))),
        lambda: torch.randint(9, (rng.randrange(3), 2)).to(rng.choice([torch.int64, torch.float16, torch.bool])),
    ]
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(leaves)()
    items = [random_value(rng, depth - 1) for _ in range(rng.randrange(5))]
    same = rng.choice(leaves)
    keyed = [dict(enumerate(items)), {f"k{i}": item for i, item in enumerate(items)}]
    return rng.choice([items, tuple(items), [same() for _ in items], *keyed])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


class ValueFiles(FileTestCase):
    def setUp(self):
        super().setUp()
        self.path = str(self.folder / "value.pt")

    def loaded(self, value, **settings):
        torch.save(value, self.path, **settings)
        return capi.value_load(self.path, None)

    def test_random_values_cross_in_both_directions(self):
        rng = random.Random(0)
        for _ in range(150):
            value = random_value(rng, 4)
            settings = {"pickle_protocol": rng.randint(2, 5), "_use_new_zipfile_serialization": rng.random() < 0.5}
            self.assertEqual(repr(unboxed(self.loaded(value, **settings))), repr(value))
            capi.value_save(boxed(value), self.path)
            self.assertEqual(repr(torch.load(self.path, weights_only=True)), repr(value))

    def assert_saves(self, tensor):
        """Gives what torch.load and value_load make of it. It is saved twice, between others."""
        capi.value_save(boxed({"a": torch.ones(2), "t": (tensor, tensor), "z": "a"}), self.path)
        both = torch.load(self.path, weights_only=True), unboxed(capi.value_load(self.path, None))
        for found in both:
            self.assertEqual((found["a"].tolist(), found["z"]), ([1, 1], "a"))
            for copy in found["t"]:
                self.assertEqual((copy.dtype, copy.layout, copy.shape), (tensor.dtype, tensor.layout, tensor.shape))
                self.assertEqual(copy.requires_grad, tensor.requires_grad)
        return [copy for found in both for copy in found["t"]]

    def test_every_dtype_is_saved_for_python(self):
        data = torch.arange(96, dtype=torch.uint8).view(3, 32) % 2
        for dtype in {value for value in vars(torch).values() if isinstance(value, torch.dtype)}:
            if "torch.q" not in str(dtype):
                with self.subTest(dtype):
                    for copy in self.assert_saves(data.view(dtype)[1:]):
                        self.assertEqual(copy.view(torch.uint8).tolist(), data[1:].tolist())

    def test_a_newer_dtype_keeps_its_values_its_gradient_flag_and_its_tie(self):
        weight = torch.arange(6.0).view(2, 3).to(torch.float8_e4m3fn).t().requires_grad_()
        copies = self.assert_saves(weight)
        self.assertEqual([copy.tolist() for copy in copies], [weight.tolist()] * 4)
        self.assertEqual(copies[0].data_ptr(), copies[1].data_ptr())

    def test_sparse_and_quantized_tensors_and_odd_views_are_saved_for_python(self):
        matrix = torch.arange(8.0).view(2, 4) % 3
        repeated = torch.sparse_coo_tensor(torch.zeros(1, 1).long().expand(1, 3), torch.ones(3), [2])
        sparse = [matrix.to_sparse(), repeated.requires_grad_(), matrix.to_sparse_csr(), matrix.to_sparse_csc()]
        sparse += [matrix.to_sparse_bsr(2), matrix.to_sparse_bsc(2)]
        in_bytes = torch.arange(11, dtype=torch.uint8)[:8].view(torch.float32)
        for tensor in [*sparse, in_bytes, (matrix * 1j).conj(), (matrix * 1j).conj().imag]:
            for copy in self.assert_saves(tensor):
                self.assertEqual(copy.to_dense().tolist(), tensor.to_dense().tolist())
                self.assertTrue(not tensor.is_sparse or copy.is_coalesced() == tensor.is_coalesced())
        for copy in self.assert_saves(torch.quantize_per_tensor(matrix, 0.5, 1, torch.quint8)):
            self.assertEqual(copy.dequantize().tolist(), matrix.tolist())

    def test_a_damaged_file_loads_or_gets_an_error(self):
        rng = random.Random(1)
        torch.save([random_value(rng, 4) for _ in range(8)], self.path, _use_new_zipfile_serialization=False)
        whole, refusals = (self.folder / "value.pt").read_bytes(), 0
        for _ in range(1500):
            damaged = bytearray(whole)
            damaged[rng.randrange(len(whole))] = rng.randrange(256)
            try:
                capi.value_load(self.write(damaged), None)
            except Error as error:
                self.assertIn(error.kind, ("io", "unsupported"), error.message)
                refusals += 1
        self.assertGreater(refusals, 100)

    def test_what_checkpoints_usually_hold(self):
        weight = torch.nn.Parameter(torch.randn(2, 3))
        others = {"size": weight.shape, "array": np.arange(3), "text": "x" * 100_000, "on": torch.device("cpu")}
        saved = collections.OrderedDict(weight=weight, row=weight.detach()[1], **others)
        found = unboxed(self.loaded(saved))
        self.assertEqual((found["size"], found["text"], found["on"]), ((2, 3), others["text"], "cpu"))
        self.assertEqual(found["array"].tolist(), [0, 1, 2])
        self.assertTrue(found["weight"].requires_grad and not found["row"].requires_grad)
        self.assertEqual(found["row"].data_ptr(), found["weight"][1].data_ptr())

    def test_an_object_is_refused_by_name_and_no_code_runs(self):
        marker = self.folder / "made"
        self.assert_fails("io", "an object of '.*mkdir'", self.loaded, [Trap(str(marker))])
        self.assertFalse(marker.exists())
        self.assert_fails("io", "argparse.Namespace.*weights_load", self.loaded, {"args": argparse.Namespace()})
        self.assert_fails("io", "a tuple as a key", self.loaded, {(1, 2): 3})

    def test_a_cycle_is_refused_and_repeats_are_not_written_out(self):
        cycle = []
        cycle.append(cycle)
        self.assert_fails("io", "contains itself", self.loaded, cycle)
        doubled = [1]
        for _ in range(60):
            doubled = [doubled, doubled]
        self.assertEqual(len(capi.value_to_list(self.loaded(doubled))), 2)

    def test_a_failed_save_leaves_the_old_file(self):
        torch.save(1, self.path)
        generator = capi.value_from_generator(capi.generator_new(None))
        self.assert_fails("invalid_argument", "Generator", capi.value_save, generator, self.path)
        meta = boxed([torch.ones(1, device="meta")])
        self.assert_fails("invalid_argument", "holds no values", capi.value_save, meta, self.path)
        self.assert_fails("invalid_argument", "64 dim", capi.value_save, boxed(torch.ones([1] * 65)), self.path)
        packed = boxed(torch.quantize_per_tensor(torch.ones(4), 1, 0, torch.quint4x2))
        self.assert_fails("invalid_argument", "less than a byte", capi.value_save, packed, self.path)
        views = boxed([floats := torch.ones(1), floats.view(torch.int32)])
        self.assert_fails("invalid_argument", "as different dtypes", capi.value_save, views, self.path)
        outside = boxed(torch.sparse_coo_tensor([[5]], [1.0], [2], check_invariants=False))
        self.assert_fails("invalid_argument", "invalid indices", capi.value_save, outside, self.path)
        torch.save(b"\xff", self.folder / "bytes.pt", pickle_protocol=3)
        not_text = capi.value_load(str(self.folder / "bytes.pt"), None)
        self.assert_fails("invalid_argument", "not UTF-8", capi.value_save, not_text, self.path)
        self.assertEqual(torch.load(self.path), 1)
        self.assert_fails("io", "missing", capi.value_save, boxed(1), str(self.folder / "missing/value.pt"))
