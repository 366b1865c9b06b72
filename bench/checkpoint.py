"""Prints the peak memory and the time of a training step of 24 residual blocks, with and without checkpoints.

Each way runs the same PyTorch modules in one process, and takes turns with the others.
"""

import argparse
import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch
import torch_capi
from torch import nn
from torch.utils.checkpoint import checkpoint

Run = Callable[[nn.Module, torch.Tensor], torch.Tensor]
capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCapsule_New", ctypes.pythonapi))


def checkpoint_by(library: torch_capi.Library) -> Run:
    def handle_of(tensor: torch.Tensor) -> object:
        return library.tensor_from_unmanaged(ctypes.c_void_p(tensor._cdata))

    def tensor_of(handle: object) -> torch.Tensor:
        unmanaged = library.tensor_to_unmanaged(handle)
        return torch._C._wrap_tensor_impl(capsule(unmanaged, None, None))

    def run(block: nn.Module, x: torch.Tensor) -> torch.Tensor:
        outputs = library.autograd_checkpoint(lambda xs: [handle_of(block(tensor_of(xs[0])))], [handle_of(x)], True)
        return tensor_of(outputs[0])

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    library = torch_capi.load(parser.parse_args().build)
    library.memory_set_budget(None, None)
    blocks = [
        nn.Sequential(nn.LayerNorm(256), nn.Linear(256, 1024), nn.GELU(), nn.Dropout(), nn.Linear(1024, 256))
        for _ in range(24)
    ]
    ways: dict[str, Run] = {
        "No checkpoints": lambda block, x: block(x),
        "`autograd_checkpoint`": checkpoint_by(library),
        "`torch.utils.checkpoint`": lambda block, x: checkpoint(block, x, use_reentrant=False),
    }

    def step(run: Run) -> tuple[int, float]:
        library.memory_reset_peak(None)
        before, start, x = library.memory_live_bytes(None), time.perf_counter(), torch.randn(2048, 256)
        for block in blocks:
            x = x + run(block, x)
        x.square().mean().backward()
        return library.memory_peak_bytes(None) - before, time.perf_counter() - start

    rounds = [[step(run) for run in ways.values()] for _ in range(4)][1:]  # the first creates the gradients
    print("| Way | Peak memory | Time |\n|---|---|---|")
    for i, name in enumerate(ways):
        memory, seconds = (statistics.median(each[i][j] / each[0][j] for each in rounds) for j in (0, 1))
        print(f"| {name} | {memory:.2f} ({rounds[0][i][0] / 1e6:.0f} MB) | {seconds:.2f} |")


if __name__ == "__main__":
    main()
