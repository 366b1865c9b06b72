"""Comparing loaded tensors with PyTorch's, bit for bit."""

import multiprocessing
import tempfile
from pathlib import Path

import numpy as np
import torch
from binding import TestCase, capi
from torch_capi import Error


def flattened(value, name=None):
    """The tensors and arrays in nested dicts, lists and tuples, by their paths."""
    if isinstance(value, torch.Tensor):
        return {name or "": value}
    if isinstance(value, np.ndarray):
        return {name or "": torch.from_numpy(value.astype(value.dtype.newbyteorder("=")))}
    items = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list | tuple) else []
    )
    return {
        path: tensor
        for key, item in items
        for path, tensor in flattened(item, str(key) if name is None else f"{name}.{key}").items()
    }


def bits(tensor):
    tensor = tensor.detach().as_subclass(torch.Tensor) if tensor.layout == torch.strided else tensor.to_dense()
    tensor = tensor.dequantize() if tensor.is_quantized else tensor.resolve_conj().resolve_neg()
    return tensor.reshape(-1).contiguous().view(torch.uint8)


def load(path, device=None):
    return dict(zip(*capi.weights_load(str(path), device), strict=True))


class FileTestCase(TestCase):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, data, name="weights"):
        (self.folder / name).write_bytes(data)
        return str(self.folder / name)

    def assert_same(self, actual, expected):
        self.assertEqual(sorted(actual), sorted(expected))
        for name, tensor in expected.items():
            for field in ("dtype", "shape", "layout", "device"):
                self.assertEqual(getattr(actual[name], field), getattr(tensor, field), name)
            self.assertTrue(tensor.is_meta or torch.equal(bits(actual[name]), bits(tensor)), name)

    def assert_loads(self, path, expected):
        """Whole, and one tensor at a time."""
        self.assert_same(load(path), expected)
        file = capi.weights_file_open(str(path))
        self.assert_same(
            {name: capi.weights_file_load(file, name, None) for name in capi.weights_file_names(file)}, expected
        )
        for name, tensor in expected.items():
            self.assertEqual(capi.weights_file_describe(file, name), [tensor.dtype, list(tensor.shape)])

    def assert_fails(self, kind, cause, function, *arguments):
        with self.assertRaises(Error) as caught:
            function(*arguments)
        self.assertRegex(caught.exception.message, cause)
        self.assertEqual(caught.exception.kind, kind)
        return caught.exception.message

    def assert_works_after_fork(self, function):
        child = multiprocessing.get_context("fork").Process(target=function)
        child.start()
        self.addCleanup(child.kill)
        child.join(120)
        self.assertEqual(child.exitcode, 0)

    def assert_refused(self, data, cause, kind="io"):
        path = self.write(data)
        self.assertIn(f"'{path}'", self.assert_fails(kind, cause, load, path))
