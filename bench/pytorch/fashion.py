"""The first epoch of hs-bindings-example's train, operator for operator, with its lines of progress."""

import gzip
import sys
from pathlib import Path

import torch
from torch.nn import functional


def read(name: str, header: int) -> torch.Tensor:
    data = gzip.decompress((Path(sys.argv[1]) / name).read_bytes())
    return torch.frombuffer(bytearray(data[header:]), dtype=torch.uint8)


def layer(outputs: int, *inputs: int) -> list[torch.Tensor]:
    bound = torch.Size(inputs).numel() ** -0.5
    return [
        torch.empty(shape).uniform_(-bound, bound).requires_grad_() for shape in ([outputs, *inputs], [outputs])
    ]


pixels = read("train-images-idx3-ubyte.gz", 16).view(-1, 1, 28, 28)
classes = read("train-labels-idx1-ubyte.gz", 8).long()
torch.manual_seed(0)
conv1, conv2, fc1, fc2 = layer(16, 1, 3, 3), layer(32, 16, 3, 3), layer(128, 32 * 7 * 7), layer(10, 128)
optimizer = torch.optim.Adam(conv1 + conv2 + fc1 + fc2, 4e-3, fused=True)

torch.manual_seed(1)
for step, batch in enumerate(torch.randperm(len(classes)).split(128), 1):
    x = pixels.index_select(0, batch) / 255
    for conv in (conv1, conv2):
        x = x.to(memory_format=torch.channels_last, copy=True)
        x = functional.max_pool2d(functional.conv2d(x, *conv, padding=1), 2).relu()
    x = functional.linear(functional.linear(x.flatten(1), *fc1).relu(), *fc2)
    loss = functional.cross_entropy(x, classes.index_select(0, batch), reduction="sum") * (1 / len(batch))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 100 == 0:
        print(f"epoch 1, batch {step}: loss {loss.item():.3f}", flush=True)
