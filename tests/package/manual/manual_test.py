"""The manual's whole programs, its links and its names. The fragments of C are in the programs beside this file."""

import json
import re
import unittest
from pathlib import Path

from clients import BUILD, Case
from manual import PAGES, ROOT, blocks, sample, samples

MANIFEST = json.loads((BUILD / "share/torch_capi/manifest.json").read_text())

# The pages whose samples other tests run, by language.
RUN_ELSEWHERE = {
    "haskell": {"README.md", "docs/guides/haskell.md"},
    "python": {"docs/guides/haskell.md", "docs/guides/writing-a-binding.md"},
    "lua": {"docs/guides/writing-a-binding.md"},
    "cmake": {"docs/start/installing.md"},
    "cabal": {"docs/start/installing.md"},
    "console": {"docs/concepts/calling.md"},
}

# Names of PyTorch's that look like ours.
PYTORCHS = {"process_group", "weights_only", "memory_stats", "memory_allocated", "manual_seed_all", "grad_avg"}


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(Case):
    def test_the_readmes_program_sorts(self):
        self.assertEqual(self.shell(sample("README.md", "sh", "cc sort.c")), "3 2 1\n")

    def test_the_thc_program_rounds_halves_up(self):
        (self.folder / "old.c").write_text(sample("docs/reference/thc.md", "c", "int main"))
        self.assertEqual(self.shell(sample("docs/reference/thc.md", "sh", "cc old.c")), "18\n")

    def test_the_command_prints_what_is_shown(self):
        command, shown = sample("docs/concepts/calling.md", "console", "$").split("\n", 1)
        self.assertEqual(self.shell(command.replace("$ ", "build/bin/")), shown)

    def test_no_sample_goes_untested(self):
        programs = "".join(path.read_text() for path in Path(__file__).parent.glob("*.c"))
        for page in PAGES:
            for number, text in enumerate(samples(page, "c"), 1):
                if "int main" in text:
                    self.assertIn(page, ("README.md", "docs/reference/thc.md"))
                else:
                    self.assertTrue(f'#include "{Path(page).stem}_{number}.inc"' in programs, (page, number))
            for language in {language for language, _ in blocks(page)} - {"", "c", "sh"}:
                self.assertIn(page, RUN_ELSEWHERE[language])

    def test_each_link_leads_somewhere_and_the_readme_lists_each_page(self):
        for page in PAGES:
            path = ROOT / page
            for file, anchor in re.findall(
                r"\]\(([^)#\s]*)#?([^)\s]*)\)", re.sub(r"(?s)```.*?```", "", path.read_text())
            ):
                target = path.parent / file if file else path
                self.assertTrue(target.exists(), (page, file))
                self.assertTrue(not anchor or anchor in anchors(target), (page, file, anchor))
        self.assertEqual(
            {*re.findall(r"^\| \[.*?\]\((.*?)\)", (ROOT / PAGES[0]).read_text(), re.MULTILINE)}, {*PAGES[1:]}
        )

    def test_each_function_that_is_named_exists(self):
        names = {function["name"] for function in MANIFEST["functions"]}
        objects = "|".join({f["name"].split("_")[0] for f in MANIFEST["functions"] if f["kind"] == "runtime"})
        for page in PAGES:
            named = re.findall(rf"`(?:capi_(?:[um]_)?)?((?:{objects})_\w*[^\W_])`", (ROOT / page).read_text())
            self.assertEqual({*named} - names - {*MANIFEST["types"]} - PYTORCHS, set(), page)

    def test_the_reference_has_each_hand_written_function(self):
        reference = (BUILD / "share/torch_capi/reference.md").read_text()
        for declarations in [ROOT / "spec/layers.yaml", *(ROOT / "spec/runtime").glob("*/*.yaml")]:
            names = re.findall(r"^- declare: (?:>-\s+)?(\w+)", declarations.read_text(), re.MULTILINE)
            self.assertTrue(names, declarations)
            for name in names:
                self.assertTrue(re.search(rf"### `{name}`\n[^#]*capi_([um]_)?{name}\(", reference), name)


if __name__ == "__main__":
    unittest.main()
