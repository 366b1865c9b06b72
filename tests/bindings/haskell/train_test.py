"""hs-bindings-example's train, on made-up IDX files and on Fashion-MNIST."""

import gzip
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import safetensors.torch
import torch
from manual import samples
from torch import nn

SCRIPTS = Path(__file__).parents[3] / "scripts"
FASHION = Path("/usr/share/datasets/fashion-mnist")


def idx(tensor):
    return struct.pack(f">HBB{tensor.dim()}I", 0, 8, tensor.dim(), *tensor.shape) + tensor.numpy().tobytes()


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = nn.Conv2d(1, 16, 3, padding=1), nn.Conv2d(16, 32, 3, padding=1)
        self.fc1, self.fc2 = nn.Linear(32 * 7 * 7, 128), nn.Linear(128, 10)

    def forward(self, x):
        for conv in (self.conv1, self.conv2):
            x = nn.functional.max_pool2d(conv(x).relu(), 2)
        return self.fc2(self.fc1(x.flatten(1)).relu())


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        command = [SCRIPTS / "cabal", os.environ["CAPI_BUILD"], "list-bin", "-v0", "train"]
        cls.program = subprocess.check_output(command, text=True).strip()

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def train(self, *arguments, status=0):
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout


class OnMadeUpImages(Case):
    samples = 300

    def setUp(self):
        super().setUp()
        torch.manual_seed(0)
        for split, count in (("train", self.samples), ("t10k", 50)):
            labels = torch.randint(3, [count], dtype=torch.uint8)
            images = torch.randint(60, [count, 8, 12], dtype=torch.uint8) + 90 * labels[:, None, None]
            (self.folder / f"{split}-images-idx3-ubyte.gz").write_bytes(gzip.compress(idx(images)))
            (self.folder / f"{split}-labels.idx1-ubyte").write_bytes(idx(labels))


class MadeUp(OnMadeUpImages):
    def test_a_resumed_run_equals_an_unbroken_one(self):
        self.train("--data", ".", "--epochs", "2", "--checkpoint", "whole")
        self.train("--data", ".", "--epochs", "1", "--checkpoint", "模型 1")
        first = (self.folder / "模型 1").read_bytes()
        said = self.train("--data", ".", "--epochs", "2", "--checkpoint", "模型 1")
        self.assertRegex(said, r"^resumed .* after epoch 1: .*\nepoch 2: test accuracy")
        self.assertNotEqual((self.folder / "模型 1").read_bytes(), first)
        self.assertEqual((self.folder / "模型 1").read_bytes(), (self.folder / "whole").read_bytes())

    def test_a_file_that_is_no_checkpoint_is_refused_and_kept(self):
        safetensors.torch.save_file({"x": torch.ones(1)}, self.folder / "train.safetensors")
        self.assertIn("lacks model.conv1.weight", self.train("--data", ".", status=1))
        self.assertEqual(list(safetensors.torch.load_file(self.folder / "train.safetensors")), ["x"])

    def test_bad_input_is_named(self):
        path = self.folder / "train-images-idx3-ubyte.gz"
        whole = path.read_bytes()
        for data, message in (
            (whole[:-20], "unexpected end of file"),
            (b"", "not an IDX file"),
            (gzip.decompress(whole)[:-1], "[300,8,12], and 28799 bytes"),
            (idx(torch.zeros(7, 8, 12, dtype=torch.uint8)), "not equally many"),
            (idx(torch.zeros(300, 8, 8, dtype=torch.uint8)), "of one size"),
        ):
            path.write_bytes(data)
            self.assertIn(message, self.train("--data", ".", status=1))
        path.unlink()
        self.assertIn("train-images", self.train("--data", ".", status=1))
        self.assertIn("nowhere", self.train("--data", "nowhere", status=1))
        self.assertIn("--epochs", self.train("--epochs", "many", status=1))


class UnderTorchrun(OnMadeUpImages):
    samples = 257  # the last batch leaves a rank with nothing

    def torchrun(self, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--no-python"]
        command = [*launcher, "--master-addr=127.0.0.1", f"--master-port={port}", self.program, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_two_ranks_train_and_resume_as_one_process_does(self):
        self.train("--data", ".", "--epochs", "2", "--checkpoint", "alone")
        said = "".join(self.torchrun("--data", ".", "--epochs", n, "--checkpoint", "shared") for n in "12")
        self.assertEqual(
            re.findall(r"^(?:resumed|epoch \d)", said, re.MULTILINE), ["epoch 1", "resumed", "epoch 2"]
        )
        alone, shared = (safetensors.torch.load_file(self.folder / name) for name in ("alone", "shared"))
        torch.testing.assert_close(shared, alone, rtol=1e-3, atol=1e-4)


class FashionMnist(Case):
    def test_it_reaches_88_percent_and_python_agrees(self):
        subprocess.run([SCRIPTS / "install-packages", "data"], check=True)
        said = self.train("--epochs", "2")
        self.assertIn("epoch 1, batch 100 of 469: loss", said)
        percent = float(re.search(r"epoch 2: test accuracy ([\d.]+)%", said)[1])
        self.assertGreaterEqual(percent, 88)

        network = Network()
        (loading,) = samples("docs/guides/haskell.md", "python")
        path = repr(str(self.folder / "train.safetensors"))
        exec(loading.replace('"train.safetensors"', path), {"safetensors": safetensors, "network": network})
        images, labels = (
            torch.frombuffer(bytearray(gzip.decompress((FASHION / name).read_bytes())), dtype=torch.uint8)[start:]
            for name, start in (("t10k-images-idx3-ubyte.gz", 16), ("t10k-labels-idx1-ubyte.gz", 8))
        )
        with torch.inference_mode():
            guesses = torch.cat([network(batch / 255).argmax(1) for batch in images.view(-1, 1, 28, 28).split(250)])
        self.assertAlmostEqual(100 * (guesses == labels).double().mean().item(), percent, delta=0.05)
