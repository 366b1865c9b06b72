"""The managed layer of the build in $CAPI_BUILD, as functions that take and give Python's own tensors."""

import ctypes
import json
import os
import unittest
from pathlib import Path

import torch

BUILD = Path(os.environ["CAPI_BUILD"])
MANIFEST = json.loads((BUILD / "share/torch_capi/manifest.json").read_text())
FUNCTIONS = {function["name"]: function for function in MANIFEST["functions"]}
LIBRARY = ctypes.CDLL(str(BUILD / "lib/libtorch_capi.so"))
LIBRARY.capi_error_message.restype = ctypes.c_char_p
LIBRARY.capi_m_live_handles.restype = ctypes.c_int64

NUMBERS = {"int": ctypes.c_int64, "double": ctypes.c_double, "bool": ctypes.c_bool}
FIELDS = {"int32_t": ctypes.c_int32, "int64_t": ctypes.c_int64, "double": ctypes.c_double}

new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def structure(name):
    fields = [(field["name"], FIELDS[field["type"]]) for field in MANIFEST["structs"][name]["fields"]]
    return type(name, (ctypes.Structure,), {"_fields_": fields})


Index = structure("capi_index")
Scalar = structure("capi_scalar")
Device = structure("capi_device")


def member(enum, number):
    return next(name for name, value in MANIFEST["enums"][enum].items() if value == number)


class Error(Exception):
    def __init__(self, error):
        super().__init__(LIBRARY.capi_error_message(error).decode())
        self.kind = member("error_kind", LIBRARY.capi_error_kind(error))
        LIBRARY.capi_error_release(error)


class Handle:
    def __init__(self, address):
        self._as_parameter_ = ctypes.c_void_p(address)

    def __del__(self):
        LIBRARY.capi_m_release(self)


def invoke(symbol, *words):
    function = getattr(LIBRARY, symbol)
    function.restype = ctypes.c_void_p
    if error := function(*words):
        raise Error(ctypes.c_void_p(error))


def handle_of(tensor):
    out = ctypes.c_void_p()
    invoke("capi_m_tensor_from_unmanaged", ctypes.c_void_p(tensor._cdata), ctypes.byref(out))
    return Handle(out.value)


def tensor_of(handle):
    out = ctypes.c_void_p()
    layout = ctypes.c_int32()
    invoke("capi_m_tensor_layout", handle, ctypes.byref(layout))
    if member("layout", layout.value) == "sparse_coo":  # which Python takes as a gradient, but not by its address
        holder = call("tensor_to_dense", handle)
        call("tensor_set_grad", holder, handle)
        return holder.grad
    invoke("capi_m_tensor_to_unmanaged", handle, ctypes.byref(out))
    tensor = torch._C._wrap_tensor_impl(new_capsule(out, None, None))
    LIBRARY.capi_u_release(out)
    return tensor


def word(kind, value, keep):
    if kind in MANIFEST["enums"]:
        return ctypes.c_int32(0 if value is None else MANIFEST["enums"][kind][str(value).removeprefix("torch.")])
    if value is None:
        return None
    if isinstance(value, torch.Tensor):
        keep.append(handle_of(value))
        return keep[-1]._as_parameter_
    if kind == "string":
        return ctypes.c_char_p(value.encode())
    if kind == "scalar":
        return ctypes.byref(Scalar(MANIFEST["enums"]["scalar_kind"]["double"], 0, value, 0))
    if kind == "device":
        return ctypes.byref(Device(MANIFEST["enums"]["device_type"][value], -1))
    if kind == "dlpack":
        return ctypes.c_void_p(value)
    return NUMBERS[kind](value) if kind in NUMBERS else getattr(value, "_as_parameter_", value)


def words(param, value, keep):
    kind = param["type"]
    if item := MANIFEST["types"][kind].get("item"):
        items = [word(item, each, keep) for each in value]
        array = ({"string": ctypes.c_char_p, "index": Index} | NUMBERS).get(item, ctypes.c_void_p) * len(items)
        return [array(*items), ctypes.c_int64(len(items))]
    if kind == "bytes":
        return [value, ctypes.c_int64(len(value))]
    one = word(kind, value, keep)
    return [ctypes.byref(one) if param["optional"] and kind in NUMBERS and one is not None else one]


def taken(kind, value):
    if value is None or kind in NUMBERS or kind == "dlpack":
        return value
    if kind in MANIFEST["enums"]:
        return getattr(torch, member(kind, value)) if kind == "dtype" else member(kind, value)
    if kind == "string":
        return ctypes.string_at(value).decode()
    return tensor_of(Handle(value)) if kind == "tensor" else Handle(value)


def result(kind, out, count):
    if item := MANIFEST["types"][kind].get("item"):
        items = ctypes.cast(out, ctypes.POINTER(NUMBERS.get(item, ctypes.c_void_p)))
        value = [taken(item, items[i]) for i in range(count.value)]
    else:
        value = taken(kind, out.value)
    if item or kind == "string":
        LIBRARY.capi_free(out)
    return value


def call(name, *arguments):
    function = FUNCTIONS[name]
    keep = []
    given = [each for pair in zip(function["params"], arguments, strict=True) for each in words(*pair, keep)]
    outs = [(r["type"], NUMBERS.get(r["type"], ctypes.c_void_p)(), ctypes.c_int64()) for r in function["results"]]
    for kind, out, count in outs:
        given += [ctypes.byref(out), ctypes.byref(count)] if kind.endswith("_list") else [ctypes.byref(out)]
    invoke(function["symbols"]["managed"], *given)
    results = [result(*out) for out in outs]
    return results[0] if len(results) == 1 else results


class Capi:
    def __getattr__(self, name):
        return lambda *arguments: call(name, *arguments)


capi = Capi()


class TestCase(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
