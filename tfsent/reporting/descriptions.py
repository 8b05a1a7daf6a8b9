"""Results as short named facts, for a terminal or a notebook."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from tfsent.data import DataSummary
from tfsent.reporting.parity import Parity

_MOST_LISTED = 12


@dataclass(frozen=True)
class Description:
    """The same things twice: as JSON-ready fields, and in words."""

    fields: dict[str, Any]
    words: dict[str, str]

    def as_dict(self) -> dict[str, Any]:
        return self.fields

    def facts(self) -> dict[str, str]:
        return self.words

    def _repr_html_(self) -> str:
        return html_table(self.words)


def data_facts(summary: DataSummary) -> dict[str, str]:
    lengths = summary.lengths
    facts = {
        "Examples": f"{summary.examples:,}" + (", with probabilities" * summary.soft_labels),
        "Classes": _counts(summary.labels) or "none",
        "Characters": f"median {lengths['median']:,}, 95% up to {lengths['p95']:,},"
        f" longest {lengths['max']:,}",
        "Skipped rows": _counts(summary.skipped) or "none",
        "Repeats": f"{summary.repeats:,}",
        "Texts with conflicting labels": f"{summary.conflicts:,}",
    }
    if summary.multi_label:
        facts["Several labels a text"] = f"yes; {summary.without_label:,} examples have none"
    if summary.terms is not None:
        facts["Spans"] = (
            f"{summary.terms:,} terms, {summary.aspects:,} different;"
            f" {summary.without_label:,} examples have none"
        )
    if summary.aspect_kind:
        facts["Aspects"] = f"{summary.aspects:,} different, of kind {summary.aspect_kind}"
    if summary.dev_overlap is not None:
        facts["Dev texts also in training"] = f"{summary.dev_overlap:,}"
    if summary.notes:
        facts["Read as"] = " ".join(summary.notes)
    return facts


def parity_facts(parity: Parity) -> dict[str, str]:
    counted = f"{parity.texts:,} labels" if parity.terms is None else f"{parity.terms:,} terms"
    facts = {
        "Agreement with Keras": f"{parity.agreement:.2%} of {counted}",
        "Probability difference": f"mean {parity.mean_difference:.2g},"
        f" largest {parity.max_difference:.2g}",
    }
    if parity.keras_accuracy is not None:
        figure = "Accuracy" if parity.terms is None else "F1"
        facts[figure] = f"{parity.tflite_accuracy:.1%} (Keras {parity.keras_accuracy:.1%})"
    return facts


def size_text(size: int) -> str:
    return f"{size / 1e6:.2f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"


def html_table(facts: Mapping[str, str]) -> str:
    rows = (
        f"<tr><th>{escape(name)}</th><td>{escape(fact)}</td></tr>" for name, fact in facts.items()
    )
    return f"<table>{''.join(rows)}</table>"


def _counts(counts: Mapping[str, int]) -> str:
    listed = [f"{name} {count:,}" for name, count in counts.items()]
    more = len(listed) - _MOST_LISTED
    return ", ".join(listed[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
