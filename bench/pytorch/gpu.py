"""Prints the nanoseconds that the benchmarks of ../gpu.cpp take from Python."""

import json
import time
from collections.abc import Callable

import torch
from workloads import network


def nanoseconds(call: Callable[[], object], count: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter_ns()
    for _ in range(count):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter_ns() - start) / count


def step() -> None:
    optimizer.zero_grad()
    forward().backward()
    optimizer.step()


with torch.cuda.stream(torch.cuda.Stream()):
    x = torch.rand(2, 2, device="cuda")
    forward, optimizer = network("cuda")
    x.add(x)
    for _ in range(3):
        step()
    times = {"launch": nanoseconds(lambda: x.add(x), 100_000), "step": nanoseconds(step, 1000)}
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
        step()
    print(json.dumps(times | {"replay": nanoseconds(graph.replay, 1000)}))
