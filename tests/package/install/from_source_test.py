"""The library built anew, against a LibTorch that is no wheel."""

import os
import shutil

from clients import LIBTORCH, SORTED, Case, instructions
from manual import ROOT

# These only shorten the build.
QUICK = [
    *("-DCMAKE_BUILD_TYPE=Unoptimized", "-DCAPI_SHARDS=4"),
    *(f"-DCAPI_{part}=OFF" for part in ("BUILD_THC", "CUDA_TOOLKIT", "GLOO_INCLUDE")),
]


def copy_of_the_source(folder):
    ignored = shutil.ignore_patterns("build", "build-*", ".venv*", ".git", ".cache")
    return shutil.copytree(ROOT, folder, ignore=ignored, symlinks=True)


class FetchContent(Case):
    def test_from_a_git_url_with_a_plain_libtorch_folder_and_no_python(self):
        repository = copy_of_the_source(self.folder / "repository")
        self.shell("cd repository; git init -qb main; git add .; git -c user.name=test -c user.email= commit -qm1")

        plain = self.folder / "libtorch"
        plain.mkdir()
        (plain / "include").symlink_to(os.environ["CAPI_TEST_INCLUDE"])
        (plain / "lib").symlink_to(LIBTORCH)
        shutil.copy(os.environ["CAPI_TEST_DECLARATIONS"], self.folder / "given.yaml")

        traps = self.folder / "traps"
        traps.mkdir()
        for name in ("python", "python3", "pip"):
            (traps / name).write_text(f'#!/bin/sh\ntouch "{traps}/sprung"; exit 1\n')
            (traps / name).chmod(0o755)

        settings = [f"-DTORCH_CAPI_URL=file://{repository}", f"-DCAPI_LIBTORCH={plain}", *QUICK]
        program = self.build_with_cmake(
            instructions("cmake", "FetchContent"),
            *settings,
            f"-DCAPI_DECLARATIONS={self.folder}/given.yaml",
            PATH=f"{traps}:{os.environ['PATH']}",
        )
        self.assertEqual(self.run_program(program), SORTED)
        self.assertIn(self.folder / "client", self.loaded_by(program, "libtorch_capi.so.1").parents)
        self.assertFalse((traps / "sprung").exists())


class Conda(Case):
    def test_the_quick_start_with_conda_forges_pytorch(self):
        source = copy_of_the_source(self.folder / "source")
        said = self.run_program(source / "scripts/quickstart", "--cpu")
        self.assertRegex(said, r"(?s)From C .*indices:.*From Haskell .*indices")
        self.assertFalse((source / ".venv").exists())

        self.run_program("cmake", "--install", source / "build", "--prefix", "prefix")
        program = self.build_against(self.folder / "prefix")
        self.assertEqual(self.run_program(program), SORTED)
        self.assertEqual(self.loaded_by(program, "libtorch_cpu.so").parent, source / ".venv-cpu/lib")
