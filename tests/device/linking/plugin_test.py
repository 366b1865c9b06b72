"""One libtorch_capi.so, with and without its CUDA plug-in, and on a LibTorch with and without CUDA."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["CAPI_BUILD"])
LIBTORCH = Path(os.environ["CAPI_TEST_LIBTORCH"])
PRELUDE = """
import sys, torch_capi
lib = torch_capi.load(sys.argv[1])
def mapped(name): return name in open("/proc/self/maps").read()
def failure(function, *arguments):
    try: function(*arguments)
    except torch_capi.Error as error: return f"{error.kind}: {error.message}"
"""


class Plugin(unittest.TestCase):
    def setUp(self):
        self.prefix = Path(tempfile.mkdtemp(suffix=" [moved]"))
        self.addCleanup(shutil.rmtree, self.prefix)
        self.plugin = self.prefix / "lib/libtorch_capi_cuda.so"
        for name in ("bin/torch-capi", "lib/libtorch_capi.so.1", "lib/libtorch_capi_cuda.so"):
            (self.prefix / name).parent.mkdir(exist_ok=True)
            shutil.copy(BUILD / name, self.prefix / name)
        (self.prefix / "lib/libtorch_capi.so").symlink_to("libtorch_capi.so.1")
        (self.prefix / "share").symlink_to(BUILD / "share")

    def output(self, *command):
        variables = {"LD_PRELOAD": str(BUILD / "tests/stand-in/libcuda.so.1")}
        variables["PYTHONPATH"] = str(Path(__file__).parents[3] / "examples/python")
        return subprocess.check_output(command, env=os.environ | variables, text=True)

    def printed(self, code):
        return self.output(sys.executable, "-c", PRELUDE + code, self.prefix).splitlines()

    def info(self):
        return self.output(self.prefix / "bin/torch-capi", "--info")

    def test_neither_library_needs_one_of_cudas(self):
        for name in ("libtorch_capi.so", "libtorch_capi_thc.so"):
            needed = [
                line
                for line in self.output("readelf", "-d", BUILD / "lib" / name).splitlines()
                if "(NEEDED)" in line
            ]
            self.assertIn("libtorch.so", str(needed))
            self.assertNotRegex(str(needed), "cuda|libcu|libnv|nccl")

    def test_it_is_loaded_at_its_first_use(self):
        code = "lib.ones_lo([2], {'device': 'cuda'}); print(mapped('capi_cuda'))\n"
        code += "print(lib.cuda_device_name(1), mapped('capi_cuda'), lib.cuda_plugin_path(), sep='\\n')"
        self.assertEqual(self.printed(code), ["False", "Stand-in, not a GPU", "True", str(self.plugin)])
        self.assertIn("libtorch_capi_cuda.so\nGPUs: 2\nGPU 0: Stand-in", self.info())

    def test_without_it_gpus_work_and_its_functions_name_the_file(self):
        self.plugin.unlink()
        code = "print(lib.tensor_device(lib.ones_lo([2], {'device': 'cuda:1'})))\n"
        code += "print(failure(lib.cuda_graph_begin)); print(failure(lib.cuda_device_name, 0))\n"
        code += "print(failure(lib.process_group_new, 'nccl', '127.0.0.1', 1, 0, 1, 1))"
        device, *failures = self.printed(code)
        self.assertEqual((device, len(failures)), ("cuda:1", 3))
        for failure in failures:
            self.assertRegex(failure, "^unsupported: .*No such file")
            self.assertIn(str(self.plugin), failure)
        self.assertRegex(self.info(), "CUDA plug-in: .*libtorch_capi_cuda.so cannot be loaded")

    def test_one_of_another_release_is_refused(self):
        version = (Path(__file__).parents[3] / "spec/version.txt").read_text().strip().encode()
        self.plugin.write_bytes(self.plugin.read_bytes().replace(version + b"\0", b"9" + version[1:] + b"\0"))
        self.assertRegex(self.printed("print(failure(lib.cuda_graph_begin))")[0], "^unsupported: .* is not the one")

    def test_the_same_files_work_on_a_libtorch_without_cuda(self):
        # A CPU build differs in that its libtorch.so, which holds nothing, does not bring in libtorch_cuda.so.
        folder = self.prefix / "lib/torch_capi/libtorch"
        folder.mkdir(parents=True)
        link = ["cc", "-shared", "-xc", "/dev/null", "-Wl,-soname,libtorch.so", "-o", folder / "libtorch.so"]
        subprocess.run(link, check=True)
        code = (
            "print(lib.tensor_item(lib.sum_t(lib.ones_l([3]))), lib.cuda_device_count(), mapped('libtorch_cuda'))\n"
        )
        code += "lib.manual_seed(1); lib.memory_cache_trim(); print(failure(lib.cuda_graph_begin))"
        figures, failure = self.printed(code)
        self.assertEqual(figures, "3.0 0 False")
        self.assertRegex(failure, "^unsupported: .*this LibTorch is a CPU build")
        self.assertRegex(self.info(), "CUDA plug-in: .*this LibTorch is a CPU build")


if __name__ == "__main__":
    unittest.main()
