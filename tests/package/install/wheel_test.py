"""The wheel and the archive of scripts/package, and pip with a git URL or a checkout."""

import functools
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from clients import LIBTORCH, SORTED, VERSION, Case, instructions
from manual import ROOT

PACKAGES = LIBTORCH.parents[1]
PORTABLE = ROOT / ".cache/portable"
# What the tag manylinux_2_28 allows.
NEWEST = {"GLIBC": (2, 28), "GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11), "GCC": (7, 0, 0)}
SYSTEMS = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so\.\d|ld-linux-x86-64\.so\.2")
FORKS = """
#include <capi/capi.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  int status = 1;
  if (fork() == 0) _exit(capi_threads_set_count(2) != NULL);
  wait(&status);
  return status != 0;
}
"""


@functools.cache
def built():
    """The wheel and the archive."""
    subprocess.run([ROOT / "scripts/package", "--preset", "ci", "--libtorch", sys.executable], check=True)
    return [next((ROOT / "build-package/dist").glob(pattern)) for pattern in ("*.whl", "*.tar.gz")]


class WithPip(Case):
    def environment_with_torch(self, beside):
        """Gives a PATH. The torch is this Python's, either in the new site-packages or in a second one."""
        self.run_program(sys.executable, "-m", "venv", "env")
        (packages,) = self.folder.glob("env/lib/*/site-packages")
        if beside:
            for entry in PACKAGES.iterdir():
                if not entry.name.startswith(("pip", "setuptools", "_distutils", "distutils", "pkg_resources")):
                    (packages / entry.name).symlink_to(entry)
        (packages / "others.pth").write_text(f"{PACKAGES}\n")
        return f"{self.folder}/env/bin:/usr/bin:/bin"

    def check_the_readmes_program(self, path):
        self.assertEqual(self.shell(instructions("sh", "torch-capi --cflags"), PATH=path), SORTED)
        prefix = Path(self.shell("torch-capi --prefix", PATH=path).strip())
        self.assertIn(self.folder / "env", prefix.parents)
        self.assertEqual(self.loaded_by("a.out", "libtorch_capi.so.1").parent, prefix / "lib")
        self.assertIn(prefix, self.loaded_by("a.out", "libc10.so").parents)  # and so not where the build had it
        return prefix


class Wheel(WithPip):
    def install(self, beside=True):
        path = self.environment_with_torch(beside)
        self.shell('pip install --no-index "$wheel"', PATH=path, wheel=built()[0])
        return path

    def test_it_is_for_any_python_and_for_one_torch(self):
        self.assertRegex(built()[0].name, r"^torch_capi-[\d.]+-py3-none-manylinux_2_28_x86_64\.whl$")
        with zipfile.ZipFile(built()[0]) as wheel:
            (metadata,) = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("/METADATA"))
            self.assertIn("torch_capi_prefix/lib/libtorch_capi_cuda.so", wheel.namelist())
            self.assertIn("torch_capi_prefix/share/doc/torch_capi/licenses/cli11/LICENSE", wheel.namelist())
        self.assertEqual(re.findall("^Requires-Dist: (.*)", metadata, re.MULTILINE), [f"torch=={VERSION}"])

    def test_c_cmake_and_pkg_config_find_it_and_it_finds_torch(self):
        path = self.install()
        prefix = self.check_the_readmes_program(path)
        self.assertEqual(self.run_program(self.build_against(prefix)), SORTED)
        self.assertEqual(self.shell(instructions("sh", "pkg-config"), prefix=prefix), SORTED)
        self.assertIn(f"LibTorch in use: {VERSION}, {LIBTORCH}", self.shell("torch-capi --info", PATH=path))
        self.assertIn("sort_tlb(", self.shell("torch-capi sort", PATH=path))
        packages = re.findall('"(.*)"', self.shell("torch-capi --cabal-project", PATH=path))
        self.assertEqual(
            [file.name for folder in packages for file in Path(folder).glob("*.cabal")],
            ["torch-capi.cabal", "libtorch-ffi.cabal"],
        )
        trained = self.run_program("env/bin/python3", ROOT / "examples/python/train.py", prefix)
        self.assertIn("all data: loss", trained)

    def test_it_finds_a_torch_in_another_site_packages(self):
        self.check_the_readmes_program(self.install(beside=False))

    def test_a_child_that_is_forked_before_any_thread_may_use_several(self):
        (self.folder / "sort.c").write_text(FORKS)
        self.assertEqual(self.shell(instructions("sh", "torch-capi --cflags"), PATH=self.install()), "")

    def test_it_runs_on_glibc_2_28_and_an_old_libstdcxx(self):
        path = self.install()
        compiler = PORTABLE / "tools/bin/x86_64-conda-linux-gnu-gcc"
        flags = "-Wl,--allow-shlib-undefined -specs=builtin.specs"
        self.shell(f'eval "$cc" sort.c "$(torch-capi --cflags --libs)" {flags}', PATH=path, cc=compiler)
        glibc = PORTABLE / "tools/x86_64-conda-linux-gnu/sysroot/lib64"
        folders = f"{glibc}:{PORTABLE}/runtime/lib:{PORTABLE}/tools/lib"
        loader = [glibc / "ld-linux-x86-64.so.2", "--library-path", folders]
        loaded = self.run_program(*loader, "--list", "./a.out")
        self.assertIn(f"{glibc}/libc.so.6", loaded)
        self.assertIn(f"{PORTABLE}/runtime/lib/libstdc++.so.6", loaded)
        self.assertEqual(self.run_program(*loader, "./a.out"), SORTED)

    def test_no_binary_needs_more_than_manylinux_2_28_has(self):
        self.run_program(sys.executable, "-m", "zipfile", "-e", built()[0], "wheel")
        self.run_program("tar", "-xf", built()[1])
        for prefix in (self.folder / "wheel/torch_capi_prefix", *self.folder.glob("torch-capi-*")):
            binaries = [*prefix.glob("bin/*"), *prefix.glob("lib/*.so*")]
            self.assertGreaterEqual(len(binaries), 7)
            said = self.run_program("readelf", "--dynamic", "--version-info", "--wide", *binaries)
            versions = set(re.findall(r"Name: ([A-Z]+)_([\d.]+)  Flags", said))
            self.assertIn("GLIBCXX", dict(versions))
            too_new = [(name, text) for name, text in versions if tuple(map(int, text.split("."))) > NEWEST[name]]
            self.assertEqual(too_new, [])
            needed = set(re.findall(r"Shared library: \[(.*)\]", said))
            self.assertEqual([n for n in needed if not SYSTEMS.fullmatch(n) and not (LIBTORCH / n).exists()], [])
            searched = ":".join(re.findall(r"Library r(?:un)?path: \[(.*)\]", said)).split(":")
            self.assertEqual([folder for folder in searched if not folder.startswith("$ORIGIN")], [])


class GitUrl(WithPip):
    def test_pip_builds_it_from_the_last_commit(self):
        path = self.environment_with_torch(beside=True)
        self.shell(instructions("sh", "git+file"), PATH=path, checkout=ROOT)
        self.check_the_readmes_program(path)


class WithoutIsolation(WithPip):
    def test_pip_builds_it_for_the_installed_torch(self):
        path = self.environment_with_torch(beside=True)
        self.shell(instructions("sh", "--no-build-isolation"), PATH=path, checkout=ROOT)
        prefix = self.check_the_readmes_program(path)
        self.assertIn(
            f"LibTorch in use: {VERSION}, {LIBTORCH}", self.run_program(prefix / "bin/torch-capi", "--info")
        )
