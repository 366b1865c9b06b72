"""Runs the benchmarks and their baselines, and prints the table of docs/performance.md. scripts/bench starts it.

Each time is the least of several rounds, in which the variants take turns.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROUNDS = 3
Row = tuple[str, str, str]


@dataclass(frozen=True)
class Workload:
    seconds: float
    peak_bytes: float
    outcome: float


def run(command: list[str | Path], variables: dict[str, str] | None = None) -> str:
    return subprocess.check_output(command, env=os.environ | (variables or {}), text=True)


def results(output: str) -> list[dict[str, Any]]:
    return [entry for entry in json.loads(output)["benchmarks"] if entry["run_type"] == "iteration"]


def call_rows(programs: Path, haskell: Path) -> Iterator[Row]:
    flags = ["format=json", "repetitions=25", "min_time=0.02", "enable_random_interleaving=true"]
    entries = results(run([programs / "calls", *(f"--benchmark_{flag}" for flag in flags)]))

    def least(name: str, threads: int = 1) -> float:
        chosen = [e for e in entries if f"{e['name']}/".startswith(f"{name}/") and e["threads"] == threads]
        return min(float(entry["real_time"]) for entry in chosen)

    for name, title in (
        ("add", "2x2 `add`"),
        ("sort", "`sort_tlb`"),
        ("cat", "`cat`"),
        ("foreach", "`_foreach_add_ls`"),
    ):
        base = least(f"{name}/cpp")
        ratios = ", ".join(f"{layer} {least(f'{name}/{layer}') / base:.2f}" for layer in ("unmanaged", "managed"))
        yield title, f"C++, {base:,.0f} ns", ratios
    base = least("add/cpp")
    hosts: dict[str, list[str | Path]] = {
        "Haskell's `Managed`": [haskell],
        "PyTorch": [sys.executable, Path(__file__).with_name("python_add.py")],
    }
    yield (
        "2x2 `add`",
        "C++",
        ", ".join(f"{host} {float(run(command)) / base:.2f}" for host, command in hosts.items()),
    )
    ours, theirs = (least(f"add/{layer}") / least(f"add/{layer}", 2) for layer in ("managed", "cpp"))
    yield (
        "Managed `add` on 2 threads, one argument",
        f"C++, {theirs:.2f} times as fast as on 1",
        f"{ours:.2f} times",
    )
    yield (
        "Managed create and release, 10 million live",
        "1,000 live",
        f"{least('live/10000000') / least('live/1000'):.2f}",
    )


def loading_row(programs: Path, libtorch: Path) -> Row:
    alone: list[str | Path] = [programs / "first_call", libtorch / "libtorch.so"]
    ours: list[str | Path] = [programs / "first_call", programs.parent / "lib/libtorch_capi.so", "capi_m_ones_l"]
    rounds = [[float(run(command)) for command in (alone, ours)] for _ in range(3 * ROUNDS)]
    base, time = map(min, zip(*rounds, strict=True))
    return "`dlopen` and a first call", f"LibTorch alone, {base * 1e3:.0f} ms", f"{time / base:.2f}"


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
        if name != "adam" and len({one.outcome for runs in rounds for one in runs}) != 1:
            sys.exit(f"error: the results of {name} differ: {rounds}")
        figures = [
            f"{seconds[0] / seconds[i]:.2f} times as fast in {peaks[i] / peaks[0]:.2f} of the memory"
            for i in (1, 2)
        ]
        yield (
            title,
            f"C++, {seconds[0] * 1e3:.3g} ms and {peaks[0] / 1e6:.0f} MB",
            f"{figures[0]}; tcmalloc {figures[1]}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("programs", "libtorch", "haskell"):
        parser.add_argument(name, type=Path)
    parser.add_argument("tcmalloc")
    given = parser.parse_args()
    print("| Work | Baseline | Ratio |\n|---|---|---|")
    for row in (
        *call_rows(given.programs, given.haskell),
        loading_row(given.programs, given.libtorch),
        *workload_rows(given.programs, given.tcmalloc),
    ):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
