"""Scores rows a chunk at a time, so that any number of them fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import replace
from dataclasses import asdict, dataclass
from itertools import batched, repeat
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.cli.output import print_lines
from tfsent.console import printable, say
from tfsent.data import ReadOptions, open_rows, open_writer
from tfsent.data.cells import Row
from tfsent.data.writers import Column, decimals, json_objects
from tfsent.runtime.classifier import Classifier, check_aspects
from tfsent.runtime.influence import Influence, summary
from tfsent.runtime.prediction import as_cell

_CHUNK_ROWS, _CHUNK_CHARACTERS, _ROWS_A_STEP = 8192, 2_000_000, 32


@dataclass(frozen=True)
class Source:
    columns: list[str]
    text_index: int
    aspect_index: int | None
    rows: Iterable[Row]


@dataclass(frozen=True)
class _Chunk:
    columns: list[Sequence[Any]]
    answers: list[Any]
    scores: np.ndarray
    explanations: list[list[Influence]] | None


@contextmanager
def open_source(
    texts: list[str] | None, path: Path | None, read: ReadOptions, model: Classifier
) -> Iterator[Source]:
    if path is None:
        yield Source(["text"], 0, None, [[text] for text in texts or ()])
        return
    if not model.info.aspect_length and not read.aspect_column:
        read = replace(read, ignore_aspects=True)
    with open_rows(path, read) as rows:
        yield Source(rows.columns, rows.text_index, rows.aspect_index, rows)
        for note in rows.notes.values():
            say(note)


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
        if not aspects and source.aspect_index is None and model.info.aspect_length:
            aspects = model.default_aspects()
        if aspects:
            check_aspects(bool(model.info.aspect_length), len(aspects), aspects)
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
        """`text`, `aspect`, `label` and `scores` keep their meaning, so other columns give way."""
        source = self._source
        ours = {source.text_index: "text", source.aspect_index: "aspect"}
        ours.pop(None, None)
        added = [self._decoder.key, "scores", *["explanation"] * self._explain]
        names = [*added, *ours.values()]
        renamed = []
        for index, name in enumerate(source.columns):
            while index not in ours and name in names:
                name = f"input_{name}"
            names.append(name)
            renamed.append(ours.get(index, name))
        return [*renamed, *added]

    def _json_columns(self, chunk: _Chunk) -> list[Column]:
        scores = dict(zip(self._model.labels, chunk.scores.T, strict=True))
        columns: list[Column] = [*chunk.columns, chunk.answers, scores]
        if chunk.explanations is not None:
            columns.append([list(map(asdict, each)) for each in chunk.explanations])
        return columns

    def _cells(self, chunk: _Chunk) -> list[str]:
        return list(map(as_cell, chunk.answers)) if self._decoder.several else chunk.answers

    def _chunks(self) -> Iterator[_Chunk]:
        rows: list[Row] = []
        characters, text_index = 0, self._source.text_index
        for step in batched(self._source.rows, _ROWS_A_STEP, strict=False):
            rows += step
            characters += sum([len(row[text_index]) for row in step])
            if len(rows) >= _CHUNK_ROWS or characters > _CHUNK_CHARACTERS:
                yield self._scored(rows)
                rows, characters = [], 0
        if rows:
            yield self._scored(rows)

    def _scored(self, rows: list[Row]) -> _Chunk:
        columns: list[Sequence[Any]] = list(zip(*rows, strict=True))
        text, aspect = self._source.text_index, self._source.aspect_index
        model, aspects = self._model, None if aspect is None else columns[aspect]
        scores = model.probabilities(columns[text], aspects)
        self.unread += int(model.unread(scores).sum())
        reasons = map(model.influences, columns[text], aspects or repeat(None))
        return _Chunk(
            columns, self._decoder.answers(scores), scores, list(reasons) if self._explain else None
        )


def _summaries(chunk: _Chunk) -> list[list[str]]:
    """One column, or none."""
    return [] if chunk.explanations is None else [list(map(summary, chunk.explanations))]
