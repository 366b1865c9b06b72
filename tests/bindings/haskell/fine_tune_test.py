"""hs-bindings-example's fine-tune, on a small model and made-up images."""

import os
import subprocess
import sys

import torch
from programs import Function, ProgramTestCase
from train_test import SCRIPTS, idx


class FineTune(ProgramTestCase):
    def test_it_learns_and_python_predicts_the_same(self):
        labels = torch.randint(2, (64,), dtype=torch.uint8)
        images = 200 * torch.eye(2, dtype=torch.uint8)[labels.long(), None].repeat(1, 2, 1)
        for split in ("train", "t10k"):
            self.write(idx(images), f"{split}-images-idx3")
            self.write(idx(labels), f"{split}-labels-idx1")
        module = Function(lambda m, x: m.linear(x.flatten(1) / 10), linear=torch.nn.Linear(4, 2, bias=False))
        module.linear.weight.data = torch.tensor([[0, 0.01] * 2, [0.01, 0] * 2])
        model = self.export(module, images[:2, None].clone(), dynamic=[{0: torch.export.Dim.DYNAMIC}])
        files = [self.folder / "tuned.pt2", self.folder / "predictions"]
        cabal = [SCRIPTS / "cabal", os.environ["CAPI_BUILD"], "run", "-v0", "fine-tune"]
        output = subprocess.check_output([*cabal, self.folder, "100", model, *files], text=True)
        self.assertRegex(output, r"(?s)^before: 0.0%.*step 100 of 100.*after: 100.0%")
        subprocess.run([sys.executable, SCRIPTS.parent / "examples/export/check_tuned.py", *files], check=True)
