"""examples/c/classify.c, and the samples of the guide to programs."""

import contextlib
import subprocess

import torch
from binding import BUILD, capi
from manual import samples
from programs import Function, ProgramTestCase, call
from torch.testing import assert_close


class Examples(ProgramTestCase):
    def test_classify_prints_the_likeliest_classes(self):
        module = Function(lambda m, x: m.linear((x / 255).mean((0, 1))).softmax(0), linear=torch.nn.Linear(3, 5))
        image = torch.randint(256, (5, 7, 3), dtype=torch.uint8)
        model = self.export(
            module, image[1:, 1:].clone(), dynamic=[dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)]
        )
        files = (
            self.write(b"a\r\nb\r\nc\r\nd\r\ne", "labels"),
            self.write(b"P6 7 5 255\n" + image.numpy().tobytes()),
        )
        expected = [f"{100 * p:5.1f}%  {'abcde'[i]}" for p, i in zip(*module(image).topk(3), strict=True)]
        self.assertEqual(
            subprocess.check_output([BUILD / "bin/classify_c", model, *files], text=True).splitlines(), expected
        )

    def test_the_guides_export_takes_another_batch(self):
        names, x = {}, torch.randn(5, 1, 2, 2)
        with contextlib.chdir(self.folder):
            exec("".join(samples("docs/guides/programs.md", "python")), names)
            assert_close(call(capi.program_load("model.pt2", None, None), x), names["model"](x))
