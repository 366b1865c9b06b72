"""examples/python/torch_capi.py on the build in $CAPI_BUILD, adapted to take and give PyTorch's own tensors."""

import ctypes
import json
import os
import unittest
from pathlib import Path

import torch
import torch_capi

BUILD = Path(os.environ["CAPI_BUILD"])
MANIFEST = json.loads((BUILD / "share/torch_capi/manifest.json").read_text())
FUNCTIONS = {function["name"]: function for function in MANIFEST["functions"]}

# Its results stay handles, so Python has no reference to their tensors.
library = torch_capi.load(BUILD)

new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def tensor_of(handle):
    if library.tensor_layout(handle) == "sparse_coo":  # which Python takes as a gradient, but not by its address
        holder = library.tensor_to_dense(handle)
        library.tensor_set_grad(holder, handle)
        return tensor_of(holder).grad
    unmanaged = library.tensor_to_unmanaged(handle)  # the capsule holds no reference, so this must outlive it
    return torch._C._wrap_tensor_impl(new_capsule(unmanaged, None, None))


def from_torch(value):
    if isinstance(value, torch.Tensor):
        return library.tensor_from_unmanaged(ctypes.c_void_p(value._cdata))
    if isinstance(value, torch.dtype):
        return str(value).removeprefix("torch.")
    return [from_torch(item) for item in value] if isinstance(value, list) else value


def callback(function):
    """A function of PyTorch's tensors, as the library's type tensor_function."""

    def call(handles):
        outputs = function(*map(tensor_of, handles))
        return from_torch(list(outputs) if isinstance(outputs, list | tuple) else [outputs])

    return call


def to_torch(kind, value):
    if value is None:
        return None
    if item := MANIFEST["types"][kind].get("item"):
        return [to_torch(item, each) for each in value]
    if kind == "dtype":
        return getattr(torch, value)
    return tensor_of(value) if kind == "tensor" else value


class Capi:
    def __getattr__(self, name):
        function, kinds = getattr(library, name), [result["type"] for result in FUNCTIONS[name]["results"]]

        def call(*arguments):
            outcome = function(*map(from_torch, arguments))
            if len(kinds) > 1:
                return [to_torch(*pair) for pair in zip(kinds, outcome, strict=True)]
            return to_torch(kinds[0], outcome) if kinds else outcome

        return call


capi = Capi()


class TestCase(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
