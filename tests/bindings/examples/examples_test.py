"""What a reader is given: each binding within its size, its training program, and the manual's samples."""

import importlib.util
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from manual import samples

BUILD, LUAJIT = os.environ["CAPI_BUILD"], os.environ["CAPI_LUAJIT"]
ROOT = Path(__file__).resolve().parents[3]


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True)


class Examples(unittest.TestCase):
    def check_training(self, output):
        losses = [float(line.split()[-1]) for line in output]
        self.assertLess(losses[-1], losses[0] / 10)
        if importlib.util.find_spec("torch") is None:
            self.skipTest("the loss fell, but there is no PyTorch to compare it with")
        import torch
        from example_test import losses_in_pytorch

        torch.testing.assert_close(losses, list(losses_in_pytorch()), rtol=1e-3, atol=1e-6)

    def test_python_trains_as_pytorch_does_without_importing_it(self):
        done = run(sys.executable, "-X", "importtime", ROOT / "examples/python/train.py", BUILD)
        imported = re.findall(r"\| +(\w+)", done.stderr)
        self.assertIn("torch_capi", imported)
        self.assertNotIn("torch", imported)
        self.check_training(done.stdout.splitlines())

    def test_lua_trains_as_pytorch_does_beside_a_coroutine_in_no_grad(self):
        _before, *lines = run(LUAJIT, ROOT / "examples/lua/train.lua", BUILD).stdout.splitlines()
        self.check_training(lines)

    def test_the_manuals_samples_run(self):
        for language, command in [("python", [sys.executable, "-c"]), ("lua", [LUAJIT, "-e"])]:
            program = "".join(samples("docs/guides/writing-a-binding.md", language))
            self.assertIn("assert", program)
            subprocess.run([*command, program.replace('"build', f'"{BUILD}')], cwd=ROOT, check=True)

    def test_each_binding_is_as_small_as_the_manual_says(self):
        for path, lines in [("examples/python/torch_capi.py", 400), ("examples/lua/torch_capi.lua", 300)]:
            self.assertLessEqual(len((ROOT / path).read_text().splitlines()), lines, path)


if __name__ == "__main__":
    unittest.main()
