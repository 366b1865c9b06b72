"""examples/go: its linters, its own tests, and its two programs beside PyTorch."""

import importlib.util
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["CAPI_BUILD"]).resolve()
SOURCE = Path(__file__).resolve().parents[3] / "examples/go"
HAS_TORCH = importlib.util.find_spec("torch") is not None


class Go(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.environment = {"GOCACHE": str(cls.folder / "cache"), **os.environ, "CAPI_BUILD": str(BUILD)}
        build = ["go", "build", "-buildvcs=false", "-o", cls.folder, "./cmd/..."]
        subprocess.run(build, cwd=SOURCE, env=cls.environment, check=True)

    def output_of(self, *command, status=0):
        done = subprocess.run(
            command, cwd=SOURCE, env=self.environment, check=False, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status else done.stdout

    def test_gofmt_would_change_nothing(self):
        self.assertEqual(self.output_of("gofmt", "-l", "."), "")

    def test_go_vet_finds_nothing(self):
        self.output_of("go", "vet", "./...")

    def test_the_bindings_tests_pass_with_pointer_checks(self):
        self.assertIn("ok ", self.output_of("go", "test", "-count=1", "-gcflags=-d=checkptr", "./capi"))

    def test_it_trains_as_pytorch_does(self):
        lines = [line.split(": loss ") for line in self.output_of(self.folder / "train", BUILD).splitlines()]
        self.assertEqual([label for label, _ in lines], [*(f"step {step}" for step in range(100)), "all data"])
        losses = [float(loss) for _, loss in lines]
        self.assertLess(losses[-1], losses[0] / 10)
        if not HAS_TORCH:
            self.skipTest("the loss fell, but there is no PyTorch to compare it with")
        import torch
        from example_test import losses_in_pytorch

        torch.testing.assert_close(losses, list(losses_in_pytorch()), rtol=1e-3, atol=1e-6)

    @unittest.skipUnless(HAS_TORCH, "there is no PyTorch to export a model with")
    def test_an_exported_model_gives_pytorchs_outputs(self):
        import torch
        from torch import nn

        class Model(nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = nn.Sequential(nn.Conv2d(1, 2, 2), nn.Tanh(), nn.Flatten(), nn.Linear(8, 4))

            def forward(self, images, shift):
                scores = self.layers(images) + shift
                return scores, scores.argmax(1)

        torch.manual_seed(0)
        model, path = Model().eval(), self.folder / "model.pt2"
        shift = torch.linspace(0, 1, 4, dtype=torch.float64)
        sizes = [{0: torch.export.Dim("batch", min=3, max=64)}, None]
        torch.export.save(torch.export.export(model, (torch.ones(5, 1, 3, 3), shift), dynamic_shapes=sizes), path)

        lines = self.output_of(self.folder / "run", BUILD, path).splitlines()
        for line, expected in zip(lines, model(torch.linspace(0, 1, 27).view(3, 1, 3, 3), shift), strict=True):
            sizes, values = re.fullmatch(r"\S+ \[(.*)\] \[(.*)\]", line).groups()
            self.assertEqual([int(size) for size in sizes.split()], list(expected.shape))
            values = [float(value) for value in values.split()]
            torch.testing.assert_close(values, expected.double().flatten().tolist(), rtol=1e-5, atol=1e-6)

    def test_a_missing_model_is_reported(self):
        message = self.output_of(self.folder / "run", BUILD, self.folder / "missing.pt2", status=1)
        self.assertRegex(message, r"^io: .*missing\.pt2")


if __name__ == "__main__":
    unittest.main()
