"""Scores rows a chunk at a time, so that any number of them fit in memory."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfsent.cli.output import json_line
from tfsent.console import printable, say
from tfsent.runtime.classifier import Classifier, check_aspects

_CHUNK_ROWS, _CHUNK_CHARACTERS = 8192, 2_000_000
_Row = list[Any]


@dataclass(frozen=True)
class Source:
    columns: list[str]
    text_index: int
    aspect_index: int | None
    rows: Iterable[_Row]


@contextmanager
def open_source(
    texts: list[str] | None, path: Path | None, read: Any, model: Classifier
) -> Iterator[Source]:
    if path is None:
        yield Source(["text"], 0, None, [[text] for text in texts or ()])
        return
    from tfsent.data import ReadOptions, open_rows

    options = read or ReadOptions()
    if model.info.task != "aspect" and not options.aspect_column:
        options = replace(options, ignore_aspects=True)
    with open_rows(path, options) as rows:
        for note in rows.notes:
            say(note)
        yield Source(rows.columns, rows.text_index, rows.aspect_index, rows)


class Answers:
    """Every row with the model's answer; a row per aspect if aspects are asked for."""

    def __init__(self, model: Classifier, source: Source, aspects: list[str] | None) -> None:
        if not aspects and source.aspect_index is None and model.info.task == "aspect":
            aspects = model.default_aspects()
        if aspects:
            check_aspects(model.info.task == "aspect", len(aspects), aspects)
            rows = ([*row, aspect] for row in source.rows for aspect in aspects)
            source = Source(
                [*source.columns, "aspect"], source.text_index, len(source.columns), rows
            )
        self._model, self._source = model, source

    def print_lines(self) -> None:
        shown = [
            at for at in (self._source.aspect_index, self._source.text_index) if at is not None
        ]
        for chunk in self._chunks():
            sys.stdout.writelines(
                "\t".join(
                    [printable(label), f"{max(scores):.3f}", *(printable(row[at]) for at in shown)]
                )
                + "\n"
                for row, label, scores in chunk
            )

    def print_json(self) -> None:
        names = self._json_columns()
        for chunk in self._chunks():
            records = (dict(zip(names, row, strict=True)) for row in self._json_rows(chunk))
            sys.stdout.writelines(json_line(record) + "\n" for record in records)

    def write(self, path: Path) -> None:
        from tfsent.data import open_writer

        is_json, given = path.suffix.lower().startswith(".json"), self._source.columns
        columns = [
            *given,
            "predicted_label" if "label" in given else "label",
            *(f"p_{label}" for label in self._model.labels),
        ]
        count = 0
        with open_writer(path, self._json_columns() if is_json else columns) as writer:
            for chunk in self._chunks():
                flat = ([*row, label, *scores] for row, label, scores in chunk)
                writer.write(self._json_rows(chunk) if is_json else flat)
                count += len(chunk)
        say(f"Wrote {count:,} rows to {path}.")

    def _json_columns(self) -> list[str]:
        """`text`, `aspect`, `label` and `scores` keep their meaning, so other columns give way."""
        source = self._source
        ours = {source.text_index: "text", source.aspect_index: "aspect"}
        ours.pop(None, None)
        names = ["label", "scores", *ours.values()]
        renamed = []
        for index, name in enumerate(source.columns):
            while index not in ours and name in names:
                name = f"input_{name}"
            names.append(name)
            renamed.append(ours.get(index, name))
        return [*renamed, "label", "scores"]

    def _json_rows(self, chunk: list[tuple[_Row, str, list[float]]]) -> Iterator[_Row]:
        labels = self._model.labels
        return ([*row, label, dict(zip(labels, p, strict=True))] for row, label, p in chunk)

    def _chunks(self) -> Iterator[list[tuple[_Row, str, list[float]]]]:
        rows: list[_Row] = []
        characters, text_index = 0, self._source.text_index
        for row in self._source.rows:
            rows.append(row)
            characters += len(row[text_index])
            if len(rows) == _CHUNK_ROWS or characters > _CHUNK_CHARACTERS:
                yield self._scored(rows)
                rows, characters = [], 0
        yield self._scored(rows)

    def _scored(self, rows: list[_Row]) -> list[tuple[_Row, str, list[float]]]:
        text, aspect = self._source.text_index, self._source.aspect_index
        aspects = None if aspect is None else [row[aspect] for row in rows]
        scores = self._model.probabilities([row[text] for row in rows], aspects)
        labels = [self._model.labels[index] for index in scores.argmax(axis=1).tolist()]
        # Float32 holds seven digits; the rest would only be noise to print.
        return list(zip(rows, labels, scores.astype(float).round(8).tolist(), strict=True))
