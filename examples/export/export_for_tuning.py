"""Usage: export_for_tuning.py FILE

Exports ResNet-18 with a new last layer of ten classes, for hs-bindings-example's fine-tune.
"""

import sys

import torch
from resnet import pretrained_resnet18
from torch import nn


class ForGreyImages(nn.Module):  # type: ignore[misc]
    """From bytes of the sizes [batch, 1, 28, 28] to logits."""

    def __init__(self) -> None:
        super().__init__()
        self.network = pretrained_resnet18()  # in eval mode, so that its batch norms keep their statistics
        self.network.fc = nn.Linear(512, 10)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        x = nn.functional.interpolate(images / 64 - 2, scale_factor=2, mode="bilinear")
        return self.network(x.expand(-1, 3, -1, -1))


if __name__ == "__main__":
    torch.manual_seed(0)
    example = torch.zeros(2, 1, 28, 28, dtype=torch.uint8)
    exported = torch.export.export(ForGreyImages(), (example,), dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}])
    torch.export.save(exported, sys.argv[1])
