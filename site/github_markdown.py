"""Where Python-Markdown differs from GitHub, for which the manual is written."""

import re
from collections import Counter

# A pattern that lists this first never matches inside a code block or a code span.
CODE = r"(?P<ticks>`+)(?s:.+?)(?P=ticks)"


class Anchors:
    """Names the headings of one page as GitHub does, which numbers the repeated ones."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()

    def __call__(self, heading: str, separator: str) -> str:
        slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", separator)
        earlier = self.seen[slug]
        self.seen[slug] += 1
        return f"{slug}-{earlier}" if earlier else slug


def indent_lists(markdown: str) -> str:
    """Indents the body of each list item by four spaces, where GitHub needs only the width of its marker."""

    def indent(match: re.Match[str]) -> str:
        if not match["marker"]:
            return match[0]
        body = re.sub(rf"\n {{{len(match['marker'])}}}", "\n    ", match["body"])
        # After a body of several blocks, the next item would be taken for more of the last paragraph.
        return match["marker"] + body + ("\n" if "\n\n" in body else "")

    return re.sub(
        rf"{CODE}|^(?P<marker>[-*] |\d+\. )(?P<body>.*(?:\n+  .*)*)", indent, markdown, flags=re.MULTILINE
    )
