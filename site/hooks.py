"""The hooks of MkDocs, which put the site together from the repository and a build.

Each page has the same path in the site as in the repository, so the links between pages need no change.
"""

import json
import re
from pathlib import Path

import function_pages
import github_markdown
import source_pages
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
PROJECT = {"Changelog": "CHANGELOG.md", "Contributing": "CONTRIBUTING.md", "Licence": "LICENSE.md"}


def manual_parts(readme: str) -> dict[str, list[object]]:
    """Reads the README's table of pages, in which only the first row of each part names the part."""
    parts: dict[str, list[object]] = {}
    part = ""
    table = readme.partition("\n## Manual\n")[2]
    for named, title, path in re.findall(r"^\| (?:\*\*(.+?)\*\* )?\| \[(.+?)\]\((.+?)\)", table, re.MULTILINE):
        part = named or part
        parts.setdefault(part, []).append({title: path})
    if "Reference" not in parts:
        raise PluginError('README.md needs a table of pages under "## Manual", with a part named Reference')
    return parts


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for file in list(files):
        if file.src_dir == config.docs_dir:
            files.remove(file)

    documents = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"]
    for path in sorted((ROOT / "docs").rglob("[!.]*.*")):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix == ".md":
            documents.append(name)
        else:
            files.append(File.generated(config, name, abs_src_path=str(path)))

    sources = source_pages.Sources(ROOT)
    pages = {name: sources.link(name, (ROOT / name).read_text("utf-8")) for name in documents}
    pages = {name: github_markdown.indent_lists(text) for name, text in pages.items()}
    pages["LICENSE.md"] = "# Licence\n\n" + (ROOT / "LICENSE").read_text("utf-8")

    share = ROOT / config.extra["build"] / "share/torch_capi"
    reference = {
        "Runtime functions": function_pages.topics((share / "reference.md").read_text("utf-8")),
        "Operators": function_pages.operators(json.loads((share / "manifest.json").read_bytes())),
    }
    parts = manual_parts(pages["README.md"])
    for title, section in reference.items():
        pages |= {page.path: page.markdown for page in section}
        parts["Reference"].append({title: [{page.title: page.path} for page in section]})
    parts["Project"] = [{title: path} for title, path in PROJECT.items()]
    config.nav = [{"Home": "README.md"}, *({part: entries} for part, entries in parts.items())]

    for name, text in (sources.pages | pages).items():
        inclusion = InclusionLevel.INCLUDED if name in pages else InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, name, content=text, inclusion=inclusion))
    files.append(File.generated(config, "assets/manual.css", abs_src_path=str(ROOT / "site/assets/manual.css")))
    return files


def on_page_markdown(markdown: str, config: MkDocsConfig, **_: object) -> str:
    config.mdx_configs["toc"]["slugify"] = github_markdown.Anchors()
    return markdown


def on_post_page(html: str, page: Page, **_: object) -> str:
    if page.file.src_uri.startswith(function_pages.FOLDER):
        return html.replace('<article class="', '<article class="reference ', 1)
    return html


def on_post_build(config: MkDocsConfig) -> None:
    site = Path(config.site_dir)
    rank_short_names_first(site / "search/search_index.json")
    allow_search_from_disk(site)


def rank_short_names_first(path: Path) -> None:
    """The search matches prefixes and favours rare words, so it would rank `x_closure` above `x` itself."""
    index = json.loads(path.read_bytes())
    for entry in index["docs"]:
        page, _, name = entry["location"].partition("#")
        if name and page.startswith(function_pages.FOLDER):
            entry["boost"] = round(16 / len(name), 2)  # A name of 16 letters weighs as much as a guide's heading.
    path.write_text(json.dumps(index, separators=(",", ":")), "utf-8")


def allow_search_from_disk(site: Path) -> None:
    """For a page on disk, a browser runs scripts but neither fetches files nor loads workers.

    The theme's own plug-in for this loads a script from another host.
    """
    index = (site / "search/search_index.json").read_text("utf-8")
    (site / "search/search_index.js").write_text(f"var __index = {index};\n", "utf-8")

    (worker,) = site.glob("assets/javascripts/workers/search.*.min.js")
    (site / "search/from_disk.js").write_text(
        f"""if (location.protocol === "file:") {{
  const source = new Blob([{json.dumps(worker.read_text("utf-8"))}], {{type: "text/javascript"}});
  window.Worker = class extends Worker {{
    constructor() {{ super(URL.createObjectURL(source)); }}
  }};
}}
""",
        "utf-8",
    )
