"""A cabal project of the user's own, with the manual's Haskell programs."""

import os
import re

from clients import Case, instructions
from manual import PAGES, TUTORIALS, sample, samples

EXECUTABLE = """
executable {0}
  main-is:          {0}.hs
  build-depends:    base, torch-capi
  ghc-options:      -Wall -Werror -threaded
  default-language: Haskell2010
"""


class Cabal(Case):
    def test_it_depends_on_the_installed_package(self):
        prefix = self.install_and_move()
        pages = [page for page in PAGES if page not in TUTORIALS.values()]  # tests/bindings/haskell runs those
        programs = {
            f"sample{n}": text for n, text in enumerate(t for page in pages for t in samples(page, "haskell"))
        }
        self.assertIn("sort_tlb", programs["sample0"])
        package = "cabal-version: 2.4\nname: mine\nversion: 1\n" + "".join(map(EXECUTABLE.format, programs))
        (self.folder / "mine.cabal").write_text(package)
        self.shell(instructions("sh", "--cabal-project"), PATH=f"{prefix}/bin:{os.environ['PATH']}")
        (self.folder / "config").write_text("")  # the usual one contacts a package server
        for name, text in programs.items():
            (self.folder / f"{name}.hs").write_text(text)
        for name, text in programs.items():
            command = ["cabal", "--config-file=config", "run", "-v0", "--disable-optimization", name]
            said = self.run_program(*command, CABAL_DIR=self.folder / "cabal")
            self.assertEqual(said, re.search(r"print .* -- (.*\n)", text)[1])

    def test_one_line_gives_a_project_the_package_libtorch_ffi(self):
        line = sample("docs/guides/hasktorch.md", "cabal", "packages").replace(
            "PREFIX", str(self.install_and_move())
        )
        (self.folder / "cabal.project").write_text("packages: .\n" + line)
        program = EXECUTABLE.format("Main").replace("torch-capi", "libtorch-ffi >= 2.0.2.0 && < 2.0.3")
        (self.folder / "mine.cabal").write_text("cabal-version: 2.4\nname: mine\nversion: 1\n" + program)
        (self.folder / "Main.hs").write_text(
            "import Torch.Internal.Managed.Native\nimport Torch.Internal.Managed.Type.Tensor\n"
            "main :: IO ()\nmain = print =<< tensor_item_double =<< sum_t =<< eye_l 3\n"
        )
        (self.folder / "config").write_text("")
        command = ["cabal", "--config-file=config", "run", "-v0", "--disable-optimization", "Main"]
        self.assertEqual(self.run_program(*command, CABAL_DIR=self.folder / "cabal"), "3.0\n")
