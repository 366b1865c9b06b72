"""Prints a table of work on a GPU, through torch-capi and from Python. It needs no package but torch.

The two take turns, and each figure is the median of the ratios of the rounds.
"""

import argparse
import ctypes
import functools
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import torch
import torch_capi
from program_runner import Runner, tanh_layers
from resnet import resnet18
from workloads import network

Row = tuple[str, list[tuple[float, float]]]  # with the seconds of Python and of torch-capi in each round
TITLES = {"launch": "Launching a 2x2 `add`", "step": "An Adam step", "replay": "The same, replayed from a graph"}


def seconds_each(call: Callable[[], object], device: str, burst: float) -> float:
    finish = torch.get_device_module(device).synchronize
    call()
    finish()
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < burst:
        call()
        count += 1
    finish()
    return (time.perf_counter() - start) / count


def python_calls(device: str) -> dict[str, Callable[[], object]]:
    """The benchmarks of gpu.cpp."""
    x = torch.rand(2, 2, device=device)

    def new_step() -> Callable[[], None]:
        forward, optimizer = network(device)

        def step() -> None:
            optimizer.zero_grad()
            forward().backward()
            optimizer.step()

        return step

    calls: dict[str, Callable[[], object]] = {"launch": lambda: x.add(x), "step": new_step()}
    if device == "cuda":
        captured, graph = new_step(), torch.cuda.CUDAGraph()
        with torch.cuda.stream(side := torch.cuda.Stream()):
            torch.cuda.synchronize()
            for _ in range(3):
                captured()
        with torch.cuda.graph(graph, stream=side):
            captured()
        calls["replay"] = lambda: (graph.replay(), captured)  # which keeps the graph's tensors alive
    return calls


def call_rows(build: Path, device: str, rounds: int, burst: float) -> Iterator[Row]:
    calls = python_calls(device)
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in calls}
    for _ in range(rounds):
        command = [str(build / "bin/gpu"), "--benchmark_format=json", f"--benchmark_min_time={burst}", device]
        for entry in json.loads(subprocess.check_output(command))["benchmarks"]:
            name = entry["name"].split("/")[0]
            times[name].append((seconds_each(calls[name], device, burst), entry["real_time"] / 1e9))
    return ((TITLES[name], each) for name, each in times.items())


def program_rows(build: Path, device: str, rounds: int, burst: float, check: bool) -> Iterator[Row]:
    library = torch_capi.load(build)
    works = [
        ("four 64-wide layers with tanh", tanh_layers(4), (1, 64)),
        ("ResNet-18", resnet18(), (1, 3, 224, 224)),
    ]
    for name, model, shape in works:
        x = torch.randn(shape)
        with tempfile.TemporaryDirectory() as folder:
            torch.export.save(torch.export.export(model.eval(), (x,)), path := Path(folder, "model.pt2"))
            program = library.program_load(path, None, device)
        model.to(device)
        x = x.to(device)
        handles = [library.tensor_from_unmanaged(ctypes.c_void_p(x._cdata))]
        fast = library.program_optimize(program, handles)
        with torch.inference_mode():
            expected = model(x).cpu()
            library.tensor_copy_to(library.program_run(fast, handles)[0], values := bytearray(expected.nbytes))
            if check:  # cuDNN rounds to TF32
                actual = torch.frombuffer(values, dtype=torch.float32).view_as(expected)
                torch.testing.assert_close(actual, expected, atol=0.02 * float(expected.abs().max()), rtol=0)
            calls = functools.partial(model, x), Runner(library, build, fast, (x,))
            times = [
                (seconds_each(calls[0], device, burst), seconds_each(calls[1], device, burst))
                for _ in range(rounds)
            ]
        yield f"An optimized program: {name}, batch 1", times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rehearse", choices=["cpu", "stand-in"], help="only shows that it runs")
    given = parser.parse_args()
    device = "cpu" if given.rehearse == "cpu" else "cuda"
    if device == "cuda" and not torch.cuda.is_available():
        parser.exit(message="There is no GPU.\n")
    torch.backends.cudnn.enabled = given.rehearse != "stand-in"
    settings = (given.build, device, *((1, 0.02) if given.rehearse else (5, 0.3)))
    print("| Work | Python | Speed of torch-capi over that |\n|---|---|---|")
    for rows in (call_rows(*settings), program_rows(*settings, given.rehearse != "stand-in")):
        for title, times in rows:
            python, ratio = median(theirs for theirs, _ in times), median(theirs / ours for theirs, ours in times)
            print(f"| {title} | {python * 1e6:.1f} µs | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
