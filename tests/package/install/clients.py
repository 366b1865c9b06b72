"""A user's own folder, with a space in its name, and the README's C program in it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import sample

BUILD = Path(os.environ["CAPI_BUILD"])
LIBTORCH = Path(os.environ["CAPI_TEST_LIB"])
VERSION = os.environ["CAPI_TEST_VERSION"]
SORTED = "3 2 1\n"


def instructions(language, holding):
    return sample("docs/start/installing.md", language, holding)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a client ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "sort.c").write_text(sample("README.md", "c", "int main"))

    def run_program(self, *command, status=0, **variables):
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("CAPI_", "LD_LIBRARY_PATH", "PYTHONPATH"))
        }
        given = {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, cwd=self.folder, env=inherited | given, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
        return done.stdout + (done.stderr if status else "")

    def shell(self, script, **variables):
        return self.run_program("bash", "-euc", script, **variables)

    def install_and_move(self):
        (BUILD / "install_manifest.txt").unlink(missing_ok=True)  # it is root's after `sudo cmake --install`
        self.shell(instructions("sh", "cmake --install"), prefix=self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved prefix")

    def build_with_cmake(self, project, *settings, **variables):
        """Gives the program."""
        (self.folder / "CMakeLists.txt").write_text(project)
        self.run_program("cmake", "-G", "Ninja", "-B", "client", *settings, **variables)
        self.run_program("cmake", "--build", "client", "--parallel", str(len(os.sched_getaffinity(0))), **variables)
        return self.folder / "client/sort"

    def build_against(self, prefix):
        return self.build_with_cmake(instructions("cmake", "find_package"), f"-DCMAKE_PREFIX_PATH={prefix}")

    def loaded_by(self, program, library):
        (line,) = (line for line in self.run_program("ldd", program).splitlines() if f"\t{library} => " in line)
        return Path(line.split(" => ")[1].rsplit(" (", 1)[0])
