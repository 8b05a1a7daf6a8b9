"""An evaluation as one self-contained HTML page."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress

import numpy as np
from rich.cells import cell_len

from tfsent.data.dataset import Dataset
from tfsent.files import PathLike
from tfsent.reporting.report_page import HeatCell, as_html, heat_table, pair, section, write_page
from tfsent.runtime.contract import UNSURE
from tfsent.runtime.decoding import Decoder
from tfsent.runtime.influence import Influence
from tfsent.tasks.metrics import Evaluation, html_rows, true_labels

type Explain = Callable[[str, str | None], list[Influence]]

MOST_MISTAKES = 30
LONGEST_SHOWN = 1000
PLOT_SIDE = 240
WIDEST_MATRIX = 16
TITLE, NO_MISTAKES = "tfsent evaluation", "The model made no mistakes on this data."
_MOST_PAIRS, _WIDEST_ON_A_PHONE, _CELLS_ON_A_PHONE = 15, 8, 34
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
    coverage = section(
        "Answering only when sure",
        "With <code>predict --threshold</code>, texts below it get no answer, and more of the rest"
        " are right.",
        html_rows(evaluation.coverage_rows()),
        "whole",
    )
    write_page(
        path,
        "report.html",
        TITLE,
        names,
        {name: (figure, _MEANINGS[name]) for name, figure in evaluation.headline().items()},
        things="texts",
        classes=html_rows(evaluation.class_rows()),
        sections=_confusion(evaluation)
        + pair(coverage, _reliability(evaluation))
        + section("Most confident mistakes", *_mistakes(dataset, decoder, probabilities, explain)),
    )


def the_rest(text: str) -> str:
    """The sign that a text was cut."""
    rest = len(text) - LONGEST_SHOWN
    return f'… <i class="note">and {rest:,} more characters</i>' if rest > 0 else ""


def _confusion(evaluation: Evaluation) -> str:
    labels = list(evaluation.labels)
    if not evaluation.confusion:
        return ""
    pairs = _confused_pairs(evaluation) if len(labels) > _WIDEST_ON_A_PHONE else ""
    if len(labels) > WIDEST_MATRIX:
        return pairs
    note = "A row for each label in the data, a column for each prediction."
    columns = labels
    if len(labels) * max(map(cell_len, labels)) > _CELLS_ON_A_PHONE:
        columns = [str(number + 1) for number in range(len(labels))]
        labels = [f"{number} {label}" for number, label in zip(columns, labels, strict=True)]
    rows = []
    for truth, counts in enumerate(evaluation.confusion):
        if total := sum(counts):
            cells = (
                HeatCell("blue" if at == truth else "red", n / total, f"{n:,}", f"{n / total:.0%}")
                for at, n in enumerate(counts)
            )
            rows.append((labels[truth], list(cells)))
    kind = "whole roomy" if pairs else "whole"
    return section("Confusion matrix", note, heat_table(columns, rows), kind) + pairs


def _confused_pairs(evaluation: Evaluation) -> str:
    """For when a page has no room for the matrix."""
    labels, matrix = evaluation.labels, np.array(evaluation.confusion)
    wrong = [(truth, answer) for truth, answer in np.argwhere(matrix) if truth != answer]
    wrong.sort(key=lambda cell: -matrix[cell])
    rows = [
        (labels[t], labels[a], f"{matrix[t, a]:,}", f"{matrix[t, a] / matrix[t].sum():.0%}")
        for t, a in wrong[:_MOST_PAIRS]
    ]
    note = f"{len(rows)} of {len(wrong):,} pairs. The share is of the texts with that label."
    table = html_rows([("Labelled", "Predicted", "Texts", "Share"), *rows])
    return section("Most confused", note, table, "whole pairs") if rows else ""


def _reliability(evaluation: Evaluation) -> str:
    marks = [f'<path class="ideal" d="M0 {PLOT_SIDE}L{PLOT_SIDE} 0"/>']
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
    return section(
        "Does it know when it is right?",
        f"Answers in ten groups, by how sure it was ({evaluation.calibrated_on}). Larger dots hold"
        " more. Under the dashed line, it was right less often than it claimed.",
        '<svg viewBox="-52 -16 310 296" role="img" aria-label="Accuracy against confidence">'
        f'{"".join(marks)}<text x="120" y="274">How sure</text>'
        '<text transform="translate(-42 120) rotate(-90)">How often right</text></svg>',
        "whole",
    )


def _mistakes(
    dataset: Dataset, decoder: Decoder, probabilities: np.ndarray, explain: Explain
) -> tuple[str, str]:
    """A note, and the list."""
    truth, chosen = true_labels(dataset, decoder.labels), decoder.chosen(probabilities)
    confidence = probabilities.max(axis=1)
    wrong = sorted(np.flatnonzero((chosen != truth).any(axis=1)), key=lambda row: -confidence[row])
    if not wrong:
        return NO_MISTAKES, ""

    def named(members: np.ndarray) -> str:
        nothing = "no label" if decoder.several else UNSURE
        return as_html(", ".join(compress(decoder.labels, members)) or nothing)

    items = []
    for row in wrong[:MOST_MISTAKES]:
        text, aspect = dataset.texts[row], dataset.aspects[row] if dataset.aspects else None
        about = "" if aspect is None else f" · aspect <b>{as_html(aspect)}</b>"
        items.append(
            f'<li><p class="note">labelled <b>{named(truth[row])}</b> · predicted '
            f'<b class="miss">{named(chosen[row])}</b> at {confidence[row]:.1%}{about}'
            f'</p><p class="text" dir="auto">{_shaded(text, explain(text, aspect))}</p></li>'
        )
    return (
        f'{len(items)} of {len(wrong):,}. Words pushed <span class="toward">toward</span> the top'
        ' label or <span class="against">against</span> it; the stronger the shade, the harder.',
        f"<ol>{''.join(items)}</ol>",
    )


def _shaded(text: str, influences: Sequence[Influence]) -> str:
    strongest = max([1.0, *(abs(each.weight) for each in influences)])
    pieces, done = [], 0
    for each in sorted(influences, key=lambda each: each.start):
        if each.end <= LONGEST_SHOWN and (push := abs(each.weight) / strongest) >= 0.1:
            side = "toward" if each.weight > 0 else "against"
            pieces.append(
                f'{as_html(text[done : each.start])}<span class="{side}" style="--push:{push:.2f}"'
                f' title="{each.weight:+.1f}">{as_html(each.text)}</span>'
            )
            done = each.end
    return "".join(pieces) + as_html(text[done:LONGEST_SHOWN]) + the_rest(text)
