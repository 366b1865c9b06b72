"""The samples in the manual, for the tests that run them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in (ROOT / "docs").glob("*/*.md"))]
TUTORIALS = {"c": "docs/start/c-tutorial.md", "haskell": "docs/start/haskell-tutorial.md"}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def samples(page, language):
    return [text for named, text in blocks(page) if named == language]


def sample(page, language, holding):
    (found,) = (text for text in samples(page, language) if holding in text)
    return found
