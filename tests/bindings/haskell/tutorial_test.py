"""The Haskell tutorial, compiled by its own command against the package that is already built."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import tutorial
from manual import ROOT, TUTORIALS, sample


class Tutorial(unittest.TestCase):
    def test_it_prints_what_the_page_shows(self):
        with tempfile.TemporaryDirectory(prefix="a reader ") as folder:
            Path(folder, "build").symlink_to(os.environ["CAPI_BUILD"])
            Path(folder, "scripts").symlink_to(ROOT / "scripts")
            Path(folder, "Tutorial.hs").write_text(tutorial.program("haskell"))
            command = sample(TUTORIALS["haskell"], "sh", "ghc")
            done = subprocess.run(["bash", "-euc", command], cwd=folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(done.stdout, tutorial.shown("haskell"))

    def test_the_page_shows_what_pytorch_prints(self):
        self.assertEqual(tutorial.shown("haskell"), tutorial.by_pytorch("haskell"))
