"""Runs the benchmarks for scripts/bench, and prints the table of docs/reference/performance.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

ROUNDS = 3
Row = tuple[str, str, str, str]
Command = list[str | Path]
FASHION = "/usr/share/datasets/fashion-mnist"


@dataclass(frozen=True)
class Workload:
    seconds: float
    peak_bytes: float
    outcome: float


def run(command: Command, variables: dict[str, str] | None = None) -> str:
    return subprocess.check_output(command, env=os.environ | (variables or {}), text=True)


def python(name: str, *arguments: str | Path) -> Command:
    return [sys.executable, Path(__file__).parent / "pytorch" / f"{name}.py", *arguments]


def results(output: str) -> list[dict[str, Any]]:
    return [entry for entry in json.loads(output)["benchmarks"] if entry["run_type"] == "iteration"]


def benchmarks(program: Path, *flags: str) -> list[dict[str, Any]]:
    output = run([program, "--benchmark_format=json", *(f"--benchmark_{flag}" for flag in flags)])
    return results(output) if output else []


def call_rows(programs: Path) -> Iterator[Row]:
    entries = benchmarks(programs / "calls", "repetitions=21", "min_time=0.02", "enable_random_interleaving=true")
    in_python = json.loads(run(python("calls")))

    def figure(name: str, field: str = "real_time", threads: int = 1) -> float:
        return median(
            float(e[field]) for e in entries if e["name"].startswith(f"{name}/") and e["threads"] == threads
        )

    titles = {
        "add": "2x2 `add` and its release",
        "same_allocator": "The same, with C++ on torch-capi's allocator",
        "sort": "`sort_tlb`",
        "cat": "`cat` of 100",
        "foreach": "`_foreach_add_ls` of 100",
    }
    for name, title in titles.items():
        ratios = (f"{layer} {figure(f'{name}/{layer}', 'ratio'):.2f}" for layer in ("unmanaged", "managed"))
        base = min(entry["baseline"] for entry in entries if entry["name"].startswith(f"{name}/"))
        others = f"Python {in_python[name] / base:.2f}" if name in in_python else ""
        yield title, f"C++, {base:,.0f} ns", ", ".join(ratios), others
    ours, theirs = (figure(name) / figure(name, threads=2) for name in ("threads/managed", "threads/cpp"))
    yield "Managed `add` on 2 threads, one argument", "1 thread", f"{ours:.2f} times as fast", f"C++ {theirs:.2f}"
    growth = figure("live/10000000") / figure("live/1000")
    yield "Managed create and release, 10 million live", "1,000 live", f"{growth:.2f}", ""


def haskell_call_row(programs: Path, haskell: Path) -> Row:
    def in_cpp() -> float:
        entries = benchmarks(programs / "calls", "filter=^threads/cpp/.*:1$", "repetitions=9", "min_time=0.1")
        return min(float(entry["real_time"]) for entry in entries)

    rounds = [(in_cpp(), float(run([haskell])), json.loads(run(python("calls")))["add"]) for _ in range(ROUNDS)]
    base, ours, theirs = map(min, zip(*rounds, strict=True))
    return (
        "2x2 `add` from Haskell's `Managed`",
        f"C++, {base:.0f} ns",
        f"{ours / base:.2f}",
        f"Python {theirs / base:.2f}",
    )


def pace(command: Command, mark: bytes) -> tuple[float, bytes]:
    """The median seconds between the pieces of a program's output that hold the mark, and all of its output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdout is not None
        read = process.stdout.read
        pieces = [(time.perf_counter(), piece) for piece in iter(lambda: read(4096), b"")]
    if process.returncode != 0:
        sys.exit(f"error: {command} failed")
    gaps = (after - before for before, after in pairwise(when for when, piece in pieces if mark in piece))
    return median(gaps), b"".join(piece for _, piece in pieces)


def train_row(train: Path) -> Row:
    def in_haskell() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return pace([train, "--data", FASHION, "--epochs=1", f"--checkpoint={folder}/unused"], b"batch")[0]

    rounds = [(pace(python("fashion", FASHION), b"batch")[0], in_haskell()) for _ in range(ROUNDS)]
    theirs, ours = (min(times) / 100 for times in zip(*rounds, strict=True))
    return "A step of Haskell's `train`", f"Python, {theirs * 1e3:.1f} ms", f"{theirs / ours:.2f} times as fast", ""


def generate_row(generate: Path, model: Path) -> Row:
    rounds = []
    for _ in range(ROUNDS):
        ours, tokens = pace([generate, "--model", model, "--tokens=100", "--ids", "Once"], b" ")
        first, *rest = tokens.decode().split()
        theirs, expected = pace(python("gpt2", model, str(len(rest)), first), b" ")
        if tokens != expected:
            sys.exit(f"error: generate gave {tokens!r}, but Python {expected!r}")
        rounds.append((theirs, ours))
    theirs, ours = map(min, zip(*rounds, strict=True))
    return (
        "A token of Haskell's `generate`",
        f"Python, {theirs * 1e3:.1f} ms",
        f"{theirs / ours:.2f} times as fast",
        "",
    )


def gpu_rows(programs: Path) -> Iterator[Row]:
    here = Path(__file__).parent
    folders = ":".join(str(here.parent / name) for name in ("examples/python", "examples/export", "bench/pytorch"))
    for line in run([sys.executable, "-B", here / "gpu.py", programs.parent], {"PYTHONPATH": folders}).splitlines()[
        2:
    ]:
        title, in_python, ratio = line.strip("| ").split(" | ")
        yield f"On the GPU: {title}", f"Python, {in_python}", f"{ratio} times as fast", ""


def loading_row(programs: Path, libtorch: Path) -> Row:
    alone: Command = [programs / "first_call", libtorch / "libtorch.so"]
    ours: Command = [programs / "first_call", programs.parent / "lib/libtorch_capi.so", "capi_m_ones_l"]
    pairs = [(float(run(alone)), float(run(ours))) for _ in range(15 * ROUNDS)]
    base, ratio = median(first for first, _ in pairs), median(second / first for first, second in pairs)
    return "`dlopen` and a first call", f"LibTorch alone, {base * 1e3:.0f} ms", f"{ratio:.2f}", ""


def workload(program: Path, name: str, variables: dict[str, str]) -> Workload:
    output = run([program, f"--benchmark_filter=^{name}/", "--benchmark_format=json"], variables)
    (entry,) = results(output)
    return Workload(entry["real_time"] / 1e9, entry["peak_bytes"], entry["outcome"])


def workload_rows(programs: Path, tcmalloc: str) -> Iterator[Row]:
    variants = {
        "stock": (programs / "workloads_stock", {}),
        "ours": (programs / "workloads_capi", {}),
        "tcmalloc": (programs / "workloads_stock", {"LD_PRELOAD": tcmalloc}),
    }
    titles = {
        "convolutions": "Two convolutions with batch norm",
        "changing": "The same, with another batch size each step",
        "pointwise": "Five pointwise operators",
        "adam": "An Adam step",
    }
    for name, title in titles.items():
        rounds = [
            [workload(program, name, variables) for program, variables in variants.values()] for _ in range(ROUNDS)
        ]
        seconds = [min(one.seconds for one in runs) for runs in zip(*rounds, strict=True)]
        peaks = [min(one.peak_bytes for one in runs) for runs in zip(*rounds, strict=True)]
        # torch::optim's Adam rounds in another order than the fused kernel.
        uncached = workload(programs / "workloads_capi", name, {"CAPI_MEMORY_CACHE": "0"})
        outcomes = {one.outcome for runs in rounds for one in (runs[1:2] if name == "adam" else runs)}
        if outcomes != {uncached.outcome}:
            sys.exit(f"error: the results of {name} differ: {rounds}")
        gains = [
            f"{seconds[0] / seconds[i]:.2f} times as fast in {peaks[i] / peaks[0]:.2f} of the memory"
            for i in (1, 2)
        ]
        in_python = min(float(run(python("workloads", name))) for _ in range(ROUNDS))
        others = f"tcmalloc {gains[1]}; Python {seconds[0] / in_python:.2f} times as fast"
        yield title, f"C++, {seconds[0] * 1e3:.3g} ms and {peaks[0] / 1e6:.0f} MB", gains[0], others


def main() -> None:
    groups: dict[str, Callable[[], Iterable[Row]]] = {
        "calls": lambda: call_rows(given.programs),
        "haskell": lambda: [haskell_call_row(given.programs, given.haskell_bench)],
        "loading": lambda: [loading_row(given.programs, given.libtorch)],
        "workloads": lambda: workload_rows(given.programs, "libtcmalloc_minimal.so.4"),
        "programs": lambda: [train_row(given.train), generate_row(given.generate, given.model)],
        "gpu": lambda: gpu_rows(given.programs),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="the build's bin folder")
    for name in ("libtorch", "haskell-bench", "train", "generate", "model"):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--rows", nargs="+", choices=groups, default=groups)
    given = parser.parse_args()

    print("| Work | Baseline | torch-capi | Others |\n|---|---|---|---|")
    for group in given.rows:
        for row in groups[group]():
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
