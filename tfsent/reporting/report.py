"""An evaluation as one self-contained HTML page."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from html import escape
from importlib.resources import files
from itertools import compress
from string import Template

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.files import PathLike, atomic_write
from tfsent.runtime.contract import UNSURE
from tfsent.runtime.decoding import Decoder
from tfsent.runtime.influence import Influence
from tfsent.tasks.metrics import Evaluation, html_rows, true_labels

type Explain = Callable[[str, str | None], list[Influence]]

MOST_MISTAKES = 30
LONGEST_SHOWN = 1000
PLOT_SIDE = 240
_MEANINGS = {
    "Examples": "labelled texts",
    "Accuracy": "answers that are exactly right",
    "Macro F1": "precision and recall in one, averaged over the classes",
    "Micro F1": "precision and recall in one, over all labels together",
    "Polar accuracy": "right if only positive or negative may be answered",
    "Called neutral": "answers that give no verdict",
    "Unsure": "texts that it could not read; they count as wrong",
    "Calibration error": "the usual gap between how sure it is and how often right",
}


def write_report(
    path: PathLike,
    names: Mapping[str, str],
    evaluation: Evaluation,
    dataset: Dataset,
    decoder: Decoder,
    probabilities: np.ndarray,
    explain: Explain,
) -> None:
    """`names` says what was scored: the paths of the model and the data, where they have any."""
    template = files("tfsent.reporting").joinpath("report.html").read_text(encoding="utf-8")
    page = Template(template).substitute(
        subject=" · ".join(
            f"{kind}: <b>{escape(name)}</b>"
            for kind, name in {**names, "Date": date.today().isoformat()}.items()
            if name
        ),
        headline="".join(
            f'<div><dt>{name}</dt><dd>{figure}</dd><dd class="note">{_MEANINGS[name]}</dd></div>'
            for name, figure in evaluation.headline().items()
        ),
        confusion=_confusion(evaluation) if evaluation.confusion else "",
        classes=html_rows(evaluation.class_rows()),
        coverage=html_rows(evaluation.coverage_rows()),
        calibrated_on=evaluation.calibrated_on,
        reliability=_reliability(evaluation),
        mistakes=_mistakes(dataset, decoder, np.asarray(probabilities), explain),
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
    return (
        '<section class="wide"><h2>Confusion matrix</h2><p class="note">A row for each label in the'
        ' data, a column for each prediction.</p><table class="confusion">'
        f"<tr><th></th>{header}</tr>{''.join(rows)}</table></section>"
    )


def _reliability(evaluation: Evaluation) -> str:
    """The grid and the points of the plot, with the origin at the bottom left."""
    marks = []
    for tick in np.linspace(0, 1, 6).tolist():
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
    dataset: Dataset, decoder: Decoder, probabilities: np.ndarray, explain: Explain
) -> str:
    truth, chosen = true_labels(dataset, decoder.labels), decoder.chosen(probabilities)
    confidence = probabilities.max(axis=1)
    wrong = sorted(np.flatnonzero((chosen != truth).any(axis=1)), key=lambda row: -confidence[row])
    if not wrong:
        return "<p>The model made no mistakes on this data.</p>"

    def named(members: np.ndarray) -> str:
        nothing = "no label" if decoder.several else UNSURE
        return escape(", ".join(compress(decoder.labels, members)) or nothing)

    items = []
    for row in wrong[:MOST_MISTAKES]:
        text, aspect = dataset.texts[row], dataset.aspects[row] if dataset.aspects else None
        about = "" if aspect is None else f" · aspect <b>{escape(aspect)}</b>"
        items.append(
            f'<li><p class="note">labelled <b>{named(truth[row])}</b> · predicted '
            f'<b class="miss">{named(chosen[row])}</b> at {confidence[row]:.1%}{about}'
            f'</p><p class="text" dir="auto">{_shaded(text, explain(text, aspect))}</p></li>'
        )
    return (
        f'<p class="note">{len(items)} of {len(wrong):,}. Words pushed <span class="toward">toward'
        '</span> the top label or <span class="against">against</span> it; the stronger the shade,'
        f" the harder.</p><ol>{''.join(items)}</ol>"
    )


def _shaded(text: str, influences: Sequence[Influence]) -> str:
    strongest = max([1.0, *(abs(each.weight) for each in influences)])
    pieces, done = [], 0
    for each in sorted(influences, key=lambda each: each.start):
        if each.end <= LONGEST_SHOWN and (push := abs(each.weight) / strongest) >= 0.1:
            side = "toward" if each.weight > 0 else "against"
            pieces.append(
                f'{escape(text[done : each.start])}<span class="{side}" style="--push:{push:.2f}"'
                f' title="{each.weight:+.1f}">{escape(each.text)}</span>'
            )
            done = each.end
    rest = len(text) - LONGEST_SHOWN
    more = f'… <i class="note">and {rest:,} more characters</i>' if rest > 0 else ""
    return "".join(pieces) + escape(text[done:LONGEST_SHOWN]) + more
