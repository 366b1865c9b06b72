"""Prints the nanoseconds that a 2x2 add takes from Python. table.py runs it."""

import timeit

import torch

CALLS = 100_000
times = timeit.repeat("add(x, x)", globals={"add": torch.add, "x": torch.rand(2, 2)}, number=CALLS, repeat=9)
print(min(times) / CALLS * 1e9)
