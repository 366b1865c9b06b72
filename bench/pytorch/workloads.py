"""Prints the seconds that a step of the named workload of ../workloads.h takes from Python."""

import sys
import time
from collections.abc import Callable

import torch
from torch.nn import functional

Step = Callable[[int], float]


def parameters(*shapes: list[int]) -> list[torch.Tensor]:
    return [torch.empty(shape).uniform_(-0.05, 0.05).requires_grad_() for shape in shapes]


def convolutions(batch: Callable[[int], int]) -> Step:
    images = torch.rand(64, 3, 64, 64)
    params = parameters([32, 3, 3, 3], [32], [32], [32, 32, 3, 3], [32], [32])

    def step(turn: int) -> float:
        x = images[: batch(turn)]
        for weight, scale, shift in (params[:3], params[3:]):
            x = functional.conv2d(x, weight, padding=1)
            x = functional.batch_norm(x, None, None, scale, shift, training=True)
            x = x.relu()
        x = x.mean()
        x.backward()
        return float(params[0].grad.sum())

    return step


def pointwise() -> Step:
    x = torch.rand(16_000_000)
    return lambda _: float(((x * x + x).relu().sqrt() - x)[-1])


def network(device: str) -> tuple[Callable[[], torch.Tensor], torch.optim.Adam]:
    """The loss of the Adam workload, and its optimizer: the fused one, which is Python's fastest."""
    inputs, classes = torch.rand(128, 784, device=device), torch.randint(10, [128], device=device)
    shapes = [512, 784], [512], [512, 512], [512], [10, 512], [10]
    params = [param.detach().to(device).requires_grad_() for param in parameters(*shapes)]

    def loss() -> torch.Tensor:
        x = functional.linear(inputs, *params[:2]).relu()
        x = functional.linear(x, *params[2:4]).relu()
        return functional.cross_entropy(functional.linear(x, *params[4:]), classes)

    return loss, torch.optim.Adam(params, 1e-5, fused=True, capturable=device == "cuda")


def adam() -> Step:
    forward, optimizer = network("cpu")

    def step(_: int) -> float:
        loss = forward()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float(loss.detach())

    return step


WORKLOADS: dict[str, tuple[int, Callable[[], Step]]] = {
    "convolutions": (8, lambda: convolutions(lambda _: 64)),
    "changing": (16, lambda: convolutions(lambda turn: 16 + turn * 29 % 49)),
    "pointwise": (10, pointwise),
    "adam": (200, adam),
}


def main() -> None:
    torch.manual_seed(0)
    count, prepare = WORKLOADS[sys.argv[1]]
    step = prepare()
    for turn in range(3):
        step(turn)
    start = time.perf_counter()
    for turn in range(3, 3 + count):
        step(turn)
    print((time.perf_counter() - start) / count)


if __name__ == "__main__":
    main()
