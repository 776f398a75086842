"""The README, the changelog and the pages of `docs`, as HTML that needs no network."""

import html
import re
import shutil
from pathlib import Path

from environment import ROOT
from markdown_it import MarkdownIt

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<style>
body {{ font: 17px/1.55 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em; color: #222 }}
pre {{ background: #f3f1ec; padding: .8em; overflow-x: auto }} code {{ background: #f3f1ec; font-size: .9em }}
table {{ border-collapse: collapse }} td, th {{ border: 1px solid #ccc; padding: .3em .6em; text-align: left }}
img {{ max-width: 100% }}
</style>
{back}{body}</html>
"""


def write_manual(folder: Path) -> None:
    shutil.copytree(ROOT / "docs" / "pictures", folder / "docs" / "pictures")
    for source in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")):
        page = _as_page(source.relative_to(ROOT).as_posix())
        (folder / page).write_text(_html(source.read_text(encoding="utf-8"), page), encoding="utf-8")


def _as_page(link: str) -> str:
    return re.sub(r"\.md(?=#|$)", ".html", link.replace("README.md", "index.md"))


def _html(text: str, page: str) -> str:
    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = reader.parse(text)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", tokens[place + 1].content.lower()).replace(" ", "-"))
        for link in (each for each in token.children or () if each.type == "link_open"):
            link.attrSet("href", _as_page(str(link.attrs["href"])))
    back = (
        "" if page == "index.html" else f'<a href="{"../" * page.count("/")}index.html#manual">Skirmish: the manual</a>'
    )
    body = reader.renderer.render(tokens, reader.options, {})
    return _PAGE.format(title=html.escape(tokens[1].content), back=back, body=body)
