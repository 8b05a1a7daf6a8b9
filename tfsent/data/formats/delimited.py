"""CSV, TSV and their kin, and files of plain lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import Any

from tfsent.data.cells import Kind, Row, filled, is_polar, looks_like_labels, mostly
from tfsent.data.formats.decoding import MOST_CHARACTERS, Text
from tfsent.data.formats.header import find_header, known_names, table_of
from tfsent.data.formats.table import SAMPLE_ROWS, Overfull, Table, column
from tfsent.data.options import ReadOptions
from tfsent.errors import TfsentError

SEPARATORS = "\t,;|"
TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".xls": "\t"}
_ESCAPE = "\udcfe"
"""Never in decoded text. It keeps `csv` from ending a row at a CR within a line."""


def read(text: Text, suffix: str, options: ReadOptions, labelled: bool) -> Table:
    """Read a table if the file is one, and else a text a line."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    head = list(_escaped(text, [text.head]))
    hint = re.match(r'"?sep=([^"\r\n])"?[\r\n]', text.head)
    sample = head[bool(hint) : SAMPLE_ROWS]
    separator = hint[1] if hint else _separator(sample, suffix, options, labelled)
    if separator is None and labelled and (divide := _label_beside_text(sample)):
        return table_of((divide(line.strip(), None, 1) for line in text.lines()), options)
    if separator is None and suffix not in TABLE_SUFFIXES and not options.text_column:
        texts = ([line.rstrip("\r\n")] for line in text.lines())
        return table_of(texts, options) if options.header else Table(["text"], texts)
    grid = _Grid.of(sample, separator or TABLE_SUFFIXES.get(suffix, ","), options)
    grid.width = grid.width if separator else 1
    if '"' in text.head and grid.knows_no_quoting(head[bool(hint) :], text.head_is_all):
        text.notes["quotes"] = "Its quotes do not enclose cells, so they stay in the texts."
        grid.dialect["quoting"] = csv.QUOTE_NONE
    rows = grid.rows(_escaped(text, text.blocks()), text.notes)
    table = table_of(islice(rows, bool(hint), None), options)
    table.width = table.width if table.names else grid.width
    return table


def _escaped(text: Text, blocks: Iterable[str]) -> Iterator[str]:
    if text.newline == "\n":
        blocks = (re.sub("\r(?!\r*(\n|\\Z))", _ESCAPE + "\r", block) for block in blocks)
    return text.lines(blocks)


@dataclass
class _Grid:
    dialect: dict[str, Any]
    header: Row = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    width: int = 0

    @classmethod
    def of(cls, sample: list[str], separator: str, options: ReadOptions) -> "_Grid":
        """A first, lenient look. A stray quote must not hide the shape of the table."""
        padded = any(f'{separator} "' in line for line in sample) and mostly(
            lambda line: line.partition(separator)[2].startswith(" "), filled(sample[1:])
        )
        grid = cls({"delimiter": separator, "skipinitialspace": padded, "escapechar": _ESCAPE})
        rows: list[Row] = []
        reader = csv.reader(sample, strict=True, **grid.dialect)
        try:
            rows += reader
        except csv.Error:
            if reader.line_num < SAMPLE_ROWS - 1 or len(rows) < 3:  # else merely cut short
                rows = [next(csv.reader([line], **grid.dialect)) for line in sample]
        rows = [row for row in rows if filled(row)]
        at, _ = find_header(rows, options)
        grid.header, grid.body = ([], rows) if at is None else (rows[at], rows[at + 1 :])
        # Texts with unquoted separators widen their rows, so trust the narrowest usual width.
        widths = Counter(len(row) for row in grid.body if len(row) > 1)
        usual = [width for width, count in widths.items() if count >= widths.total() / 8]
        grid.width = len(grid.header) or min(usual, default=2)
        return grid

    def knows_no_quoting(self, head: list[str], is_all: bool) -> bool:
        """Whether the lines are no CSV, but a regular table if a quote is a character like any."""
        reader = self.rows(head, {}, ends=is_all)
        with suppress(TfsentError):
            for _ in reader:
                pass
            return False
        separator = self.dialect["delimiter"]
        if self.width > 1 and re.fullmatch(r'".*"\s*', head[0]) and f'"{separator}"' in head[0]:
            return False  # Whatever wrote it quotes every cell.
        counts = [line.count(separator) + 1 for line in head[:-1] if line.strip()]
        if self.width == 1:
            return set(counts) <= {1}
        counts = list(dropwhile(lambda count: count < self.width, counts))  # titles
        return counts.count(self.width) >= len(counts) * (0.95 if separator == "\t" else 1)

    def rows(self, lines: Iterable[str], notes: dict[str, str], ends: bool = True) -> Iterator[Row]:
        reader = csv.reader(lines, strict=True, **self.dialect)
        width, separator, line = self.width, self.dialect["delimiter"], 1
        try:
            for row in reader:
                if reader.line_num != line:
                    self._check_span(row, line, reader.line_num, notes)
                    line = reader.line_num
                if len(row) != width:
                    if width == 1:
                        row = [separator.join(row)]
                    elif len(row) > width:
                        row = Overfull(row)
                        row.line, row.separator = line, separator
                line += 1
                yield row
        except csv.Error as error:
            if ends or "end of data" not in str(error):
                raise TfsentError(
                    f"a quote at line {line} does not enclose a whole cell ({error}). Remove it,"
                    ' or put the cell in quotes and write each quote within it as "".'
                ) from error

    def _check_span(self, row: Row, first: int, last: int, notes: dict[str, str]) -> None:
        """Two stray quotes enclose whole rows, and make them look like one cell."""
        separator = self.dialect["delimiter"]
        lines = [line.split(separator) for line in re.split("[\r\n]+", separator.join(row))]
        whole = [line for line in lines if len(line) == self.width]
        if self.width > 1 and (min(map(len, lines)) < self.width or len(whole) <= len(lines) / 2):
            return
        kinds = (Kind(column([*self.body[:50], row], at)) for at in range(self.width))
        alike = (all(line[at] in kind for line in whole) for at, kind in enumerate(kinds))
        if self.width > 1 and (len(row) != self.width or any(alike)):
            raise TfsentError(
                f"the quotes at line {first} and line {last} enclose what look like whole rows."
                " Remove them or, if that is one text, save the file as xlsx or JSON Lines."
            )
        notes.setdefault("span", f"Quotes make one row of several lines, first at line {first}.")


def _separator(sample: list[str], suffix: str, options: ReadOptions, labelled: bool) -> str | None:
    declared = suffix in TABLE_SUFFIXES or bool(options.text_column or options.label_column)
    scores = {}
    for separator in SEPARATORS + ("，" if labelled else ""):
        if not any(separator in line for line in sample):
            continue
        grid = _Grid.of(sample, separator, options)
        header, body = grid.header, grid.body
        split = [row for row in body if len(row) > 1]
        if len(header) == 1 or not (split or header):
            continue
        names = known_names(header, options)
        regular = max(Counter(map(len, split)).values(), default=0) / max(len(body), 1)
        most = len(split) >= max(0.8 * len(body), 1) or len(split) == len(body) - 1 > 1
        has_labels = most and any(_labels([row[i] for row in split]) for i in (0, 1, -1))
        if declared:
            usual = separator == TABLE_SUFFIXES.get(suffix, separator) or separator in "\t;"
            fits = names or has_labels or (most and regular > 0.8 and usual and separator != "，")
        else:
            tidy = bool(names) and regular > 0.8 and not any(c.startswith(" ") for c in header)
            fits = names > 1 or tidy or (has_labels and (labelled or separator == "\t"))
        if fits:
            scores[separator] = (names, has_labels, separator == "\t", regular)
    return max(scores, key=scores.__getitem__, default=None)


def _labels(cells: list[str]) -> bool:
    plain = mostly(lambda cell: len(cell) < 25 and not re.search("[,;\t，。！!]", cell), cells)
    return plain and looks_like_labels(cells) and (len(set(cells)) > 1 or is_polar(cells[0]))


def _label_beside_text(sample: list[str]) -> Any:
    """How to split lines that have a label before or after a space, if they do."""
    words = [line.split() for line in sample if line.strip()]
    for edge, divide in ((0, str.split), (-1, str.rsplit)):
        edges = [line[edge] for line in words if len(line) > 1]
        marks = [is_polar(word) or bool(re.fullmatch("[0-9]", word)) for word in edges]
        if sum(marks) >= max(0.9 * len(words) - 1, 0.6 * len(words), 2) and _labels(edges):
            return divide
    return None
