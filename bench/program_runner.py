"""What the benchmarks of programs share, on the CPU and on a GPU."""

import ctypes
import sys
from pathlib import Path

import torch
import torch_capi
from torch import nn

Inputs = tuple[torch.Tensor, ...]


def tanh_layers(count: int) -> nn.Module:
    return nn.Sequential(*[part for _ in range(count) for part in (nn.Linear(64, 64), nn.Tanh())])


class Runner:
    """Calls program_run with little more than ctypes' own cost, and frees its result."""

    def __init__(self, library: torch_capi.Library, build: Path, program: object, inputs: Inputs) -> None:
        self.c = ctypes.CDLL(str(build / "lib/libtorch_capi.so"))
        self.c.capi_u_program_run.restype = ctypes.c_void_p
        self.outputs, count = ctypes.POINTER(ctypes.c_void_p)(), ctypes.c_int64()
        array = (ctypes.c_void_p * len(inputs))(*[x._cdata for x in inputs])
        self.one = ctypes.c_int64(1)
        self.arguments = [library.program_to_unmanaged(program), array, ctypes.c_int64(len(inputs))]
        self.arguments += [ctypes.byref(self.outputs), ctypes.byref(count)]

    def __call__(self) -> None:
        if self.c.capi_u_program_run(*self.arguments):
            sys.exit("program_run failed")
        self.c.capi_u_release_array(self.outputs, self.one)
        self.c.capi_free(self.outputs)
