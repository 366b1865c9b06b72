"""An installed prefix that has been moved, and an archive that has been unpacked."""

import os
import re

from clients import BUILD, LIBTORCH, SORTED, VERSION, Case, instructions
from manual import ROOT, sample


class Prefix(Case):
    def setUp(self):
        super().setUp()
        self.prefix = self.install_and_move()

    def test_a_project_in_c_alone_finds_both_libraries(self):
        (self.folder / "old.c").write_text(
            sample("docs/reference/thc.md", "c", "int main").replace("<THC/THC.h>", "<THC.h>")
        )
        more = """
            add_executable(old old.c)
            target_link_libraries(old PRIVATE torch_capi::torch_capi_thc)
            file(WRITE "${CMAKE_BINARY_DIR}/said" "${torch_capi_LIBTORCH_VERSION} ${torch_capi_MANIFEST}")"""
        program = self.build_with_cmake(
            instructions("cmake", "find_package") + more, f"-DCMAKE_PREFIX_PATH={self.prefix}"
        )
        self.assertEqual(self.run_program(program), SORTED)
        self.assertEqual(self.run_program(program.with_name("old")), "18\n")
        self.assertEqual(self.loaded_by(program, "libtorch_capi.so.1").parent, self.prefix / "lib")
        self.assertEqual(
            self.loaded_by(program.with_name("old"), "libtorch_capi_thc.so.1").parent, self.prefix / "lib"
        )
        self.assertEqual(
            program.with_name("said").read_text(), f"{VERSION} {self.prefix}/share/torch_capi/manifest.json"
        )
        self.assertNotIn("CMAKE_CXX_COMPILER:", program.with_name("CMakeCache.txt").read_text())

    def test_pkg_config_finds_it(self):
        self.assertEqual(self.shell(instructions("sh", "pkg-config"), prefix=self.prefix), SORTED)
        self.assertEqual(self.loaded_by("a.out", "libtorch_capi.so.1").parent, self.prefix / "lib")

    def test_the_command_gives_a_builds_flags_and_folders(self):
        path = f"{self.prefix}/bin:{os.environ['PATH']}"
        self.assertEqual(self.shell(instructions("sh", "torch-capi --cflags"), PATH=path), SORTED)
        self.assertEqual(self.loaded_by("a.out", "libtorch_capi.so.1").parent, self.prefix / "lib")
        self.assertEqual(self.shell("torch-capi --prefix", PATH=path), f"{self.prefix}\n")
        self.assertIn("stand alone", self.run_program("torch-capi", "--prefix", "--libs", status=2, PATH=path))

    def test_no_text_in_it_names_the_checkout_or_the_first_prefix(self):
        for path in (ROOT, BUILD, self.folder):
            self.assertEqual(self.run_program("grep", "-rlIF", f"{path}/", self.prefix, status=1), "")

    def test_no_binary_looks_for_libraries_in_the_working_folder(self):
        files = [
            path for root in (BUILD, self.prefix) for name in ("bin", "lib") for path in (root / name).glob("*")
        ]
        binaries = [path for path in files if path.is_file() and os.access(path, os.X_OK) or ".so" in path.suffixes]
        paths = re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", self.run_program("readelf", "--dynamic", *binaries))
        self.assertGreater(len(paths), 4)
        self.assertEqual(
            [path for path in paths if not all(entry.startswith(("/", "$ORIGIN")) for entry in path.split(":"))], []
        )

    def test_the_generator_makes_the_installed_manifest_of_the_installed_spec(self):
        data = self.prefix / "share/torch_capi"
        self.run_program(
            self.prefix / "bin/torch-capi-gen",
            *("--declarations", os.environ["CAPI_TEST_DECLARATIONS"], "--spec", data / "spec", "--output", "out"),
            *("--libtorch-include", os.environ["CAPI_TEST_INCLUDE"], "--libtorch-version", VERSION),
        )
        self.run_program("cmp", "out/share/torch_capi/manifest.json", data / "manifest.json")

    def test_another_release_is_refused_with_both_named(self):
        (self.folder / "other.c").write_text(
            "unsigned long aoti_torch_abi_version(void) { return 0x030C01UL << 40; }"
        )
        self.shell("cc -shared -fPIC other.c -o other.so")
        program = self.build_against(self.prefix)
        both = rf"built with LibTorch {VERSION}, but has been loaded with LibTorch 3\.12\.1, from ./other.so"
        both += f'. To fix this, run "pip install torch=={VERSION}"'
        self.assertRegex(self.run_program(program, LD_PRELOAD="./other.so"), both)
        self.assertRegex(
            self.run_program(self.prefix / "bin/torch-capi", "--info", status=1, LD_PRELOAD="./other.so"), both
        )

    def test_a_libtorch_that_lacks_symbols_gets_our_message_and_not_the_loaders(self):
        program = self.build_against(self.prefix)
        library = self.prefix / "lib/libtorch_capi.so.1"
        library.write_bytes(library.read_bytes().replace(b"_ZN2at4_ops4sort4call", b"_ZN2at4_ops4gone4call"))
        self.assertRegex(self.run_program(program), "build that lacks _ZN2at4_ops4gone.*--force-reinstall")


class Archive(Case):
    def test_it_works_where_it_is_unpacked_and_with_another_copy_of_libtorch(self):
        self.shell(instructions("sh", "cpack"), archives=self.folder / "archives")
        (archive,) = (self.folder / "archives").glob(f"torch-capi-*-libtorch-{VERSION}-*.tar.gz")
        self.run_program("tar", "-xf", archive)
        (prefix,) = self.folder.glob("torch-capi-*")
        program = self.build_against(prefix)
        self.assertEqual(self.run_program(program), SORTED)
        self.assertEqual(self.loaded_by(program, "libc10.so"), LIBTORCH / "libc10.so")

        # Only its smallest library is a true copy, to spare gigabytes.
        copy = self.folder / "elsewhere/torch/lib"
        copy.mkdir(parents=True)
        is_wheel = LIBTORCH.parent.name == "torch"  # which finds CUDA's libraries in the packages beside it
        folders = {LIBTORCH: copy} | ({LIBTORCH.parents[1]: copy.parents[1]} if is_wheel else {})
        for original, place in folders.items():
            for entry in original.iterdir():
                if entry.name not in ("libc10.so", "torch"):
                    (place / entry.name).symlink_to(entry)
        (copy / "libc10.so").write_bytes((LIBTORCH / "libc10.so").read_bytes())
        self.shell(instructions("sh", "ln -s"), prefix=prefix, libtorch=copy)
        self.assertEqual(self.run_program(program), SORTED)
        self.assertEqual(self.loaded_by(program, "libc10.so").resolve(), copy / "libc10.so")
        loaded = self.run_program("ldd", program)
        for original in folders:
            self.assertNotIn(f"=> {original}/", loaded)
