"""Prints the nanoseconds that each call of ../calls.cpp takes from Python."""

import json
import timeit

import torch

CALLS = {
    "add": ("add(x, x)", 100_000),
    "sort": ("sort(x, 0, True)", 10_000),
    "cat": ("cat(many)", 5_000),
    "foreach": ("_foreach_add(many, 1)", 200),
}
names = vars(torch) | {"x": torch.rand(2, 2), "many": [torch.rand(2, 2) for _ in range(100)]}
times = {
    name: min(timeit.repeat(call, globals=names, number=count, repeat=9)) / count * 1e9
    for name, (call, count) in CALLS.items()
}
print(json.dumps(times))
