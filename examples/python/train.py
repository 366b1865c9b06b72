"""Trains a network with one hidden layer to fit y = sin(3 x0) x1. Usage: python3 train.py BUILD_FOLDER"""

import sys
from typing import Any

from torch_capi import Handle, load

SAMPLES, BATCH, HIDDEN, STEPS = 256, 64, 32, 100

capi = load(sys.argv[1] if len(sys.argv) > 1 else "build")
F = capi.nn.functional


def random_tensor(sizes: list[int], spread: float, requires_grad: bool) -> Any:
    tensor = capi.Tensor.uniform_(capi.empty(sizes), -spread, spread)
    capi.tensor_set_requires_grad(tensor, requires_grad)
    return tensor


def loss_on(params: list[Handle], x: Handle) -> Any:
    w1, b1, w2, b2 = params
    x0, x1 = capi.chunk(x, 2, dim=1)
    wanted = capi.mul(capi.sin(capi.mul(x0, 3)), x1)
    return F.mse_loss(F.linear(capi.tanh(F.linear(x, w1, b1)), w2, b2), wanted)


def main() -> None:
    capi.manual_seed(0)
    data = random_tensor([SAMPLES, 2], 1, False)
    shapes = [([HIDDEN, 2], 2), ([HIDDEN], 1), ([1, HIDDEN], 0.2), ([1], 0.2)]
    params = [random_tensor(sizes, spread, True) for sizes, spread in shapes]
    optimizer = capi.optimizer_new_adamw(params, lr=0.05)

    for step in range(STEPS):
        first = step * BATCH % SAMPLES
        loss = loss_on(params, capi.tensor_getitem(data, [slice(first, first + BATCH)]))
        print(f"step {step}: loss {capi.tensor_item(loss):.7f}")
        capi.optimizer_zero_grad(optimizer)
        capi.tensor_backward(loss)
        capi.grad_clip_norm(params, max_norm=1, error_if_nonfinite=True)
        capi.optimizer_set_lr(optimizer, lr=0.05 * (1 - step / STEPS))
        capi.optimizer_step(optimizer)

    with capi.mode("no_grad"):
        print(f"all data: loss {capi.tensor_item(loss_on(params, data)):.7f}")


if __name__ == "__main__":
    main()
