"""The function reference: a page for each topic of reference.md, and pages for the manifest's operators."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from html import escape
from typing import Any, NamedTuple

FOLDER = "docs/api/"
MODULES = ("fft", "linalg", "special")

Function = dict[str, Any]


class Page(NamedTuple):
    title: str
    path: str
    markdown: str


def topics(reference: str) -> list[Page]:
    introduction, *rest = re.split(r"^## (.+)\n", reference, flags=re.MULTILINE)
    bodies = dict(zip(rest[::2], rest[1::2], strict=True))
    # The introduction's title and its links to the topics are written for a single page.
    about = [part for part in introduction.strip().split("\n\n") if not part.startswith(("#", "["))]
    about = [part.replace("This page lists", "These pages list") for part in about]

    rows = ["| Topic | Contents |", "|---|---|"]
    pages = []
    for topic, body in bodies.items():
        names = re.findall(r"^### `(\w+)`", body, re.MULTILINE)
        rows.append(f"| [{topic}]({topic}.md) | {preview(names)} |")
        markdown = f"# {topic}\n" + re.sub(r"^###", "##", body, flags=re.MULTILINE)
        pages.append(Page(topic, f"{FOLDER}runtime/{topic}.md", markdown))
    index = "\n\n".join(["# Runtime functions", *about, "\n".join(rows)])
    return [Page("Runtime functions", f"{FOLDER}runtime/index.md", index), *pages]


def preview(names: list[str]) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:3])
    return f"{shown} and {len(names) - 3} more" if len(names) > 3 else shown


def grouped(functions: Iterable[Function], key: Callable[[Function], str]) -> dict[str, list[Function]]:
    groups = defaultdict(list)
    for function in functions:
        groups[key(function)].append(function)
    return dict(sorted(groups.items()))


def operator_name(function: Function) -> str:
    return str(function["operator"]).removeprefix("aten::")


def page_title(function: Function) -> str:
    """The manifest does not say which Python module has an operator, so only its name can place it."""
    name = operator_name(function)
    if (module := name.partition("_")[0]) in MODULES:
        return f"torch.{module}"
    initial = name.lstrip("_")[0].upper()
    if name.startswith("_foreach_"):
        return "Internal: foreach"
    if name.startswith("_") and not name.endswith("__"):
        return "Internal: A to L" if initial <= "L" else "Internal: M to Z"
    return initial


def form(function: Function) -> str:
    arguments = ", ".join(parameter["name"] for parameter in function["params"])
    return f"<li><code>{function['name']} <span data-search-exclude>({arguments})</span></code></li>"


def overload(functions: list[Function], libtorch: str) -> str:
    """Only the C names are searchable, because the schemas would multiply the size of the index."""
    functions = sorted(functions, key=lambda function: (function["method"], -len(function["params"])))
    # The schema of an unavailable function has only that function's parameters, so the longest is the whole one.
    schema = max((function["schema"] for function in functions), key=len)
    forms = "".join(form(function) for function in functions if function["available"])
    absent = "".join(form(function) for function in functions if not function["available"])
    parts = [f"<pre data-search-exclude><code>{escape(schema)}</code></pre>"]
    if forms:
        parts.append(f'<ul class="forms">{forms}</ul>')
    if absent:
        parts.append(f'<p>Not in LibTorch {libtorch}:</p>\n\n<ul class="forms">{absent}</ul>')
    return "\n\n".join(parts)


def operators(manifest: dict[str, Any]) -> list[Page]:
    by_page = grouped(
        (function for function in manifest["functions"] if function["kind"] == "operator"), page_title
    )
    rows = ["| Page | Operators |", "|---|---|"]
    pages = []
    for title in sorted(by_page, key=lambda title: (title.startswith("Internal"), len(title) > 1)):
        file = re.sub(r"\W+", "-", title.lower()) + ".md"
        by_name = grouped(by_page[title], operator_name)
        rows.append(f"| [{title}]({file}) | {preview(list(by_name))} |")
        parts = [f"# Operators: {title}" if len(title) == 1 else f"# {title}", LEGEND]
        for name, functions in by_name.items():
            parts.append(f"## `{name}`")
            overloads = grouped(functions, lambda function: function["overload"])
            parts += [overload(forms, manifest["libtorch"]) for forms in overloads.values()]
        pages.append(Page(title, f"{FOLDER}operators/{file}", "\n\n".join(parts)))
    index = OPERATORS.format(libtorch=manifest["libtorch"]) + "\n".join(rows)
    return [Page("Operators", f"{FOLDER}operators/index.md", index), *pages]


LEGEND = "In C, add `capi_u_` or `capi_m_` to each [name](index.md)."

OPERATORS = """# Operators

These pages list the ATen operators of LibTorch {libtorch}. Those of `torch`, `torch.nn.functional` and `Tensor` are
listed together, by the first letter of their ATen name. Internal operators begin with an underscore.

Each overload has its schema, followed by its functions and the arguments that each one takes. A shorter function
uses the defaults of the other arguments, and one that begins with `tensor_` is a Tensor method. In C, add `capi_u_`
to the name for the unmanaged layer, or `capi_m_` for the managed one.

[Calling functions](../../concepts/calling.md#names) explains the names, and `torch-capi --exact NAME` prints a
function's C prototype and Haskell type.

"""
