"""examples/java: it compiles without warnings, passes its own tests, and its two programs agree with PyTorch."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import torch
from example_test import losses_in_pytorch

BUILD, JDK = os.environ["CAPI_BUILD"], Path(os.environ["JAVA_HOME"])
GSON = os.environ.get("CAPI_GSON", "/usr/share/java/gson.jar")
SOURCES = sorted((Path(__file__).resolve().parents[3] / "examples/java").rglob("*.java"))


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.embedding = torch.nn.Conv2d(1, 2, 2), torch.nn.Embedding(4, 8)

    def forward(self, image, label):
        scores = self.conv(image).flatten(1).tanh() + self.embedding(label)
        return scores.t(), scores.argmax(1)


class Java(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        options = ["--release", "22", "-Xlint:all", "-Werror", "-cp", GSON, "-d", cls.folder]
        subprocess.run([JDK / "bin/javac", *options, *SOURCES], check=True)

    def java(self, main, *args, options=(), status=0):
        command = [JDK / "bin/java", "--enable-native-access=ALL-UNNAMED", "-cp", f"{GSON}:{self.folder}", *options]
        # A JVM that crashes writes its report to the current folder.
        done = subprocess.run(
            [*command, main, BUILD, *args], cwd=self.folder, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def test_the_bindings_own_tests_pass(self):
        # With so large a young generation, the JVM has no reason of its own to collect.
        self.java("torchcapi.BindingTest", options=["-Xmx1g", "-Xmn512m"])

    def test_it_trains_as_pytorch_does_in_a_locale_with_decimal_commas(self):
        lines = self.java("Train", options=["-Duser.language=de"]).stdout.splitlines()
        labels, losses = zip(
            *(re.fullmatch(r"(.*): loss (\d\.\d{7})", line).groups() for line in lines), strict=True
        )
        self.assertEqual(list(labels), [*(f"step {step}" for step in range(100)), "all data"])
        torch.testing.assert_close(list(map(float, losses)), list(losses_in_pytorch()), rtol=1e-3, atol=1e-6)

    def test_an_exported_model_gives_pytorchs_outputs(self):
        torch.manual_seed(1)
        model, batch = Model().eval(), {0: torch.export.Dim("batch", min=3, max=16)}
        example = torch.rand(5, 1, 3, 3), torch.zeros(5, dtype=torch.int64)
        torch.export.save(
            torch.export.export(model, example, dynamic_shapes=[batch, batch]), self.folder / "model.pt2"
        )
        torch.manual_seed(0)
        expected = model(torch.rand(3, 1, 3, 3), torch.zeros(3, dtype=torch.int64))

        lines = self.java("RunProgram", "model.pt2").stdout.splitlines()
        for line, wanted in zip(lines, expected, strict=True):
            sizes, elements = map(json.loads, re.fullmatch(r"\S+ (\[.*\]): (\[.*\])", line).groups())
            torch.testing.assert_close(torch.tensor(elements).view(sizes), wanted.float())

    def test_a_missing_model_is_reported(self):
        self.assertRegex(self.java("RunProgram", "missing.pt2", status=1).stderr, r"^io: .*missing\.pt2")

    def test_lines_are_short_and_imports_are_used(self):
        for source in SOURCES:
            text = source.read_text()
            self.assertEqual([line for line in text.splitlines() if len(line) > 120], [], source)
            for name in re.findall(r"^import .*\.(\w+);", text, re.MULTILINE):
                self.assertGreater(len(re.findall(rf"\b{name}\b", text)), 1, f"{source} does not use {name}")


if __name__ == "__main__":
    unittest.main()
