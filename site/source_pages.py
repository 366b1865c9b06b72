"""Pages for the source files and folders that the manual links to, which a git host would otherwise show."""

import posixpath
import re
from pathlib import Path

from github_markdown import CODE

LANGUAGES = {".h": "cpp", ".hs": "haskell", ".py": "python", ".txt": "text", "": "text"}
BUILD_PRODUCTS = {"__pycache__", "dist-newstyle"}

# Whole sources would crowd the manual out of the search results.
UNSEARCHED = "---\nsearch: {exclude: true}\n---\n\n"


class Sources:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.pages: dict[str, str] = {}

    def link(self, document: str, markdown: str) -> str:
        """Points a document's links to sources at their pages. A broken link is left for MkDocs to report."""
        folder = posixpath.dirname(document)

        def redirect(match: re.Match[str]) -> str:
            if not match["target"] or match["target"].endswith(".md"):
                return match[0]
            name = posixpath.normpath(posixpath.join(folder, match["target"]))
            page = None if name.startswith((".", "/", "docs/")) else self.add(name)
            return f"]({posixpath.relpath(page, folder or '.')}" if page else match[0]

        return re.sub(rf"{CODE}|\]\((?P<target>[^)#\s]+)", redirect, markdown)

    def add(self, name: str) -> str | None:
        """Returns the path of the page for a folder or a text file, or None for anything else."""
        path = self.root / name
        if path.is_dir():
            page, body = f"{name}/index.md", self.listing(name)
        else:
            try:
                text = path.read_text("utf-8")
            except (OSError, UnicodeDecodeError):
                return None
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            language = LANGUAGES.get(path.suffix, path.suffix[1:])
            page, body = f"{name}.md", f"{fence}{language}\n{text.rstrip()}\n{fence}\n"
        self.pages[page] = f"{UNSEARCHED}# `{name}`\n\n{body}"
        return page

    def listing(self, folder: str) -> str:
        rows = []
        for path in sorted((self.root / folder).iterdir()):
            if path.name.startswith(".") or path.name in BUILD_PRODUCTS:
                continue
            if page := self.add(f"{folder}/{path.name}"):
                rows.append(f"- [`{path.name}{'/' if path.is_dir() else ''}`]({posixpath.relpath(page, folder)})\n")
        return "".join(rows)
