"""What a notebook shows. Each output reads the same in JupyterLab and the book."""

import base64
import inspect
import io
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from html import escape
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rbmt.study import provenance
from rbmt.study.claims import CLAIMS, Finding

PIXELS_PER_INCH = 95


def source(*functions: Callable[..., Any]) -> None:
    """Show the functions' real source."""
    blocks = []
    for function in functions:
        code = textwrap.dedent(inspect.getsource(function))
        marked = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
        # Each line knows its indent, so that it wraps under itself on a phone.
        lines = "".join(
            f'<span class="line" style="--indent:{len(plain) - len(plain.lstrip())}">'
            f"{line}\n</span>"
            for plain, line in zip(code.splitlines(), marked.splitlines(), strict=True)
        )
        blocks.append(
            f'<div class="highlight source mathjax_ignore"><pre>{lines}</pre></div>'
        )
    display(HTML("".join(blocks)))


def figure(
    *plots: Any, caption: str, alt: str | Sequence[str], number: int | None = None
) -> None:
    """Show plots side by side as one figure. ``number`` is the thesis's."""
    descriptions = [alt] * len(plots) if isinstance(alt, str) else alt
    images = []
    for plot, description in zip(plots, descriptions, strict=True):
        png = io.BytesIO()
        plot.figure.savefig(png, format="png", dpi=2 * PIXELS_PER_INCH)
        width = round(plot.figure.get_figwidth() * PIXELS_PER_INCH)
        data = base64.b64encode(png.getvalue()).decode()
        images.append(
            f'<img alt="{escape(description)}" width="{width}"'
            f' src="data:image/png;base64,{data}">'
        )
    body = f'<div class="plots">{"".join(images)}</div>'
    display(HTML(_captioned(body, caption, "Figure", number)))


def table(
    frame: pd.DataFrame,
    caption: str,
    number: int | str | None = None,
    digits: int | Mapping[Any, int] = 1,
) -> None:
    """Show a table, with ``digits`` decimals (one number, or one a column)."""
    places = digits if isinstance(digits, Mapping) else {}
    usual = digits if isinstance(digits, int) else 1
    html = frame.to_html(
        border=0,
        index=not isinstance(frame.index, pd.RangeIndex),
        na_rep="\N{EN DASH}",
        float_format=f"{{:.{usual}f}}".format,
        formatters={name: f"{{:.{count}f}}".format for name, count in places.items()},
    )
    # Only headings may hold mathematics: a dollar sign in the data stays one.
    head, rows = html.split("<tbody>")
    rows = re.sub(r"<td>(?=[-+\u2212]?\d[^<]{0,28}</td>)", '<td class="value">', rows)
    body = (
        f'<div class="scroll" tabindex="0">{_with_math(head)}'
        f'<tbody class="mathjax_ignore">{rows}</div>'
    )
    display(HTML(_captioned(body, caption, "Table", number)))


def say(markdown: str) -> None:
    """Show a paragraph whose numbers and conclusions come from the run."""
    display(Markdown(inspect.cleandoc(markdown)))


def verdict(finding: Finding) -> None:
    """Show a finding, and record it for the verdicts page and claims.json."""
    claim = {"claim": CLAIMS[finding.id], **asdict(finding)}
    html = f'<div id="claim-{finding.id}">{verdict_card(claim)}</div>'
    display(HTML(html), metadata={"rbmt": {"claim": claim}})


def verdict_card(claim: Mapping[str, Any], footer: str = "") -> str:
    """A recorded finding as HTML."""
    rows = {"The thesis reports": "reported", "We measure": "evidence", "Rule": "rule"}
    details = "".join(
        f"<dt>{label}</dt><dd>{_with_math(escape(claim[key]))}</dd>"
        for label, key in rows.items()
    )
    return (
        f'<div class="verdict"><p><strong>Claim {claim["id"]}. '
        f"{escape(claim['claim'])}.</strong> {badge(claim['verdict'])}</p>"
        f"<dl>{details}</dl>{footer}</div>"
    )


def badge(outcome: str) -> str:
    """A verdict's name as a coloured label."""
    return f'<span class="outcome {outcome.replace(" ", "-")}">{outcome}</span>'


def colophon(profile: str, seed: int) -> None:
    """Close a notebook with the record of its run."""
    run = provenance.record(profile, seed)
    data = ", ".join(run["data"]) or "made on this page"
    if run["missing"]:
        data += f" (not available: {', '.join(run['missing'])})"
    versions = ", ".join(f"{name} {number}" for name, number in run["versions"].items())
    cached = run["jobs"].get("cached")
    reuse = f", with {cached} jobs read from the cache" if cached else ""
    html = (
        f'<p class="colophon">Made by the <strong>{profile}</strong> profile with '
        f"seed {seed}. Data: {escape(data)}. Packages: {versions}. "
        f"Run time: {run['seconds']:.0f} s{reuse}.</p>"
    )
    display(HTML(html), metadata={"rbmt": {"run": run}})


def _captioned(body: str, caption: str, kind: str, number: int | str | None) -> str:
    label, title = "", ""
    if number is not None:
        label = f' id="{kind[:3].lower()}-{number}"'
        title = f"<strong>{kind} {number}.</strong> "
    text = f"<figcaption>{title}{_with_math(escape(caption))}</figcaption>"
    parts = text + body if kind == "Table" else body + text
    return f'<figure class="result"{label}>{parts}</figure>'


def _with_math(html: str) -> str:
    return re.sub(r"\$([^$<]+)\$", r'<span class="math">\\(\1\\)</span>', html)
