"""CSV, TSV and their kin, and files of plain lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from tfsent.data.cells import Row, filled, is_polar, looks_like_labels, share
from tfsent.data.decoding import MOST_CHARACTERS
from tfsent.data.options import ReadOptions
from tfsent.data.table import SAMPLE_ROWS, Table, find_header, known_names, table_of
from tfsent.errors import TfsentError

SEPARATORS = "\t,;|"
TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".xls": "\t"}
FASTTEXT_LABEL = re.compile(r"(?<![^\s,])__label__([^\s,]+)(?:\s*,(?=\s))?")


def read_delimited(
    head: str, lines: Iterator[str], suffix: str, options: ReadOptions, labelled: bool
) -> Table:
    """Read a table if the file is one, and else a text a line."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    sample = list(islice(io.StringIO(head, newline=""), SAMPLE_ROWS))
    if hint := re.match(r'"?sep=([^"\r\n])"?[\r\n]', head):
        separator: str | None = hint[1]
        next(lines)
    else:
        separator = _separator(sample, suffix, options, labelled)
    if separator is None:
        return _undivided(sample, lines, suffix, options, labelled)
    table = table_of(split_records(lines, separator), options)
    table.separator = separator
    if table.names is None:
        # Texts with unquoted separators widen their rows, so trust the narrowest usual width.
        widths = Counter(len(row) for row in table.sample if len(row) > 1)
        table.width = min((w for w, n in widths.items() if n >= widths.total() / 8), default=2)
    return table


def split_records(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Like csv.reader, but a stray quote stays in its text and swallows no later row."""
    lines = iter(lines)
    returned: list[str] = []

    def continued(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := returned.pop() if returned else next(lines, ""):
            taken.append(line)
            yield line

    while line := returned.pop() if returned else next(lines, ""):
        if '"' in line:
            taken, padded = [line], f'{separator} "' in line
            reader = csv.reader(
                continued(taken), delimiter=separator, strict=True, skipinitialspace=padded
            )
            try:
                row = next(reader)
            except csv.Error:
                row = []
            if row and not (len(taken) > 1 and separator == "\t" and _whole_rows(taken)):
                yield row
                continue
            returned.extend(reversed(taken[1:]))
        yield line.rstrip("\r\n").split(separator)


def _whole_rows(lines: list[str]) -> bool:
    """Most TSV files know no quoting: lines of one shape are rows, though quotes enclose them."""
    shapes = {(line.count("\t"), line.endswith("\r\n")) for line in lines if line.endswith("\n")}
    return len(shapes) == 1 and lines[0].count("\t") == lines[-1].count("\t") > 0


def _separator(sample: list[str], suffix: str, options: ReadOptions, labelled: bool) -> str | None:
    declared = suffix in TABLE_SUFFIXES or bool(options.text_column or options.label_column)
    scores = {}
    for separator in SEPARATORS + ("，" if labelled else ""):
        rows = [row for row in split_records(sample, separator) if filled(row)]
        at = find_header(rows, options)
        header, body = ([], rows) if at is None else (rows[at], rows[at + 1 :])
        split = [row for row in body if len(row) > 1]
        if len(header) == 1 or not (split or header):
            continue
        names = known_names(header, options)
        regular = max(Counter(map(len, split)).values(), default=0) / max(len(body), 1)
        mostly = len(split) >= max(0.8 * len(body), 1) or len(split) == len(body) - 1 > 1
        has_labels = mostly and any(_labels([row[i] for row in split]) for i in (0, 1, -1))
        if declared:
            usual = separator == TABLE_SUFFIXES.get(suffix, separator) or separator in "\t;"
            fits = names or has_labels or (mostly and regular > 0.8 and usual and separator != "，")
        else:
            tidy = bool(names) and regular > 0.8 and not any(c.startswith(" ") for c in header)
            fits = names > 1 or tidy or (has_labels and (labelled or separator == "\t"))
        if fits:
            scores[separator] = (names, has_labels, separator == "\t", regular)
    return max(scores, key=scores.__getitem__, default=None)


def _labels(cells: list[str]) -> bool:
    plain = share([len(cell) < 25 and not re.search("[,;\t，。！!]", cell) for cell in cells]) > 0.9
    return plain and looks_like_labels(cells) and (len(set(cells)) > 1 or is_polar(cells[0]))


def _undivided(
    sample: list[str], lines: Iterator[str], suffix: str, options: ReadOptions, labelled: bool
) -> Table:
    words = [line.split() for line in sample if line.strip()]
    for edge, divide in ((0, str.split), (-1, str.rsplit)) if labelled else ():
        edges = [line[edge] for line in words if len(line) > 1]
        marks = [is_polar(word) or bool(re.fullmatch("[0-9]", word)) for word in edges]
        if sum(marks) >= max(0.9 * len(words) - 1, 0.6 * len(words), 2) and _labels(edges):
            return table_of((list(divide(line.strip(), None, 1)) for line in lines), options)
    if suffix not in TABLE_SUFFIXES and not options.text_column:
        return Table(["text"], ([line.rstrip("\r\n")] for line in lines))
    separator = TABLE_SUFFIXES.get(suffix, ",")
    return table_of(([separator.join(row)] for row in split_records(lines, separator)), options)


def is_fasttext(head: str) -> bool:
    lines = filled(head.splitlines()[:20])
    first_or_last = re.compile(r"^__label__[^\s,]+\s|\s__label__\S+$")
    return share([bool(first_or_last.search(line)) for line in lines]) > 0.5 and not (
        "__label__" not in lines[0] and "\t" in lines[0]
    )


def read_fasttext(lines: Iterator[str]) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            labels = FASTTEXT_LABEL.findall(line)
            if len(set(labels)) > 1:
                raise TfsentError(f"line {number} has several labels. Keep one a line.")
            yield [FASTTEXT_LABEL.sub("", line).strip(), labels[0] if labels else ""]

    return Table(["text", "label"], rows())
