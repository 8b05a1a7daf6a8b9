"""The evaluation of a model that finds terms, as one self-contained HTML page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tfsent.data.dataset import Dataset
from tfsent.files import PathLike
from tfsent.reporting.report import LONGEST_SHOWN, MOST_MISTAKES, NO_MISTAKES, TITLE, the_rest
from tfsent.reporting.report_page import as_html, pair, section, write_page
from tfsent.runtime.terms import Term
from tfsent.tasks.metrics import html_rows
from tfsent.tasks.span_metrics import Marked, SpanEvaluation, marked_terms

WRONG_LABEL, WRONG_EDGES, NOT_MARKED, MISSED = KINDS = (
    "wrong label",
    "wrong edges",
    "not marked",
    "missed",
)
_MOST_TERMS = 10


def write_span_report(
    path: PathLike,
    names: Mapping[str, str],
    evaluation: SpanEvaluation,
    dataset: Dataset,
    found: Sequence[Sequence[Term]],
) -> None:
    truths = marked_terms(dataset)
    answers = [[(term.start, term.end, term.label) for term in terms] for terms in found]
    terms: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for text, truth, answer in zip(dataset.texts, truths, answers, strict=True):
        for kind, (start, end, _) in _errors(truth, answer):
            terms[kind][text[start:end]] += 1
    matches = section(
        "By strictness",
        "Exact: the start, the end and the label are all right. Overlapping: it touches a marked"
        " term of its label. Any label: only the start and the end are right.",
        html_rows(evaluation.tables()[0]),
        "whole",
    )
    kinds = section(
        "Kinds of mistake",
        "Wrong edges: it overlaps a marked term. Not marked: it overlaps none. Missed: nothing that"
        " was found overlaps it.",
        html_rows([("Kind", "Terms"), *((kind, f"{terms[kind].total():,}") for kind in KINDS)]),
        "whole",
    )
    commonest = (
        section(title, "", _term_table(terms[kind]), "whole")
        for kind, title in ((MISSED, "Most often missed"), (NOT_MARKED, "Found but not marked"))
        if terms[kind]
    )
    mistakes = section("Most confident mistakes", *_mistakes(dataset.texts, truths, answers, found))
    exact = evaluation.exact
    write_page(
        path,
        "report.html",
        TITLE,
        names,
        {
            "Examples": (f"{evaluation.examples:,}", f"texts, with {evaluation.terms:,} terms"),
            "Precision": (f"{exact.precision:.1%}", "of the terms found are exactly right"),
            "Recall": (f"{exact.recall:.1%}", "of the marked terms were found exactly"),
            "F1": (f"{exact.f1:.1%}", "precision and recall in one"),
        },
        things="terms",
        classes=html_rows(evaluation.class_rows()),
        sections=pair(matches, kinds) + pair(*commonest) + mistakes,
    )


def _errors(truth: list[Marked], answer: list[Marked]) -> Iterator[tuple[str, Marked]]:
    places = {each[:2] for each in truth}
    for each in sorted(set(answer) - set(truth)):
        if each[:2] in places:
            yield WRONG_LABEL, each
        else:
            yield WRONG_EDGES if _overlaps(each, truth) else NOT_MARKED, each
    yield from ((MISSED, each) for each in truth if not _overlaps(each, answer))


def _overlaps(term: Marked, others: list[Marked]) -> bool:
    return any(start < term[1] and term[0] < end for start, end, _ in others)


def _term_table(terms: Counter[str]) -> str:
    rows = ((term, f"{count:,}") for term, count in terms.most_common(_MOST_TERMS))
    return html_rows([("Term", "Times"), *rows])


def _mistakes(
    texts: Sequence[str],
    truths: list[list[Marked]],
    answers: list[list[Marked]],
    found: Sequence[Sequence[Term]],
) -> tuple[str, str]:
    """A note, and the list."""

    def confidence(row: int) -> float:
        wrong = (x for x in found[row] if (x.start, x.end, x.label) not in truths[row])
        return max((term.scores[term.label] for term in wrong), default=0)

    wrong = [row for row, truth in enumerate(truths) if truth != answers[row]]
    if not wrong:
        return NO_MISTAKES, ""
    items = [
        f'<li><p class="note">labelled</p>{_marked(texts[row], truths[row], answers[row])}'
        f'<p class="note">found</p>{_marked(texts[row], answers[row], truths[row])}</li>'
        for row in sorted(wrong, key=confidence, reverse=True)[:MOST_MISTAKES]
    ]
    return (
        f'{len(items)} of {len(wrong):,} texts. Where the two differ, a term is <mark class="red'
        ' differs">underlined</mark>.',
        f"<ol>{''.join(items)}</ol>",
    )


def _marked(text: str, terms: list[Marked], others: list[Marked]) -> str:
    pieces, done = [], 0
    for start, end, label in terms:
        if end <= LONGEST_SHOWN:
            style = "grey" if (start, end, label) in others else "red differs"
            pieces.append(
                f'{as_html(text[done:start])}<mark class="{style}">{as_html(text[start:end])}'
                f" <small>{as_html(label)}</small></mark>"
            )
            done = end
    shown = "".join(pieces) + as_html(text[done:LONGEST_SHOWN]) + the_rest(text)
    return f'<p class="text" dir="auto">{shown}</p>'
