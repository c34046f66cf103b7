"""Sphinx extension: executed notebooks, panels and the thesis's numbering."""

import json
import re
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from markers import expand_markers
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

TAG = re.compile(r"\\tag\{(\d+)([a-z]?)\}")
RAW_LABEL = re.compile(r'id="((?:eq|fig|tab|alg|claim)-\w+)"')
DISPLAY_ONLY = re.compile(r"(source|say|verdict|colophon)\(")
PANEL_PARTS = ("equations", "code", "figure")


def read_source(app: Sphinx, docname: str, source: list[str]) -> None:
    """Swap in the executed copy; the download button keeps the clean one."""
    executed = Path(app.srcdir).parent / "executed"
    if not docname.startswith("notebooks/"):
        source[0] = expand_markers(source[0], executed)
        return
    path = executed / f"{Path(docname).name}.ipynb"
    if path.exists():
        notebook = nbformat.read(path, as_version=4)
        _show_parameters(notebook)
        notebook.cells = _with_panels(docname, notebook.cells)
    else:
        notebook = nbformat.reads(source[0], as_version=4)
        title = notebook.cells[0].source.splitlines()[0]
        notebook.cells = [_markdown(f"{title}\n\nThis build did not run this chapter.")]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = expand_markers(cell.source, executed)
        else:
            _fold(cell)
    if path.exists():
        notebook.cells.append(_markdown(_rerun_note(path.name, notebook)))
    source[0] = nbformat.writes(notebook)


def _markdown(text: str) -> Any:
    return nbformat.v4.new_markdown_cell(text)


def _show_parameters(notebook: Any) -> None:
    """Make the parameters cell show the values that this run was given."""
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            lines = cell.source.splitlines()
            given = notebook.metadata.rbmt.parameters
            for index, name in enumerate(line.split(" = ")[0] for line in lines):
                if name in given:
                    lines[index] = f"{name} = {json.dumps(given[name])}"
            cell.source = "\n".join(lines)


def _fold(cell: Any) -> None:
    """Fold a cell's code away, unless it is there to be read."""
    tags = cell.metadata.setdefault("tags", [])
    if "solution" in tags:
        tags.append("hide-cell")
        prompts = {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide it"}
        cell.metadata["mystnb"] = prompts
    elif DISPLAY_ONLY.match(cell.source):
        tags.append("remove-input")
    elif not {"show", "parameters"} & set(tags):
        tags.append("hide-input")
        cell.metadata["mystnb"] = {
            "code_prompt_show": "code",
            "code_prompt_hide": "code",
        }


def _rerun_note(name: str, notebook: Any) -> str:
    profile = notebook.metadata.rbmt.parameters["profile"]
    return (
        f'<p><a href="../_sources/notebooks/{name}" download>Download this notebook</a>'
        " and rerun it with other parameters, wherever the <code>book</code> extra is"
        " installed:</p>\n\n"
        f"```console\npapermill {name} rerun.ipynb -p profile {profile} -p seed 1\n```"
    )


def _with_panels(docname: str, cells: list[Any]) -> list[Any]:
    """Fence each panel's three cells with comments, which reach the doctree."""
    marked = list(cells)
    for index in reversed(range(len(cells))):
        if "panel" in cells[index].metadata.get("tags", []):
            trio = cells[index : index + 3]
            if [cell.cell_type for cell in trio] != ["markdown", "code", "code"]:
                raise ExtensionError(
                    f"{docname}, cell {index + 1}: a panel is a Markdown cell "
                    "followed by two code cells"
                )
            fenced = []
            for part, cell in zip(PANEL_PARTS, trio, strict=True):
                fenced += [_markdown(f"% panel-{part}"), cell]
            marked[index : index + 3] = [*fenced, _markdown("% panel-end")]
    return marked


def _box(name: str) -> nodes.container:
    return nodes.container(classes=[name], is_div=True)


def group_panels(app: Sphinx, doctree: nodes.document) -> None:
    """Move what lies between a panel's comments into three columns."""
    for start in list(doctree.findall(nodes.comment)):
        if start.astext() != "panel-equations":
            continue
        siblings = start.parent
        grid = _box("panel-grid")
        for node in siblings.children[siblings.index(start) :]:
            if isinstance(node, nodes.comment) and node.astext() == "panel-end":
                break
            if isinstance(node, nodes.comment) and node.astext().startswith("panel-"):
                grid += _box(node.astext())
            else:
                siblings.remove(node)
                grid[-1] += node
        panel = _box("panel")
        panel += grid
        start.replace_self(panel)


def label_numbers(app: Sphinx, doctree: nodes.document) -> None:
    r"""Turn ``\tag{N}`` into the label eq-N, and register figures and tables."""
    labels = []
    for math in list(doctree.findall(nodes.math_block)):
        tex = math.astext()
        equation = _box("equation")
        if tag := TAG.search(tex):
            number, letter = tag.groups()
            names = dict.fromkeys([f"eq-{number}", f"eq-{number}{letter}"])
            equation["ids"] = [name for name in names if name not in labels]
            labels += equation["ids"]
            link = f'<a class="number" href="#eq-{number}">({number}{letter})</a>'
            equation += nodes.raw("", link, format="html")
        bare = rf"\[{TAG.sub('', tex)}\]"
        equation += nodes.math_block(bare, bare, nowrap=True, number=None)
        math.replace_self(equation)
    for raw in doctree.findall(nodes.raw):
        labels += RAW_LABEL.findall(raw.astext())
        if 'class="math"' in raw.astext():
            app.env.get_domain("math").data["has_equations"][app.env.docname] = True
    standard = app.env.get_domain("std")
    for label in labels:
        if label in standard.data["labels"]:
            raise ExtensionError(f"{app.env.docname}: the label {label} is used twice")
        standard.data["labels"][label] = (app.env.docname, label, label)
        standard.data["anonlabels"][label] = (app.env.docname, label)


def drop_thebe(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """Thebe is unused, and its scripts name an outside host."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes.get('body')}".lower()
    ]


def setup(app: Sphinx) -> None:
    app.setup_extension("try_it")
    app.connect("source-read", read_source)
    app.connect("doctree-read", group_panels)
    app.connect("doctree-read", label_numbers, priority=900)
    app.connect("html-page-context", drop_thebe, priority=900)
