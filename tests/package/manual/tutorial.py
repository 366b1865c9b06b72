"""The two tutorials: the program that each builds up, and what it must print."""

import importlib.util
import unittest

from manual import TUTORIALS, samples

needs_pytorch = unittest.skipUnless(importlib.util.find_spec("torch"), "this Python has no PyTorch")


def program(language):
    """The first sample, with each later one added to the end of its main, as the page tells the reader to."""
    first, *steps = samples(TUTORIALS[language], language)
    end_of_main = "}\n" if language == "c" else ""
    return first.removesuffix(end_of_main) + "".join(steps) + end_of_main


def shown(language):
    return "".join(samples(TUTORIALS[language], "text"))


def by_pytorch(language):
    """The same steps in Python. The numbers of handles are counted from the page's code."""
    import torch
    from torch.nn import functional

    x = torch.tensor([[1.0, 2, 3]])
    sums = torch.sum(x * 10, [1])
    lines = [f"x: {x}", f"sums: {sums}" if language == "c" else str(sums.tolist())]
    try:
        x @ x
    except RuntimeError as error:
        lines.append(f"failed: {error}")
    if language == "c":
        lines += ["handles before: 3", "handles after: 0"]
    else:
        lines += [f"total: {(x * x).sum()!r}", "squares: ErrorInvalidHandle"]

    v = torch.tensor([[3.0, -1]], requires_grad=True)
    (v * v).sum().backward()
    lines.append(f"gradient: {v.grad}")

    inputs = torch.arange(4.0).reshape(4, 1)
    weight, bias = torch.zeros(1, 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.SGD([weight, bias], 0.1)
    for step in range(150):  # more could reach exactly 2 and 1 on some machines, which print differently
        loss = functional.mse_loss(functional.linear(inputs, weight, bias), 2 * inputs + 1)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step < 3:
            lines.append(f"step {step}: loss {loss.item():.3f}")
    lines += [f"bias: {bias.detach()}", f"weight: {weight.detach()}"]
    if language == "c":
        lines.append("handles at the end: 0")
    return "".join(line + "\n" for line in lines)
