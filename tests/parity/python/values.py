"""Python's values as the library's, and back."""

import torch
from binding import capi

MAKERS = {bool: "bool", int: "int", float: "double", str: "string", torch.Tensor: "tensor", torch.dtype: "dtype"}


def boxed(value):
    if value is None:
        return capi.value_none()
    if isinstance(value, dict):
        return capi.value_from_dict([boxed(key) for key in value], [boxed(item) for item in value.values()])
    if isinstance(value, list | tuple):
        return (capi.value_from_list if isinstance(value, list) else capi.value_from_tuple)(
            [boxed(v) for v in value]
        )
    return getattr(capi, "value_from_" + MAKERS[type(value)])(value)


def unboxed(value):
    kind = capi.value_kind(value)
    if kind == "dict":
        return {unboxed(key): unboxed(item) for key, item in zip(*capi.value_to_dict(value), strict=True)}
    if kind in ("list", "tuple"):
        return (list if kind == "list" else tuple)(unboxed(item) for item in capi.value_to_list(value))
    return None if kind == "none" else getattr(capi, "value_to_" + kind)(value)


def method(module, name, *arguments, **keywords):
    values = [boxed(a) for a in [*arguments, *keywords.values()]]
    return unboxed(capi.script_module_call(module, name, values, list(keywords)))


def named(pair):
    return dict(zip(*pair, strict=True))
