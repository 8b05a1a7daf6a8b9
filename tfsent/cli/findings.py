"""The terms of rows, found a chunk at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tfsent.cli.output import print_lines
from tfsent.cli.source import Source
from tfsent.console import printable, say
from tfsent.data import open_writer
from tfsent.data.cells import Row
from tfsent.data.writers import Column, json_objects
from tfsent.runtime.classifier import Classifier
from tfsent.runtime.terms import Term

_FIELDS = ("term", "start", "end", "label")
_PLACES = 8


class Findings:
    """JSON has a line a text. A table has a line a term, or one for a text that has none."""

    def __init__(self, model: Classifier, source: Source) -> None:
        self._model, self._source = model, source
        self._texts = self._terms = 0

    def print_lines(self) -> None:
        for rows, found in self._chunks():
            texts = (printable(row[self._source.text_index]) for row in rows)
            print_lines(
                f"{line}\t{text}"
                for text, terms in zip(texts, found, strict=True)
                for line in [*map(_line, terms)] or ["none\t\t\t"]
            )

    def print_json(self) -> None:
        names = self._source.json_names(["aspects"])
        for chunk in self._chunks():
            print_lines(json_objects(names, _json_columns(*chunk)), as_json=True)

    def write(self, path: Path) -> None:
        is_json, given = path.suffix.lower().startswith(".json"), self._source.columns
        added = ["predicted_" * (name in given) + name for name in _FIELDS]
        added += [f"p_{label}" for label in self._model.labels]
        names = self._source.json_names(["aspects"]) if is_json else [*given, *added]
        with open_writer(path, names) as writer:
            for rows, found in self._chunks():
                if is_json:
                    writer.write_columns(_json_columns(rows, found))
                else:
                    writer.write(
                        [*row, *cells]
                        for row, terms in zip(rows, found, strict=True)
                        for cells in [*map(_cells, terms)] or [[None] * len(added)]
                    )
        say(f"Wrote {self._terms:,} terms of {self._texts:,} texts to {path}.")

    def _chunks(self) -> Iterator[tuple[list[Row], list[list[Term]]]]:
        for rows in self._source.chunks():
            found = self._model.find([row[self._source.text_index] for row in rows])
            self._texts += len(rows)
            self._terms += sum(map(len, found))
            yield rows, found


def _line(term: Term) -> str:
    score, place = f"{term.scores[term.label]:.3f}", f"{term.start}:{term.end}"
    return "\t".join([printable(term.label), score, printable(term.term), place])


def _scores(term: Term) -> dict[str, float]:
    return {label: round(score, _PLACES) for label, score in term.scores.items()}


def _cells(term: Term) -> list[Any]:
    return [*(getattr(term, name) for name in _FIELDS), *_scores(term).values()]


def _json_columns(rows: list[Row], found: list[list[Term]]) -> list[Column]:
    aspects = [[term.as_dict() | {"scores": _scores(term)} for term in terms] for terms in found]
    return [*zip(*rows, strict=True), aspects]
