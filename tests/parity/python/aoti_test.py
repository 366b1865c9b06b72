"""AOTInductor packages, beside the models that they were compiled from."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from binding import BUILD, capi
from compare import FileTestCase
from models_test import CUSTOM_OPS, named
from torch.testing import assert_close
from torch.utils import _pytree as pytree


class Model(torch.nn.Module):
    """`image` is exported as channels-last, and is written to."""

    def __init__(self):
        super().__init__()
        self.linear = torch.nn.Linear(4, 3)
        self.convolution = torch.nn.Conv2d(2, 2, 1)

    def forward(self, x, y, image, rows):
        image.add_(1)
        return self.linear(x).relu() + y[rows], x.sum(1), self.convolution(image) * x[:, 0, None, None, None]


def inputs_for(batch, side=5):
    image = torch.randn(batch, 2, side, side).contiguous(memory_format=torch.channels_last)
    return [torch.randn(batch, 4), torch.randn(6, 3), image, torch.tensor([4])]


# Compiled code must find LibTorch in a host that has only loaded us, and privately.
WITHOUT_TORCH = """
import sys, torch_capi
library = torch_capi.load(sys.argv[1])
model = library.aoti_model_load(sys.argv[2], None, None)
library.operator_load_library(sys.argv[3])
library.release(model)
"""


COMPILE = """
import sys, torch
exported, configs = torch.export.load(sys.argv[1]), {"aot_inductor.precompile_headers": False}
torch._inductor.aoti_compile_and_package(exported, package_path=sys.argv[2], inductor_configs=configs)
"""


def compile_package(exported, path):
    """Inductor cannot compile with a space in torch's path or its cache's, so it gets a process and a link."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "packages").symlink_to(Path(torch.__file__).parents[1])
        torch.export.save(exported, f"{folder}/exported.pt2")
        places = {
            "PYTHONPATH": f"{folder}/packages:{os.environ['PYTHONPATH']}",
            "TORCHINDUCTOR_CACHE_DIR": f"{folder}/cache",
        }
        subprocess.run(
            [sys.executable, "-c", COMPILE, f"{folder}/exported.pt2", path], env=os.environ | places, check=True
        )


class AotInductor(FileTestCase):
    @classmethod
    def setUpClass(cls):
        cls.model = Model().eval()
        batch, side = torch.export.Dim("batch"), torch.export.Dim("side", max=50)
        shapes = ({0: batch}, None, {0: batch, 2: side, 3: side}, None)
        cls.exported = torch.export.export(cls.model, tuple(inputs_for(2)), dynamic_shapes=shapes)
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.path = f"{folder.name}/模型 1.pt2"
        compile_package(cls.exported, cls.path)
        cls.ours = capi.aoti_model_load(cls.path, None, None)

    def assert_runs(self, inputs):
        copies = [tensor.clone() for tensor in inputs]
        assert_close(capi.aoti_model_run(self.ours, inputs), list(self.model(*copies)))
        assert_close(inputs, copies)

    def test_it_runs_as_its_model_does(self):
        for batch, side in [(1, 1), (2, 5), (7, 50), (40, 3)]:
            self.assert_runs(inputs_for(batch, side))
        subprocess.run([sys.executable, "-c", WITHOUT_TORCH, BUILD, self.path, CUSTOM_OPS], check=True)
        self.assertEqual(named(capi.aoti_model_metadata(self.ours))["AOTI_DEVICE_KEY"], "cpu")
        self.assertEqual(pytree.treespec_loads(capi.aoti_model_call_spec(self.ours)[1]).num_leaves, 3)

    def test_any_strides_give_the_right_numbers(self):
        x, y, image, rows = inputs_for(4)
        self.assert_runs([x.t(), y[:1].expand(6, 3), image.contiguous(), rows])
        self.assert_runs([torch.randn(9, 8)[1::2, ::2], y._neg_view(), image.transpose(2, 3), rows])

    def test_an_input_that_it_was_not_compiled_for_is_refused(self):
        x, y, image, rows = inputs_for(3)
        for inputs, cause in [
            ([x], "has 1 tensors, but the model takes 4"),
            ([x.double(), y, image, rows], "at 0 a tensor of float64, but .* float32"),
            ([x[0], y, image, rows], r"at 0 a tensor of the sizes \[4\], but .* \[1 or more, 4\]"),
            ([x[:0], y, image[:0], rows], r"at 0 a tensor of the sizes \[0, 4\]"),
            ([x, y[1:], image, rows], r"at 1 .* compiled for \[6, 3\]"),
            ([x, y.to_sparse(), image, rows], "at 1"),
            ([x, y, image[1:], rows], "at 2 .* dimension 0 was compiled to share its size"),
            (inputs_for(3, 51), "at 2 .* 1 to 50"),
        ]:
            self.assert_fails("invalid_argument", cause, capi.aoti_model_run, self.ours, inputs)

    def test_a_failure_has_its_cause(self):
        inputs = [*inputs_for(2)[:3], torch.tensor([6])]
        self.assert_fails("runtime", "index out of bounds", capi.aoti_model_run, self.ours, inputs)

    def test_it_runs_in_a_forked_child(self):
        inputs = inputs_for(40, 50)
        self.assert_runs(inputs)
        self.assert_works_after_fork(lambda: self.assertEqual(len(capi.aoti_model_run(self.ours, inputs)), 3))

    def test_another_file_name_or_device_is_refused(self):
        self.assert_fails("io", "aoti_model_load", capi.program_load, self.path, None, None)
        self.assert_fails("io", "1.pt2' cannot be loaded", capi.aoti_model_load, self.path, "other", None)
        self.assert_fails("invalid_argument", "compiled for cpu", capi.aoti_model_load, self.path, None, "meta")
        self.assert_fails("io", "aoti_model_load", capi.weights_load, self.path, None)
        torch.export.save(self.exported, self.folder / "plain.pt2")
        self.assert_fails(
            "io", "no compiled model", capi.aoti_model_load, str(self.folder / "plain.pt2"), None, None
        )
