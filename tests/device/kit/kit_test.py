"""Packs the kit for a GPU machine, and rehearses it outside the checkout.

With CAPI_TEST_WHOLE_KIT set to the Python of another installation of PyTorch, that one runs all of it. Otherwise
this Python runs all but the slowest parts.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

OTHER_PYTHON = os.environ.get("CAPI_TEST_WHOLE_KIT")


class Kit(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(suffix=" elsewhere"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.archive = cls.folder / "kit.tar.gz"
        subprocess.run([Path(__file__).with_name("pack.sh"), os.environ["CAPI_BUILD"], cls.archive], check=True)
        subprocess.run(["tar", "xf", cls.archive], cwd=cls.folder, check=True)
        cls.kit = cls.folder / "torch-capi-gpu-kit"

    def run_kit(self, *options, status=0):
        # With no PATH, it can use no compiler or other tool of this machine.
        command = [OTHER_PYTHON or sys.executable, self.kit / "run.py", *options]
        done = subprocess.run(command, cwd=self.folder, env={"PATH": "/nowhere"}, capture_output=True, text=True)
        report = (self.folder / "gpu-report.md").read_text()
        self.assertEqual(done.returncode, status, done.stdout + done.stderr + report)
        return report

    def replace(self, program, script):
        path = self.kit / "bin" / program
        self.addCleanup(path.rename(self.folder / program).rename, path)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def test_it_is_small_and_names_no_folder_of_this_machine_to_the_loader(self):
        self.assertLess(self.archive.stat().st_size, 50e6)
        for path in [*self.kit.glob("bin/*"), *self.kit.glob("lib/*")]:
            self.assertNotRegex(subprocess.check_output(["readelf", "-d", path], text=True), r"[\[:]/")

    def test_on_the_cpu(self):
        report = self.run_kit("--rehearse=cpu", *([] if OTHER_PYTHON else ["--only=^(AnyDevice|Training|NCCL)|/0"]))
        self.assertIn("This is not a GPU run", report)
        self.assertRegex(report, r"OnGpu\S+/0 \| passed")

    def test_on_the_stand_in(self):
        report = self.run_kit("--rehearse=stand-in", *([] if OTHER_PYTHON else ["--only=^(?!OnGpu|THC)"]))
        self.assertIn("This is not a GPU run", report)
        self.assertIn("| An optimized program: ResNet-18", report)

    def test_with_no_gpu_it_fails(self):
        self.replace("torch-capi", "echo 'GPUs: 0; there is no driver'")
        self.assertIn("there is no driver", self.run_kit(status=1))

    def test_a_skip_or_a_crash_is_a_failure_that_hides_no_other_test(self):
        for script, verdict in (("exit 77", "skipped"), ("kill -SEGV $$", "crashed with SIGSEGV")):
            with self.subTest(verdict):
                self.replace("thc_tests", f'[ "$1" = list ] && echo one || {script}')
                report = self.run_kit("--rehearse=stand-in", "--only=THC|ASeedGives", status=1)
                self.assertRegex(report, rf"(?s)1 of 2 failed.*THC.one \| {verdict}.*Numbers \| passed")
                self.doCleanups()


if __name__ == "__main__":
    unittest.main()
