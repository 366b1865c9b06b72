"""The website that scripts/site builds from the manual."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import PAGES, ROOT

SHARE = Path(os.environ["CAPI_BUILD"]).resolve() / "share/torch_capi"
MANIFEST = json.loads((SHARE / "manifest.json").read_text())


def temporary_folder(add_cleanup):
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    return Path(folder.name)


def build_site(root, build):
    return subprocess.run([root / "scripts/site", build], capture_output=True, text=True)


class WholeSite(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        build = temporary_folder(cls.addClassCleanup)
        (build / "share").symlink_to(SHARE.parent)
        result = build_site(ROOT, build)
        if result.returncode:
            raise AssertionError(result.stderr)
        cls.site = build / "site"
        cls.pages = {str(page.relative_to(cls.site)): page.read_text() for page in cls.site.rglob("*.html")}
        cls.index = json.loads((cls.site / "search/search_index.json").read_text())["docs"]

    def test_each_page_of_the_manual_is_in_the_navigation_and_the_search_index(self):
        indexed = {entry["location"] for entry in self.index}
        navigation = self.pages["index.html"].partition("<article")[0]
        for source in [*PAGES, "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE"]:
            page = source.removesuffix(".md").replace("README", "index") + ".html"
            self.assertTrue(page in self.pages and page in indexed, page)
            self.assertTrue(f'href="{page}"' in navigation, page)

    def test_each_hand_written_function_has_a_section_that_the_search_finds(self):
        sections = {
            re.sub("<.*?>", "", entry["title"]): entry["location"]
            for entry in self.index
            if entry["location"].startswith("docs/api/runtime/")
        }
        for name in (function["name"] for function in MANIFEST["functions"] if function["kind"] != "operator"):
            page, anchor = sections[name].split("#")
            self.assertTrue(f'<h2 id="{anchor}"><code>{name}</code>' in self.pages[page], name)

    def test_the_search_finds_each_function_of_each_operator(self):
        words = {
            re.sub("<.*?>", "", entry["title"]): re.findall(r"\w+", entry["text"])
            for entry in self.index
            if entry["location"].startswith("docs/api/operators/")
        }
        for function in MANIFEST["functions"]:
            if function["kind"] == "operator":
                self.assertIn(function["name"], words[function["operator"].removeprefix("aten::")])

    def test_a_link_to_a_source_file_or_folder_shows_it(self):
        self.assertTrue('href="examples/c/train.c.html"' in self.pages["index.html"])
        self.assertTrue("capi/capi.h" in self.pages["examples/c/train.c.html"])
        self.assertTrue('href="examples/lua/index.html"' in self.pages["index.html"])
        self.assertTrue('href="train.lua.html"' in self.pages["examples/lua/index.html"])

    def test_no_page_loads_anything_from_another_host(self):
        for page, html in self.pages.items():
            self.assertEqual(re.findall(r'<(?:script|link|img)\b[^>]*="(?:https?:)?//[^>]*', html), [], page)


class ChangedSources(unittest.TestCase):
    """These build a copy of the sources, with an empty function reference to save time."""

    def setUp(self):
        folder = temporary_folder(self.addCleanup)
        self.root, self.build = folder / "sources", folder / "build"
        self.root.mkdir()
        (ROOT / ".venv-site").mkdir(exist_ok=True)
        for path in ROOT.iterdir():
            if path.name in ("docs", "scripts", "site"):
                shutil.copytree(path, self.root / path.name)
            elif path.is_file():
                shutil.copy(path, self.root)
            else:
                (self.root / path.name).symlink_to(path)
        share = self.build / "share/torch_capi"
        share.mkdir(parents=True)
        (share / "reference.md").write_text("# Reference\n")
        (share / "manifest.json").write_text(json.dumps({**MANIFEST, "functions": []}))

    def build_with(self, markdown):
        with (self.root / "docs/guides/tensors.md").open("a") as page:
            page.write(f"\n{markdown}\n")
        return build_site(self.root, self.build)

    def assert_fails(self, result, *messages):
        self.assertNotEqual(result.returncode, 0)
        for message in messages:
            self.assertIn(message, result.stderr)

    def test_a_broken_link_to_a_page_fails_the_build(self):
        self.assert_fails(self.build_with("[a](absent.md)"), "absent.md", "with 1 warnings")

    def test_a_broken_link_to_a_source_file_or_folder_fails_the_build(self):
        result = self.build_with("[a](../../examples/absent.c) [b](../../examples/nowhere)")
        self.assert_fails(result, "absent.c", "nowhere", "with 2 warnings")

    def test_a_broken_anchor_fails_the_build(self):
        result = self.build_with("[a](autograd.md#absent) [b](#nowhere)")
        self.assert_fails(result, "#absent", "#nowhere", "with 2 warnings")

    def test_anchors_and_lists_are_those_of_github(self):
        headings = "## C++ & `a::b_c`\n\n## Twice\n\n## Twice\n\n[a](#c--ab_c) [b](#twice-1)\n\n"
        result = self.build_with(
            headings + "1. One\n\n   ```\n   - [code](../../LICENSE)\n   ```\n\n   More\n2. Two"
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        html = (self.build / "site/docs/guides/tensors.html").read_text()
        items = re.findall(r"(?s)<li>(.*?)</li>", html.rpartition("<ol>")[2].partition("</ol>")[0])
        words = [re.sub("<.*?>", "", item).split() for item in items]
        self.assertEqual(words, [["One", "-", "[code](../../LICENSE)", "More"], ["Two"]])

    def test_a_folder_that_is_not_built_yet_is_explained(self):
        self.assert_fails(build_site(self.root, self.root / "unbuilt"), "reference.md", "Build the library first")


if __name__ == "__main__":
    unittest.main()
