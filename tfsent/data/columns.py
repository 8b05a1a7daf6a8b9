"""Which column is the text, and which the aspect or the weight."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property

from tfsent.console import say
from tfsent.data import cells, names
from tfsent.data.cells import Kind, Row, as_text, filled, looks_like_labels, mostly, share
from tfsent.data.formats.streams import source_name
from tfsent.data.formats.table import Overfull, Table, column
from tfsent.data.names import name_key
from tfsent.data.options import ReadOptions
from tfsent.data.places import Mark, MarkedRow
from tfsent.errors import TfsentError

_ROLES = ("text", "label", "aspect", "weight", "by")
_SENTENCE = re.compile(r"[\u3040-\u9fff]{4}|[，。！？]|[^\W\d],? [a-zà-ÿа-я]|[a-z][.!?]$")


def _flag(role: str) -> str:
    return "--by" if role == "by" else f"--{role}-column"


class Columns:
    """Flags decide first. A name in the header counts only if the first rows bear it out."""

    def __init__(self, table: Table, options: ReadOptions, by: str | None = None) -> None:
        self.table, self.options = table, options
        self.names = table.names or [""] * table.width
        self.keys = [name_key(name) for name in self.names]
        self.blank_lines = 0
        self.given = {
            role: self._look_up(wanted, role)
            for role, wanted in zip(_ROLES, [*options.columns(), by], strict=True)
            if wanted is not None
        }
        if len(set(self.given.values())) < len(self.given):
            raise TfsentError(f"{' and '.join(map(_flag, self.given))} must differ.")
        self.sample = [row for row in table.sample if len(row) == table.width] or table.sample
        self._regular = [row for row in table.sample if len(row) <= table.width]
        self.text = self.given["text"] if "text" in self.given else self._find_text()
        self.sample = list(self._fitted(map(copy, table.sample)))

    def rows(self) -> Iterator[Row]:
        """Every row at the table's width, with its text as a string. A blank line is no row."""
        return self._fitted(self.table.rows)

    def _fitted(self, rows: Iterable[Row]) -> Iterator[Row]:
        width, text, rejoined, blank = self.table.width, self.text, 0, 0
        for row in rows:
            if len(row) != width:
                if not row:
                    blank += 1
                    continue
                while len(row) > width and not filled(row[-1:]):
                    row.pop()
                if len(row) > width:
                    self._rejoin(row)
                    rejoined += 1
                row += [""] * (width - len(row))
            if type(row[text]) is not str:
                row[text] = as_text(row[text])
            yield row
        self.blank_lines = blank
        if rejoined:
            note = f"{rejoined:,} row(s) had extra separators, kept as part of the text."
            self.table.notes["rejoined"] = note

    def _rejoin(self, row: Row) -> None:
        """Mend a text that was split for want of quotes, if no other column can have been."""
        if not isinstance(row, Overfull):
            raise TfsentError(
                f"the row {as_text(row)[:60]} is wider than the first. Even them out."
            )
        end = self.text + len(row) - self.table.width + 1
        pieces, kinds = row[self.text : end], self._unsplittable
        edges = {self.text - 1: pieces[0], self.text + 1: pieces[-1]}
        if len(kinds) < self.table.width - 1 or any(
            p in kinds.get(at, ()) for at, p in edges.items()
        ):
            raise TfsentError(
                f"line {row.line} has {len(row)} cells, and the table {self.table.width} columns."
                f" Put the cell that holds a {row.separator!r} in quotes."
            )
        row[self.text : end] = [row.separator.join(pieces)]

    @cached_property
    def _unsplittable(self) -> dict[int, Kind]:
        """The columns of numbers, ids, dates and labels."""
        kinds = {}
        for index in set(range(self.table.width)) - {self.text}:
            place = index if index < self.text else index - self.table.width
            values = filled([row[place] for row in self.table.sample if len(row) >= len(self.keys)])
            named = self.keys[index] in names.KNOWN - names.TEXT or index in self.given.values()
            only_label = self.table.width == 2 and looks_like_labels(values)
            if (
                named
                or only_label
                or mostly(lambda v: cells.is_code(v) or cells.is_polar(v), values)
            ):
                kinds[index] = Kind(column(self._regular, index))
        return kinds

    def values(self, index: int) -> list[str]:
        return column(self.sample, index)

    def named(self, usual: set[str], among: Iterable[int]) -> list[int]:
        return [index for index in among if self.keys[index] in usual]

    def others(self, *taken: int | None) -> list[int]:
        return [i for i in range(len(self.keys)) if i not in (*taken, *self.given.values())]

    def listed(self, indices: Iterable[int]) -> str:
        return ", ".join(f"{i + 1} {self.names[i][:30]!r}".removesuffix(" ''") for i in indices)

    def report(self, source: object, **roles: list[int] | int | None) -> None:
        """Say, or note, which columns are read."""
        chosen = {role: [at] if isinstance(at, int) else at for role, at in roles.items()}
        parts = [
            f"{role} from column{'s' * (len(indices) > 1)} {self.listed(indices)}"
            for role, indices in ({"texts": [self.text]} | chosen).items()
            if indices
        ]
        note = f"Took {' and '.join(parts)}."
        if self.options.announce:
            say(f"{source_name(source)}: {note}")
        elif len(self.keys) > len(parts) + ("terms" in roles) or not names.KNOWN.issuperset(
            self.keys
        ):
            self.table.notes["columns"] = note

    def ambiguous(self, role: str, indices: Iterable[int]) -> TfsentError:
        return TfsentError(
            f"the {role} could be in any of columns {self.listed(sorted(indices))}. "
            f"Choose with --{role}-column."
        )

    def _look_up(self, wanted: str, role: str) -> int:
        if wanted in self.names:
            return self.names.index(wanted)
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        if name_key(wanted) and name_key(wanted) in self.keys:
            return self.keys.index(name_key(wanted))
        choices = self.listed(range(len(self.names)))
        raise TfsentError(f"it has no column {wanted!r}. Give {_flag(role)} one of: {choices}.")

    def _find_text(self) -> int:
        if not (free := self.others()):
            raise TfsentError("it has no column left for the text. Check --label-column.")
        named, wordy = self.named(names.TEXT, free), list(filter(self._has_words, free))
        wordy = [i for i in wordy if self.keys[i] not in names.KNOWN - names.TEXT] or (
            [] if named else wordy
        )
        prose = [
            i for i in wordy if self._has_sentences(i) and not looks_like_labels(self.values(i))
        ]
        main = [i for i in prose if not names.ASIDE.search(self.keys[i])]
        blank = [index for index in named if not self.values(index)]
        if blank and not main and not set(named) & set(wordy):
            return blank[0]
        if not wordy or (named and not prose and not set(named) & set(wordy)):
            if sure := self.named(names.SURELY_TEXT, free) or (
                free if len(self.keys) == 1 and not self.table.names else []
            ):
                return sure[0]
            raise TfsentError("no column holds texts. Name the one that does with --text-column.")
        named = [i for i in named if i in wordy and not (main and self._is_category(i))]
        size = {index: self._size(index) for index in wordy}
        surely = self.named(names.SURELY_TEXT, named)
        best = max(surely or named or wordy, key=size.__getitem__)
        if share([isinstance(row[best], list | dict) for row in self.sample if row[best:]]) > 0.5:
            raise TfsentError("its texts are nested in lists or objects. Save them as strings.")

        large = {index for index in wordy if size[index] > size[best] / 2}
        if surely:
            rivals = set(named) & set(prose) | set(surely) & large
        elif named:
            rivals = set(named) & {*prose, *large} | set(main) & large
        elif names.ASIDE.search(self.keys[best]):
            rivals = large | {i for i in wordy if not names.ASIDE.search(self.keys[i])}
            rivals -= {index for index in rivals - large if self._is_category(index)}
        else:
            rivals = large | set(main)
        # A term or a copy of the text is no rival, but a reply may well quote a whole review.
        parts = {i for i in rivals if self._within(i, best)}
        if (
            rivals := rivals
            - {best}
            - {i for i in parts if i not in prose or self._within(best, i)}
        ):
            raise self.ambiguous("text", {best, *rivals})
        return best

    def _has_words(self, index: int) -> bool:
        values = self.values(index)
        return bool(values) and not mostly(
            lambda value: cells.is_code(value) or cells.sentiment_of(value), values
        )

    def _has_sentences(self, index: int) -> bool:
        return mostly(_SENTENCE.search, self.values(index), 0.5)

    def _is_category(self, index: int) -> bool:
        return looks_like_labels(self.values(index)) and not self._has_sentences(index)

    def _size(self, index: int) -> float:
        """How much language a column holds. Ids, dates, links and labels hold little."""
        values = [value[:200] for value in self.values(index)]
        size = sum(len(cells.without_codes(v).encode(errors="replace")) + 1 for v in set(values))
        return size * (1.01 - share([cells.is_polar(value) for value in values]))

    def _within(self, part: int, whole: int) -> bool:
        """Whether one column's words mostly occur in the other's."""
        rows = [row for row in self.sample if len(row) > max(part, whole)]
        pairs = [(as_text(row[part]).strip().lower(), as_text(row[whole]).lower()) for row in rows]
        return share([a in b for a, b in pairs if a]) > 0.5

    @cached_property
    def aspect(self) -> int | None:
        if "aspect" in self.given:
            return self.given["aspect"]
        free = self.others(self.text)
        terms, categories = self.named(names.ASPECT, free), self.named(names.CATEGORY, free)
        maybe = self.named(names.MAYBE_ASPECT, free) if self.table.names else free
        maybe = [i for i in maybe if share([*map(cells.is_polar, self.values(i))]) < 0.5]
        maybe = [i for i in maybe if not all(map(cells.is_number, self.values(i)))]
        if self.options.categories:
            categories += [index for index in maybe if not self._within(index, self.text)]
            return next(iter(categories + terms), None)
        if len(free) > 1 or "label" in self.given or self.table.names:
            terms += [index for index in maybe if self._within(index, self.text)]
        if len(free) > 1 and self.table.names:
            categories += [index for index in maybe if self._varies_within_texts(index)]
        return next((i for i in terms + categories if self.values(i) or not self.sample), None)

    def mark(self, row: Row) -> Mark:
        """What the row says of its aspect's place."""
        if isinstance(row, MarkedRow):
            return row.mark
        start, end = self._offsets
        return Mark.of(row[start[0]], row[end[0]] if end else None) if start else Mark()

    @cached_property
    def _offsets(self) -> list[list[int]]:
        return [self.named(usual, self.others(self.text)) for usual in (names.START, names.END)]

    def _varies_within_texts(self, index: int) -> bool:
        pairs = {(row[self.text], as_text(row[index])) for row in self.sample}
        return share([n > 1 for n in Counter(text for text, _ in pairs).values()]) > 0.1

    @cached_property
    def weight(self) -> int | None:
        named = [i for i in self.others(self.text) if self.names[i].casefold() == "weight"]
        numeric = (index for index in named if mostly(cells.is_number, self.values(index)))
        return self.given.get("weight", next(numeric, None))
