"""Trains a network with one hidden layer to fit y = sin(3 x0) x1. Usage: python3 train.py BUILD_FOLDER"""

import sys
from typing import Any

from torch_capi import Handle, load

SAMPLES, BATCH, HIDDEN, STEPS = 256, 64, 32, 100

capi = load(sys.argv[1] if len(sys.argv) > 1 else "build")


def random_tensor(sizes: list[int], spread: float, requires_grad: bool) -> Any:
    tensor = capi.tensor_uniform__dd(capi.empty_l(sizes), -spread, spread)
    capi.tensor_set_requires_grad(tensor, requires_grad)
    return tensor


def loss_on(params: list[Handle], x: Handle) -> Any:
    w1, b1, w2, b2 = params
    x0, x1 = capi.chunk_tll(x, 2, 1)
    wanted = capi.mul_tt(capi.sin_t(capi.mul_ts(x0, 3)), x1)
    return capi.mse_loss_tt(capi.linear_ttt(capi.tanh_t(capi.linear_ttt(x, w1, b1)), w2, b2), wanted)


def main() -> None:
    capi.manual_seed(0)
    data = random_tensor([SAMPLES, 2], 1, False)
    shapes = [([HIDDEN, 2], 2), ([HIDDEN], 1), ([1, HIDDEN], 0.2), ([1], 0.2)]
    params = [random_tensor(sizes, spread, True) for sizes, spread in shapes]
    optimizer = capi.optimizer_new_adamw(params, 0.05, 0.9, 0.999, 1e-8, 0.01, False)

    for step in range(STEPS):
        first = step * BATCH % SAMPLES
        loss = loss_on(params, capi.tensor_getitem(data, [slice(first, first + BATCH)], []))
        print(f"step {step}: loss {capi.tensor_item(loss):.7f}")
        capi.optimizer_zero_grad(optimizer, True)
        capi.tensor_backward(loss, None, None, False)
        capi.grad_clip_norm(params, 1, 2, True)
        capi.optimizer_set_lr(optimizer, None, 0.05 * (1 - step / STEPS))
        capi.optimizer_step(optimizer)

    with capi.mode("no_grad"):
        print(f"all data: loss {capi.tensor_item(loss_on(params, data)):.7f}")


if __name__ == "__main__":
    main()
