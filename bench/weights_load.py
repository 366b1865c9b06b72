"""Times weights_load beside Python's safetensors and torch.load, and takes its peak memory.

Each figure is the median of several new processes, with the file in the page cache. Python's safetensors only maps
the file. So weights_load is compared with that and copying, and weights_load_mapped with that alone, after which
both read one number of each cache line.
"""

import argparse
import ctypes
import mmap
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch

# The tensors of one block of a transformer, as multiples of its width.
BLOCK = [(3, 1), (1, 1), (4, 1), (1, 4)]


def make_weights(megabytes: int) -> dict[str, torch.Tensor]:
    width = 768 if megabytes < 1000 else 2048
    tensors: dict[str, torch.Tensor] = {}
    while sum(tensor.nbytes for tensor in tensors.values()) < megabytes * 1e6:
        rows, columns = BLOCK[len(tensors) // 2 % len(BLOCK)]
        tensors[f"{len(tensors)}.weight"] = torch.rand(rows * width, columns * width)
        tensors[f"{len(tensors)}.bias"] = torch.rand(rows * width)
    return tensors


def read_through(tensors: dict[str, torch.Tensor]) -> object:
    return [tensor.view(-1)[::16].sum() for tensor in tensors.values()], tensors


def mapped_loader(library: str) -> Callable[[str], object]:
    function = ctypes.CDLL(library).capi_u_weights_load_mapped
    function.restype = ctypes.c_void_p
    capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCapsule_New", ctypes.pythonapi))

    def ours(path: str) -> object:
        tensors, count = ctypes.POINTER(ctypes.c_void_p)(), ctypes.c_int64()
        if function(path.encode(), None, None, ctypes.byref(tensors), ctypes.byref(count)):
            sys.exit(f"weights_load_mapped failed on {path}")
        return read_through(
            {str(i): torch._C._wrap_tensor_impl(capsule(tensors[i], None, None)) for i in range(count.value)}
        )

    return ours


def loader(name: str, library: str) -> Callable[[str], object]:
    if name == "mapped":
        return lambda path: read_through(safetensors.torch.load_file(path))
    if name == "copied":
        return lambda path: {key: value.clone() for key, value in safetensors.torch.load_file(path).items()}
    if name == "torch.load":
        return lambda path: torch.load(path)
    if name == "ours mapped":
        return mapped_loader(library)
    function = ctypes.CDLL(library).capi_u_weights_load
    function.restype = ctypes.c_void_p

    def ours(path: str) -> object:
        tensors = ctypes.c_void_p()
        if function(path.encode(), None, None, None, ctypes.byref(tensors), None):
            sys.exit(f"weights_load failed on {path}")
        return tensors

    return ours


def memory(field: str) -> int:
    match = re.search(field + r":\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert match
    return int(match[1]) * 1024


def touch_free_memory(size: int) -> None:
    """A virtual machine may give free memory back to its host, and is then slow to get it again."""
    with mmap.mmap(-1, size, mmap.MAP_PRIVATE) as pages:
        pages.madvise(mmap.MADV_HUGEPAGE)
        torch.frombuffer(pages, dtype=torch.uint8).zero_()
    Path("/proc/self/clear_refs").write_text("5")  # forgets this peak


def measure_here(name: str, library: str, path: str) -> None:
    load = loader(name, library)
    touch_free_memory(2 * Path(path).stat().st_size)
    before, start = memory("VmRSS"), time.perf_counter()
    result = load(path)
    print(time.perf_counter() - start, memory("VmHWM") - before)
    del result


def measure(names: list[str], library: str, path: Path, rounds: int) -> list[tuple[float, float]]:
    """The seconds and the peak bytes of each loader. They take turns, so that noise meets them alike."""
    runs: dict[str, list[list[float]]] = {name: [] for name in names}
    for _ in range(rounds):
        for name in names:
            output = subprocess.check_output(
                [sys.executable, __file__, library, "--one", name, str(path)], text=True
            )
            runs[name].append([float(word) for word in output.split()])
    return [(statistics.median(r[0] for r in each), max(r[1] for r in each)) for each in runs.values()]


def compare(library: str, megabytes: int, rounds: int) -> None:
    tensors = make_weights(megabytes)
    size = sum(tensor.nbytes for tensor in tensors.values())
    formats: dict[str, tuple[Callable[[Path], None], list[str]]] = {
        "safetensors": (lambda path: safetensors.torch.save_file(tensors, path), ["copied"]),
        "zip": (lambda path: torch.save(tensors, path), ["torch.load"]),
        "older": (lambda path: torch.save(tensors, path, _use_new_zipfile_serialization=False), ["torch.load"]),
    }
    for name, (save, baselines) in formats.items():
        with tempfile.NamedTemporaryFile() as file:
            save(Path(file.name))
            subprocess.run(["sync", file.name], check=True)
            (seconds, peak), *others = measure(["ours", *baselines], library, Path(file.name), rounds)
            if name == "safetensors":
                (ours, _), (theirs, _) = measure(["ours mapped", "mapped"], library, Path(file.name), rounds)
                print(f"{size / 1e6:5.0f} MB {name:12} {ours:.3f} s when mapped: {ours / theirs:.2f} of mapped")
        ratios = ", ".join(f"{seconds / other[0]:.2f} of {b}" for b, other in zip(baselines, others, strict=True))
        print(
            f"{size / 1e6:5.0f} MB {name:12} {seconds:.3f} s: {ratios}; peak {peak / size:.3f} of the size",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libtorch_capi.so")
    parser.add_argument("--megabytes", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.one:
        return measure_here(arguments.one[0], arguments.library, arguments.one[1])
    for megabytes in arguments.megabytes:
        compare(arguments.library, megabytes, arguments.rounds)


if __name__ == "__main__":
    main()
