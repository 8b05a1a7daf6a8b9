"""What the self-contained pages share: their style, their top, and how they are written."""

from collections.abc import Mapping
from datetime import date
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from tfsent.console import printable
from tfsent.files import PathLike, atomic_write


class HeatCell(NamedTuple):
    tone: str
    share: float
    """How strong its shade is, from 0 to 1."""
    figure: str
    detail: str


def write_page(
    path: PathLike,
    template: str,
    title: str,
    names: Mapping[str, str],
    figures: Mapping[str, tuple[str, str]],
    **parts: str,
) -> None:
    """`names` says what the page is of, and `figures` gives each headline figure and its meaning.

    `parts` fill the template, and are HTML; all else is text.
    """
    named = {**names, "Date": date.today().isoformat()}.items()
    subject = " · ".join(f"{kind}: <b>{as_html(name)}</b>" for kind, name in named if name)
    cards = "".join(
        f"<div><dt>{as_html(name)}</dt><dd>{as_html(figure)}</dd>"
        f'<dd class="note">{as_html(meaning)}</dd></div>'
        for name, (figure, meaning) in figures.items()
    )
    top = f'<h1>{as_html(title)}</h1><p class="subject">{subject}</p><dl>{cards}</dl>'
    source = "".join(
        files("tfsent.reporting").joinpath(name).read_text(encoding="utf-8")
        for name in ("report_head.html", template)
    )
    page = Template(source).substitute(parts, title=as_html(title), top=top)
    with atomic_write(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def as_html(given: str) -> str:
    """Users' text, with nothing in it that a browser would act on, or that reorders the page."""
    lines = given.replace("\t", " ").replace("\r", "").split("\n")
    return escape("\n".join(map(printable, lines)))


def section(title: str, note: str, body: str, kind: str = "") -> str:
    """Of the kind `whole`, it is not split between printed pages."""
    note = note and f'<p class="note">{note}</p>'
    return f'<section class="{kind}"><h2>{title}</h2>{note}{body}</section>'


def pair(*sections: str) -> str:
    """Side by side, where there is room."""
    return f'<div class="pair">{"".join(sections)}</div>'


def heat_table(columns: list[str], rows: list[tuple[str, list[HeatCell]]]) -> str:
    """Each row is a name and its cells. The type shrinks until the table fits the page."""
    header = "".join(f"<th><bdi>{as_html(name)}</bdi></th>" for name in ["", *columns])
    body = "".join(
        f"<tr><th><bdi>{as_html(name)}</bdi></th>{''.join(map(_cell, cells))}</tr>"
        for name, cells in rows
    )
    longest = max(len(x) for _, cells in rows for cell in cells for x in (cell.figure, cell.detail))
    return (
        f'<table class="heat" style="--across:{len(columns) * (longest + 1)}">'
        f"<thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
    )


def _cell(cell: HeatCell) -> str:
    return (
        f'<td class="{cell.tone}" style="--share:{cell.share:.2f}">'
        f"{cell.figure}<small>{cell.detail}</small></td>"
    )
