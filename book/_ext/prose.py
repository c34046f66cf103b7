"""From the Markdown that we write to that of the site: results, links, citations."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import citations
from markers import expand_markers

from rbmt.study.display import links


def for_site(markdown: str, docname: str, root: Path) -> str:
    """``root`` holds the site's sources, and stands beside the executed notebooks."""
    markdown = links.for_site(expand_markers(markdown, root.parent / "executed"))
    return citations.link(markdown, docname, root)


def rewrite(notebook: Any, markdown: Callable[[str], str]) -> None:
    """Rewrite a notebook's Markdown, in cells and outputs, and its HTML's links."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = markdown(cell.source)
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            for kind, new in ("text/markdown", markdown), ("text/html", links.for_site):
                if kind in data:
                    data[kind] = new(data[kind])
