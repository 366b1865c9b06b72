"""examples/c/train.c, beside the same program in PyTorch."""

import subprocess
import unittest

import torch
from binding import BUILD, TestCase
from torch.nn.functional import linear, mse_loss

PROGRAM = BUILD / "bin/train_c"


def losses_in_pytorch():
    torch.manual_seed(0)
    data = torch.empty(256, 2).uniform_(-1, 1)
    shapes = [((32, 2), 2), ((32,), 1), ((1, 32), 0.2), ((1,), 0.2)]
    params = [torch.empty(shape).uniform_(-spread, spread).requires_grad_() for shape, spread in shapes]
    optimizer = torch.optim.AdamW(params)

    def loss_on(x):
        return mse_loss(linear(linear(x, *params[:2]).tanh(), *params[2:]), (x[:, :1] * 3).sin() * x[:, 1:])

    for step in range(100):
        loss = loss_on(data[step * 64 % 256 :][:64])
        yield loss.item()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(params, 1)
        optimizer.param_groups[0]["lr"] = 0.05 * (1 - step / 100)
        optimizer.step()
    yield loss_on(data).item()


@unittest.skipUnless(PROGRAM.exists(), "the examples were not built")
class Example(TestCase):
    def test_its_loss_at_each_step_is_pytorchs(self):
        lines = subprocess.run([PROGRAM], check=True, capture_output=True, text=True).stdout.splitlines()
        losses = [float(line.split()[-1]) for line in lines]
        torch.testing.assert_close(losses, list(losses_in_pytorch()), rtol=1e-3, atol=1e-6)
        self.assertLess(losses[-1], losses[0] / 10)
