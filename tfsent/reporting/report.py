"""An evaluation as one self-contained HTML page."""

from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.tasks.metrics import Evaluation, score, true_columns
from tfsent.files import PathLike, atomic_write

Explain = Callable[[str], list[float]]

MOST_MISTAKES = 30
LONGEST_SHOWN = 1000
PLOT_SIDE = 240


def write_report(
    path: PathLike,
    dataset: Dataset,
    labels: Sequence[str],
    probabilities: np.ndarray,
    explain: Explain,
) -> None:
    """`explain` gives the gate, from 0 to 1, at each code point of a text, or [] for no shading."""
    evaluation = score(dataset, labels, probabilities)
    template = files("tfsent.reporting").joinpath("report.html").read_text(encoding="utf-8")
    page = Template(template).substitute(
        headline="".join(
            f"<div><dt>{name}</dt><dd>{figure}</dd></div>"
            for name, figure in evaluation.headline().items()
        ),
        confusion=_confusion(evaluation),
        classes=evaluation.class_table(),
        calibrated_on=evaluation.calibrated_on,
        reliability=_reliability(evaluation),
        mistakes=_mistakes(dataset, labels, np.asarray(probabilities), explain),
    )
    with atomic_write(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _confusion(evaluation: Evaluation) -> str:
    header = "".join(f"<th>{escape(label)}</th>" for label in evaluation.labels)
    rows = []
    for truth, counts in enumerate(evaluation.confusion):
        if total := sum(counts):
            cells = "".join(
                f'<td class="{"right" if answer == truth else "wrong"}" '
                f'style="--share:{count / total:.2f}">{count:,}'
                f"<small>{count / total:.0%}</small></td>"
                for answer, count in enumerate(counts)
            )
            rows.append(f"<tr><th>{escape(evaluation.labels[truth])}</th>{cells}</tr>")
    return f'<table class="confusion"><tr><th></th>{header}</tr>{"".join(rows)}</table>'


def _reliability(evaluation: Evaluation) -> str:
    """The grid and the points of the plot, with the origin at the bottom left."""
    marks = []
    for tick in np.linspace(0, 1, 6):
        x, y = tick * PLOT_SIDE, (1 - tick) * PLOT_SIDE
        marks.append(
            f'<path class="grid" d="M{x:.0f} 0V{PLOT_SIDE}M0 {y:.0f}H{PLOT_SIDE}"/>'
            f'<text x="{x:.0f}" y="{PLOT_SIDE + 16}">{tick:.0%}</text>'
            f'<text x="-20" y="{y + 4:.0f}">{tick:.0%}</text>'
        )
    for each in evaluation.reliability:
        x, y = each.confidence * PLOT_SIDE, (1 - each.accuracy) * PLOT_SIDE
        radius = 2 + 10 * (each.examples / evaluation.examples) ** 0.5
        marks.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"><title>{each.examples:,} '
            f"examples: {each.confidence:.1%} sure, {each.accuracy:.1%} right</title></circle>"
        )
    return "".join(marks)


def _mistakes(
    dataset: Dataset, labels: Sequence[str], probabilities: np.ndarray, explain: Explain
) -> str:
    truth, answers = true_columns(dataset, labels), probabilities.argmax(axis=1)
    confidence = probabilities.max(axis=1)
    wrong = sorted(np.flatnonzero(answers != truth), key=lambda row: -confidence[row])
    if not wrong:
        return "<p>The model made no mistakes on this data.</p>"
    items, any_gates = [], False
    for row in wrong[:MOST_MISTAKES]:
        text = dataset.texts[row]
        gates = explain(text)
        any_gates |= len(gates) > 0
        aspect = f" · aspect <b>{escape(dataset.aspects[row])}</b>" if dataset.aspects else ""
        items.append(
            f'<li><p class="note">labelled <b>{escape(labels[truth[row]])}</b> · predicted '
            f'<b class="miss">{escape(labels[answers[row]])}</b> at {confidence[row]:.1%}{aspect}'
            f'</p><p class="text" lang="zh" dir="auto">{_shaded(text, gates)}</p></li>'
        )
    legend = " The stronger a word's shading, the wider its gate opened." if any_gates else ""
    return f'<p class="note">{len(items)} of {len(wrong):,}.{legend}</p><ol>{"".join(items)}</ol>'


def _shaded(text: str, gates: Sequence[float]) -> str:
    shown = text[:LONGEST_SHOWN]
    levels = [round(float(gate), 2) for gate in gates[: len(shown)]]
    pieces, start = [], 0
    for level, run in groupby(levels):
        end = start + len(list(run))
        pieces.append(f'<span style="--gate:{level}">{escape(shown[start:end])}</span>')
        start = end
    rest = len(text) - len(shown)
    more = f' <i class="note">and {rest:,} more characters</i>' if rest else ""
    return "".join(pieces) + escape(shown[start:]) + more
