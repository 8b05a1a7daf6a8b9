"""From the rows of one table to examples whose labels are still as the file spells them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import numpy as np

from tfsent.data import cells, multi_label
from tfsent.data.cells import Row, as_text, filled, spelling
from tfsent.data.columns import Columns
from tfsent.data.formats.table import Table
from tfsent.data.label_columns import Form, find_labels
from tfsent.data.nested_terms import terms_column, unnested
from tfsent.data.options import ReadOptions
from tfsent.data.places import Mark
from tfsent.data.spans import keep_texts, locate, single_out
from tfsent.errors import TfsentError
from tfsent.runtime.mentions import Place

MOST_ROWS = 20_000_000
STRAY_ROWS = 1000
"""Among this many sentiments, a label that occurs once is a slip and not a class."""
_AFFIX = re.compile(r"^(p|prob|probability|scores?)[_. ]|[_. ](prob|probability|score)$", re.I)
_TOTAL = re.compile(r"(grand )?totals?|sum|合计|合計|总计|總計", re.I)


@dataclass
class Examples:
    texts: list[str]
    labels: list[str]
    """A spelling for each text or, with `matrix`, for each of its columns."""
    matrix: np.ndarray | None = None
    """[texts, labels] of probabilities, or of 0 and 1. No columns if the data has no labels."""
    aspects: list[str] | None = None
    aspect_kind: Literal["term", "category"] | None = None
    weights: np.ndarray | None = None
    weight_column: str | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    class_name: str | None = None
    """The label of every row, if the name of the file or folder gave it."""
    places: list[tuple[int, Place]] | None = None
    """For spans, each row's text among `whole_texts`, and its place there."""
    whole_texts: list[str] = field(default_factory=list)
    text_weights: np.ndarray | None = None

    def label_counts(self) -> dict[str, int]:
        if self.matrix is None:
            return Counter(self.labels)
        return dict(zip(self.labels, (self.matrix > 0).sum(axis=0).tolist(), strict=True))

    def drop(self, reason: str | None, unwanted: list[bool] | np.ndarray) -> None:
        keep = np.flatnonzero(~np.asarray(unwanted, dtype=bool))
        if len(keep) == len(self.texts):
            return
        if reason:
            self.skipped[reason] += len(self.texts) - len(keep)
        self.texts = [self.texts[row] for row in keep]
        if self.matrix is None:
            self.labels = [self.labels[row] for row in keep]
        else:
            self.matrix = self.matrix[keep]
        self.aspects = None if self.aspects is None else [self.aspects[row] for row in keep]
        self.weights = None if self.weights is None else self.weights[keep]
        self.places = None if self.places is None else [self.places[row] for row in keep]


def examples_of(
    source: object, table: Table, options: ReadOptions, class_name: str | None, need_labels: bool
) -> Examples:
    """`class_name` labels every row of a table that has no labels of its own."""
    if not table.sample:
        raise TfsentError("it holds no rows. Check that it is the right file.")
    spans = bool(options.spans)
    if options.spans and (options.ignore_aspects or options.categories or options.multi_label):
        raise TfsentError(
            "--spans goes with none of --ignore-aspects, --categories, --multi-label."
        )
    if (nested := terms_column(table, options)) is not None:
        table, options = unnested(table, nested, options)
        spans = options.spans is not False and not options.ignore_aspects
    columns = Columns(table, options)
    form, labels = find_labels(columns, bool(cells.sentiment_of(class_name or "", loosely=True)))
    if need_labels and not labels and class_name is None:
        raise TfsentError(
            "no column holds labels. Name it with --label-column, or give a file per class."
        )
    aspect, weight = None if form is Form.PER_ASPECT else columns.aspect, columns.weight
    if nested is None:
        columns.report(source, aspects=aspect, labels=labels)
    else:
        columns.report(source, terms=nested)
    if spans and (aspect is None or form is not Form.ONE_COLUMN or table.aspect_kind == "category"):
        raise TfsentError(
            "it marks no terms, which spans need. Give texts with their terms and labels, or name"
            " the column of terms with --aspect-column."
        )
    wanted = [i for i in (columns.text, aspect, weight, *labels) if i is not None]
    data, marks = _gather(columns, wanted, aspect is not None)

    found = Examples([text.strip() for text in data[columns.text]], [], skipped=table.skipped)
    found.notes, found.aspect_kind = list(table.notes.values()), table.aspect_kind
    if weight is not None:
        found.weights = _numbers(data[weight], blank=1)
        found.weight_column = columns.names[weight] or str(weight + 1)
        found.notes.append(f"Column {columns.listed([weight])} weights the examples.")
    if aspect is not None:
        found.aspects = [as_text(cell).strip() for cell in data[aspect]]
    if options.multi_label and (
        aspect is not None or form in (Form.PER_ASPECT, Form.PROBABILITIES)
    ):
        raise TfsentError("it has aspects or probabilities. Leave out --multi-label.")
    if form is Form.ONE_COLUMN and options.multi_label:
        found.labels, found.matrix = multi_label.matrix_of(data[labels[0]])
    elif form is Form.ONE_COLUMN:
        found.labels = _spellings(data[labels[0]])
        if options.multi_label is None and aspect is None:
            multi_label.refuse_combinations(found.labels)
    elif form in (Form.PROBABILITIES, Form.PER_LABEL):
        flag = cache(multi_label.mark)
        found.labels = [spelling(_AFFIX.sub("", columns.names[i])) or str(i + 1) for i in labels]
        found.matrix = np.column_stack(
            [
                [flag(as_text(c)) for c in data[i]] if options.multi_label else _numbers(data[i])
                for i in labels
            ]
        )
        if options.multi_label is None and ((found.matrix == 1).sum(axis=1) > 1).any():
            raise multi_label.refusal(f"a row has 1 in several of columns {columns.listed(labels)}")
    elif form is Form.PER_ASPECT:
        found.aspects = [columns.names[index] for index in labels] * len(found.texts)
        found.texts, found.aspect_kind = [text for text in found.texts for _ in labels], "category"
        found.weights = None if found.weights is None else found.weights.repeat(len(labels))
        rows = zip(*(data[index] for index in labels), strict=True)
        found.labels = _spellings([cell for row in rows for cell in row])
    elif class_name is not None:
        found.labels, found.class_name = [spelling(class_name)] * len(found.texts), class_name
    else:
        found.matrix = np.zeros((len(found.texts), 0))
        found.notes.append("No column holds labels; --label-column names one.")
    if aspect is not None:
        places = locate(found, data[columns.text], marks, search=spans)
        if spans:
            keep_texts(found, places, marks)
        elif not options.ignore_aspects:
            single_out(found, places)
    _drop_unusable(found, bool(options.multi_label))
    if not found.texts:
        raise TfsentError(
            f"every row was skipped: {dict(found.skipped)}. Check --text-column and --label-column."
        )
    return found


def _gather(
    columns: Columns, wanted: list[int], marked: bool
) -> tuple[dict[int, list[Any]], list[Mark]]:
    """The wanted columns, without empty rows, repeated headers or a closing total."""
    marks: list[Mark] = []
    data: dict[int, list[Any]] = {index: [] for index in wanted}
    appends = [(index, values.append) for index, values in data.items()]
    text, header, skipped = columns.text, columns.names, columns.table.skipped
    last: Row = []
    for number, row in enumerate(columns.rows()):
        if number == MOST_ROWS:
            raise TfsentError(f"it has over {MOST_ROWS:,} rows. Use a part of it.")
        if not row[text].strip() and not filled(row):
            skipped["empty row"] += 1
        elif row[-1] == header[-1] and len(row) > 1 and filled(row) == filled(header):
            skipped["repeated header"] += 1
        else:
            last = row
            for index, append in appends:
                append(row[index])
            if marked:
                marks.append(columns.mark(row))
    if len(last) > 1 and _TOTAL.fullmatch(filled(last)[0].rstrip(":：")):
        skipped["row of totals"] += 1
        data, marks = {index: values[:-1] for index, values in data.items()}, marks[:-1]
    skipped += Counter({"empty row": columns.blank_lines})
    return data, marks


def _spellings(values: list[Any]) -> list[str]:
    spell = cache(spelling)
    return [
        spell(as_text("".join(map(as_text, v)) if isinstance(v, list) and len(v) < 2 else v))
        for v in values
    ]


def _numbers(values: list[Any], blank: float = np.nan) -> np.ndarray:
    try:
        numbers = np.array([float(value) for value in values])
    except (TypeError, ValueError, OverflowError):
        numbers = np.array([cells.as_number(v) if spelling(v) else blank for v in values])
    return numbers


def _drop_unusable(found: Examples, several: bool) -> None:
    found.drop("no text", [not text for text in found.texts])
    if found.aspects is not None:
        found.drop("no aspect", [not aspect for aspect in found.aspects])
    if found.weights is not None:
        found.drop("bad weight", ~((found.weights >= 0) & (found.weights < 1e30)))
    if found.matrix is not None:
        if several:
            found.drop("neither 0 nor 1", np.isnan(found.matrix).any(axis=1))
            if cells.DISPUTED in found.labels:
                at = found.labels.index(cells.DISPUTED)
                found.drop(found.labels.pop(at), found.matrix[:, at] > 0)
                found.matrix = np.delete(found.matrix, at, axis=1)
        elif found.labels:
            sound = (found.matrix >= 0).all(1) & (abs(found.matrix.sum(1) - 1) < 0.05)
            found.drop("probabilities do not sum to one", ~sound)
        return
    found.drop("no label", [not label for label in found.labels])
    if cells.DISPUTED in found.labels:
        found.drop(cells.DISPUTED, [label == cells.DISPUTED for label in found.labels])
    if cells.are_star_words(found.labels):
        found.drop("no rating", [label not in cells.STAR_WORDS for label in found.labels])
    if found.aspects is not None:
        found.drop("conflict", [label.lower() == "conflict" for label in found.labels])
    odd = {label: n for label, n in Counter(found.labels).items() if not cells.is_polar(label)}
    if set(odd.values()) == {1} and len(odd) <= len(found.labels) // STRAY_ROWS:
        found.drop("stray label", [label in odd for label in found.labels])
