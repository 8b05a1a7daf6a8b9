"""ATEPC tokens: a word, its tag and its label on each line, and a blank line between texts."""

import re
from collections.abc import Iterator
from itertools import groupby

from tfsent.data.cells import Row, share
from tfsent.data.formats.table import ASPECT_COLUMNS, Table
from tfsent.data.places import spaced_row, start_of
from tfsent.errors import TfsentError

_TOKEN = re.compile(r"(.*?)\s*(?<!\S)(O|[BI]-ASP)\s+(\S+)")


def recognises(lines: list[str]) -> bool:
    return len(lines) > 1 and share([bool(_TOKEN.fullmatch(line[:200])) for line in lines]) > 0.8


def read(lines: Iterator[str]) -> Table:
    return Table(ASPECT_COLUMNS, _rows(lines), "term")


def _rows(lines: Iterator[str]) -> Iterator[Row]:
    for is_text, group in groupby(enumerate(lines, 1), lambda pair: bool(pair[1].strip())):
        if not is_text:
            continue
        words, terms, starts, labels, no_label = list[str](), list[str](), [], [], {"-100", "-999"}
        for number, line in group:
            if not (token := _TOKEN.fullmatch(line.strip())):
                raise TfsentError(f"line {number} is not a word, a tag and a label. Mend it.")
            word, tag, label = token.groups()
            words.append(word)
            if tag == "O":
                no_label.add(label)
            elif tag == "B-ASP" or not terms:
                terms.append(word)
                starts.append(start_of(words, len(words) - 1))
                labels.append(label)
            else:
                terms[-1] += f" {word}"
        # A text comes once for each of its aspects, with only that one labelled.
        found = [x for x in zip(starts, terms, labels, strict=True) if x[2] not in no_label]
        for start, term, label in found or [(0, "", "")]:
            yield spaced_row(" ".join(words), start, term, label)
