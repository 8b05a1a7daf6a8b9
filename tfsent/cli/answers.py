"""The answers to rows, scored a chunk at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.cli.output import print_lines
from tfsent.cli.source import Source
from tfsent.console import printable, say
from tfsent.data import open_writer
from tfsent.data.cells import Row
from tfsent.data.rows import text_at_place
from tfsent.data.writers import Column, decimals, json_objects
from tfsent.runtime.classifier import Classifier, check_aspects, unmentioned
from tfsent.runtime.contract import NOT_MENTIONED
from tfsent.runtime.influence import Influence, summary
from tfsent.runtime.prediction import as_cell


@dataclass(frozen=True)
class _Chunk:
    columns: list[Sequence[Any]]
    answers: list[Any]
    scores: np.ndarray
    explanations: list[list[Influence]] | None


class Answers:
    """Every row with the model's answer; a row per aspect if aspects are asked for."""

    def __init__(
        self,
        model: Classifier,
        source: Source,
        aspects: list[str] | None,
        threshold: float | None,
        explain: bool,
    ) -> None:
        if not aspects and source.aspect_index is None and model.info.takes_aspects:
            aspects = model.default_aspects()
        if aspects:
            check_aspects(model.info.takes_aspects, len(aspects), aspects)
            rows = ([*row, aspect] for row in source.rows for aspect in aspects)
            source = Source(
                [*source.columns, "aspect"], source.text_index, len(source.columns), rows
            )
        self._model, self._source, self._explain = model, source, explain
        self._decoder = model.decoder.at(threshold)
        self.unread = 0

    def print_lines(self) -> None:
        shown = [
            at for at in (self._source.aspect_index, self._source.text_index) if at is not None
        ]
        for chunk in self._chunks():
            fields = [
                map(printable, self._cells(chunk)),
                decimals(chunk.scores.max(axis=1), places=3),
                *(map(printable, chunk.columns[at]) for at in shown),
                *(map(printable, each) for each in _summaries(chunk)),
            ]
            print_lines(map("\t".join, zip(*fields, strict=True)))

    def print_json(self) -> None:
        names = self._json_names()
        for chunk in self._chunks():
            print_lines(json_objects(names, self._json_columns(chunk)), as_json=True)

    def write(self, path: Path) -> None:
        is_json, given = path.suffix.lower().startswith(".json"), self._source.columns
        names = [
            *given,
            "predicted_" * (self._decoder.key in given) + self._decoder.key,
            *(f"p_{label}" for label in self._model.labels),
            *["explanation"] * self._explain,
        ]
        count = 0
        with open_writer(path, self._json_names() if is_json else names) as writer:
            for chunk in self._chunks():
                flat = [*chunk.columns, self._cells(chunk), *chunk.scores.T, *_summaries(chunk)]
                writer.write_columns(self._json_columns(chunk) if is_json else flat)
                count += len(chunk.answers)
        say(f"Wrote {count:,} rows to {path}.")

    def _json_names(self) -> list[str]:
        return self._source.json_names(
            [self._decoder.key, "scores", *["explanation"] * self._explain]
        )

    def _json_columns(self, chunk: _Chunk) -> list[Column]:
        scores = dict(zip(self._model.labels, chunk.scores.T, strict=True))
        columns: list[Column] = [*chunk.columns, chunk.answers, scores]
        if chunk.explanations is not None:
            columns.append([list(map(asdict, each)) for each in chunk.explanations])
        return columns

    def _cells(self, chunk: _Chunk) -> list[str]:
        return list(map(as_cell, chunk.answers)) if self._decoder.several else chunk.answers

    def _chunks(self) -> Iterator[_Chunk]:
        return map(self._scored, self._source.chunks())

    def _scored(self, rows: list[Row]) -> _Chunk:
        columns: list[Sequence[Any]] = list(zip(*rows, strict=True))
        text, aspect = self._source.text_index, self._source.aspect_index
        model, texts, aspects = self._model, columns[text], None
        if aspect is not None:
            texts, aspects = [text_at_place(row, text, aspect) for row in rows], columns[aspect]
        scores = model.probabilities(texts, aspects)
        self.unread += int(model.unread(scores).sum())
        answers = self._decoder.answers(scores)
        for row in np.flatnonzero(unmentioned(model.info.categories, texts, aspects)):
            answers[row] = NOT_MENTIONED
        reasons = map(model.influences, texts, aspects or repeat(None))
        return _Chunk(columns, answers, scores, list(reasons) if self._explain else None)


def _summaries(chunk: _Chunk) -> list[list[str]]:
    """One column, or none."""
    return [] if chunk.explanations is None else [list(map(summary, chunk.explanations))]
