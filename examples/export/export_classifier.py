"""Usage: export_classifier.py FOLDER

Writes classifier.pt2 and labels.txt for examples/c/classify.c. The model resizes the image itself.
"""

import json
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from resnet import pretrained_resnet18
from torch import nn


class Classifier(nn.Module):  # type: ignore[misc]
    """From an RGB image of any size, as bytes of the sizes [rows, columns, 3], to the probability of each class."""

    def __init__(self) -> None:
        super().__init__()
        self.network = pretrained_resnet18()
        self.mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
        self.deviation = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        x = nn.functional.interpolate(
            image.permute(2, 0, 1)[None] / 255, (224, 224), mode="bilinear", antialias=True
        )
        return self.network((x - self.mean) / self.deviation)[0].softmax(0)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    # That checkpoint has no names for its classes, but this one has the same classes.
    labels = json.loads(Path(hf_hub_download("microsoft/resnet-50", "config.json")).read_bytes())["id2label"]
    (folder / "labels.txt").write_text("".join(labels[str(i)] + "\n" for i in range(len(labels))), "utf-8")
    sizes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    exported = torch.export.export(
        Classifier(), (torch.zeros(300, 400, 3, dtype=torch.uint8),), dynamic_shapes=[sizes]
    )
    torch.export.save(exported, folder / "classifier.pt2")
