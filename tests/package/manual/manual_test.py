"""The manual's whole programs, its links and its names. The fragments of C are in the programs beside this file."""

import json
import re
import unittest
from pathlib import Path

import tutorial
from clients import BUILD, Case
from manual import PAGES, ROOT, TUTORIALS, blocks, sample, samples

MANIFEST = json.loads((BUILD / "share/torch_capi/manifest.json").read_text())
DOCUMENTS = [*PAGES, "CHANGELOG.md", "CONTRIBUTING.md"]

# The pages whose samples some test runs or compares, by language.
TESTED = {
    "haskell": {"README.md", "docs/guides/haskell.md", TUTORIALS["haskell"]},
    "python": {"docs/guides/programs.md", "docs/guides/haskell.md", "docs/guides/writing-a-binding.md"},
    "lua": {"docs/guides/writing-a-binding.md"},
    "cmake": {"docs/start/installing.md"},
    "cabal": {"docs/guides/hasktorch.md"},
    "console": {"docs/concepts/calling.md", *TUTORIALS.values()},
    "text": {*TUTORIALS.values()},
}

# Names of PyTorch's that look like ours.
PYTORCHS = {"process_group", "weights_only", "memory_stats", "memory_allocated", "manual_seed_all", "grad_avg"}
PYTORCHS |= {"quantized_lstm", "quantized_gru", "inference_mode"}
LIBTORCH_FFIS = set(re.findall(r"\w+", "".join(path.read_text() for path in ROOT.glob("spec/libtorch-ffi/*"))))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(Case):
    def test_the_readmes_program_sorts(self):
        self.assertEqual(self.shell("PATH=build/bin:$PATH; " + sample("README.md", "sh", "cc sort.c")), "3 2 1\n")

    def test_the_thc_program_rounds_halves_up(self):
        (self.folder / "old.c").write_text(sample("docs/reference/thc.md", "c", "int main"))
        self.assertEqual(self.shell(sample("docs/reference/thc.md", "sh", "cc old.c")), "18\n")

    def test_the_c_tutorial_prints_what_the_page_shows(self):
        (self.folder / "tutorial.c").write_text(tutorial.program("c"))
        self.assertEqual(self.shell(sample(TUTORIALS["c"], "sh", "cc tutorial.c")), tutorial.shown("c"))
        self.shell("cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -Ibuild/include tutorial.c")

    @tutorial.needs_pytorch
    def test_the_c_tutorial_shows_what_pytorch_prints(self):
        self.assertEqual(tutorial.shown("c"), tutorial.by_pytorch("c"))

    def test_the_command_prints_what_is_shown(self):
        for page in TESTED["console"]:
            command, shown = sample(page, "console", "$").removeprefix("$ ").split("\n", 1)
            self.assertEqual(self.shell(f"PATH=build/bin:$PATH; {command}"), shown, page)

    def test_no_sample_goes_untested(self):
        programs = "".join(path.read_text() for path in Path(__file__).parent.glob("*.c"))
        for page in PAGES:
            for number, text in enumerate(samples(page, "c"), 1):
                if page == TUTORIALS["c"]:
                    self.assertIn(text.removesuffix("}\n"), tutorial.program("c"))
                elif "int main" in text:
                    self.assertIn(page, ("README.md", "docs/reference/thc.md"))
                else:
                    self.assertTrue(f'#include "{Path(page).stem}_{number}.inc"' in programs, (page, number))
            for language in {language for language, _ in blocks(page)} - {"", "c", "sh"}:
                self.assertIn(page, TESTED[language])

    def test_each_link_leads_somewhere_and_the_readme_lists_each_page(self):
        for page in DOCUMENTS:
            path = ROOT / page
            for file, anchor in re.findall(
                r"\]\(([^)#\s]*)#?([^)\s]*)\)", re.sub(r"(?s)```.*?```", "", path.read_text())
            ):
                target = path.parent / file if file else path
                self.assertTrue(target.exists(), (page, file))
                self.assertTrue(not anchor or anchor in anchors(target), (page, file, anchor))
        self.assertEqual(
            {*re.findall(r"^\|.*?\| \[.*?\]\((.*?)\)", (ROOT / PAGES[0]).read_text(), re.MULTILINE)}, {*PAGES[1:]}
        )

    def test_each_function_that_is_named_exists(self):
        names = {function["name"] for function in MANIFEST["functions"]}
        objects = "|".join({f["name"].split("_")[0] for f in MANIFEST["functions"] if f["kind"] == "runtime"})
        for page in DOCUMENTS:
            named = re.findall(rf"`(?:capi_(?:[um]_)?)?((?:{objects})_\w*[^\W_])`", (ROOT / page).read_text())
            foreign = LIBTORCH_FFIS if page == "docs/guides/hasktorch.md" else PYTORCHS
            self.assertEqual({*named} - names - {*MANIFEST["types"]} - foreign, set(), page)

    def test_the_reference_has_each_hand_written_function(self):
        reference = (BUILD / "share/torch_capi/reference.md").read_text()
        for declarations in [ROOT / "spec/layers.yaml", *(ROOT / "spec/runtime").glob("*/*.yaml")]:
            names = re.findall(r"^- declare: (?:>-\s+)?(\w+)", declarations.read_text(), re.MULTILINE)
            self.assertTrue(names, declarations)
            for name in names:
                self.assertTrue(re.search(rf"### `{name}`\n[^#]*capi_([um]_)?{name}\(", reference), name)


if __name__ == "__main__":
    unittest.main()
