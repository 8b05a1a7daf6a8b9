"""Which column is the text, which the label and which the aspect."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from tfsent.data import cells
from tfsent.data.cells import Row, as_number, as_text, filled, name_key, share, spelling
from tfsent.data.options import ReadOptions
from tfsent.data.table import Table, column
from tfsent.errors import TfsentError

_NOT_PROSE = re.compile(r"https?://\S+|(?a:[\w.-]*[\d@_][\w.:@-]*)")


class Columns:
    """Flags decide first, then the header's names, then what the first rows hold."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.names = (table.names or [""] * table.width)[: table.width]
        self.keys = [name_key(name) for name in self.names]
        self._label = self._given(options.label_column, "--label-column")
        self._aspect = self._given(options.aspect_column, "--aspect-column")
        text = self._given(options.text_column, "--text-column")
        given = [index for index in (text, self._label, self._aspect) if index is not None]
        if len(set(given)) < len(given):
            raise TfsentError("--text-column, --label-column and --aspect-column must differ.")
        whole = [row for row in table.sample if len(row) == table.width]
        self.sample = whole or table.sample
        self.text = self._find_text() if text is None else text
        self.rejoined = 0
        self.sample = list(self._fitted(list(row) for row in table.sample))

    def rows(self) -> Iterator[Row]:
        """Every row at the table's width, with its text as a string."""
        self.rejoined = 0
        return self._fitted(self.table.rows)

    def _fitted(self, rows: Iterable[Row]) -> Iterator[Row]:
        width, text, separator = self.table.width, self.text, self.table.separator
        for row in rows:
            if len(row) != width:
                while len(row) > width and not filled(row[-1:]):
                    row.pop()
                if (surplus := len(row) - width) > 0:
                    if separator is None:
                        raise TfsentError("a row is wider than the first rows. Even them out.")
                    end = text + surplus + 1
                    row[text:end] = [separator.join(row[text:end])]
                    self.rejoined += 1
                row += [""] * (width - len(row))
            if not isinstance(row[text], str):
                row[text] = as_text(row[text])
            yield row

    def values(self, index: int) -> list[str]:
        return filled(column(self.sample, index))

    def named(self, names: set[str], among: Iterable[int] | None = None) -> list[int]:
        indices = range(len(self.keys)) if among is None else among
        return [index for index in indices if self.keys[index] in names]

    def listed(self, indices: Iterable[int]) -> str:
        return ", ".join(f"{i + 1} {self.names[i][:30]!r}".removesuffix(" ''") for i in indices)

    def _given(self, wanted: str | None, flag: str) -> int | None:
        if wanted is None:
            return None
        if (wanted := str(wanted)) in self.names:
            return self.names.index(wanted)
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        if name_key(wanted) and name_key(wanted) in self.keys:
            return self.keys.index(name_key(wanted))
        choices = self.listed(range(len(self.names)))
        raise TfsentError(f"it has no column {wanted!r}. Give {flag} one of: {choices}.")

    def _ambiguous(self, role: str, indices: Iterable[int]) -> TfsentError:
        return TfsentError(
            f"the {role} could be in any of columns {self.listed(indices)}. "
            f"Choose with --{role}-column."
        )

    def _prose(self, index: int) -> float:
        """How much language a column holds. Ids, dates, links and labels hold little."""
        values = [value[:200] for value in self.values(index)]
        words = sum(
            len(_NOT_PROSE.sub("", value).encode(errors="replace")) for value in set(values)
        )
        return (words + len(set(values))) * (1.01 - share([cells.is_polar(v) for v in values]))

    def _find_text(self) -> int:
        free = [i for i in range(len(self.keys)) if i not in (self._label, self._aspect)]
        if not free:
            raise TfsentError("it has no column left for the text. Check --label-column.")
        named = self.named(cells.TEXT_NAMES[0], free) or self.named(cells.TEXT_NAMES[1], free)
        if named and self.keys[named[0]] in ("评价", "評價") and len(named) == 1:
            named = [] if cells.looks_like_labels(self.values(named[0])) else named
        unnamed = [index for index in free if self.keys[index] not in cells.KNOWN_NAMES]
        prose = {index: self._prose(index) for index in named or unnamed or free}
        rivals = [index for index in prose if prose[index] > max(prose.values()) / 2]
        if len(rivals) > 1:
            rivals = [i for i in rivals if not any(self._within(i, j) for j in rivals if j != i)]
        best = max(prose, key=prose.__getitem__)
        found = column(self.sample, best)
        if share([isinstance(cell, list | dict) for cell in found]) > 0.5:
            raise TfsentError("its texts are nested in lists or objects. Save them as strings.")
        marks = [cells.is_number(v) or bool(cells.sentiment_of(v)) for v in self.values(best)]
        if not named and (len(self.keys) > 1 or self.table.names) and share(marks) > 0.9:
            raise TfsentError("no column holds texts. Name the one that does with --text-column.")
        if len(rivals) > 1:
            raise self._ambiguous("text", rivals)
        return best

    def _within(self, part: int, whole: int) -> bool:
        """Whether one column's words mostly occur in the other's."""
        rows = [row for row in self.sample if len(row) > max(part, whole)]
        pairs = [(as_text(row[part]).strip().lower(), as_text(row[whole]).lower()) for row in rows]
        return share([a in b for a, b in pairs if a]) > 0.5

    @cached_property
    def aspect(self) -> int | None:
        if self._aspect is not None:
            return self._aspect
        free = [i for i in range(len(self.keys)) if i not in (self.text, self._label)]
        terms, categories = (
            self.named(n, free) for n in (cells.ASPECT_NAMES, cells.CATEGORY_NAMES)
        )
        maybe = self.named(cells.MAYBE_ASPECT_NAMES, free) if self.table.names else free
        maybe = [i for i in maybe if share([*map(cells.is_polar, self.values(i))]) < 0.5]
        maybe = [i for i in maybe if not all(map(cells.is_number, self.values(i)))]
        if self.options.categories:
            categories += [index for index in maybe if not self._within(index, self.text)]
            return next(iter(categories + terms), None)
        if len(free) > 1 or self._label is not None or self.table.names:
            terms += [index for index in maybe if self._within(index, self.text)]
        if len(free) > 1 and self.table.names:
            categories += [index for index in maybe if self._varies_within_texts(index)]
        return next((i for i in terms + categories if self.values(i) or not self.sample), None)

    def _varies_within_texts(self, index: int) -> bool:
        pairs = {(row[self.text], as_text(row[index])) for row in self.sample}
        return share([n > 1 for n in Counter(text for text, _ in pairs).values()]) > 0.1

    @cached_property
    def _free(self) -> list[int]:
        taken = (self.text, self.aspect, self.weight, *self.named(cells.ID_NAMES))
        return [index for index in range(len(self.keys)) if index not in taken]

    @cached_property
    def weight(self) -> int | None:
        named = [index for index in self.named(cells.WEIGHT_NAMES) if index != self._label]
        return next(
            (i for i in named if share([*map(cells.is_number, self.values(i))]) > 0.9), None
        )

    def named_label(self) -> int | None:
        if self._label is not None:
            return self._label
        return self._one_label(self.named(cells.LABEL_NAMES[0], self._free))

    def likely_label(self, has_class: bool) -> int | None:
        """A file that `has_class` in its name may well hold ratings or flags beside its texts."""
        likely = [i for i in self._free if cells.looks_like_labels(self.values(i))]
        polar = [i for i in likely if share([*map(cells.is_polar, self.values(i))]) > 0.9]
        worded = [i for i in polar if not any(map(cells.is_number, self.values(i)))]
        classes, ratings = (self.named(names, self._free) for names in cells.LABEL_NAMES[1:])
        sure = worded or [i for i in polar if i in classes or not self.table.names]
        named = list(dict.fromkeys(classes + ratings + polar))
        return self._one_label(sure if has_class else sure or named or likely)

    def _one_label(self, rivals: list[int]) -> int | None:
        """Columns that sort the rows alike are no real choice; words say more than numbers."""
        varied = [index for index in rivals if len(set(self.values(index))) > 1] or rivals
        together = {tuple(spelling(row[index]) for index in varied) for row in self.sample}
        if any(len({row[at] for row in together}) < len(together) for at in range(len(varied))):
            raise self._ambiguous("label", varied)
        return min(varied, key=lambda i: any(map(cells.is_number, self.values(i))), default=None)

    def probabilities(self) -> list[int]:
        """The longest run of columns whose values sum to one."""
        numbers = {i: [as_number(row[i]) for row in self.sample] for i in self._free}
        shares = [i for i, v in numbers.items() if share([0 <= n <= 1 for n in v]) >= 0.75][:100]
        for size in range(len(shares) if self.table.names else 0, 1, -1):
            for start in range(len(shares) - size + 1):
                run = shares[start : start + size]
                sums = map(sum, zip(*(numbers[index] for index in run), strict=True))
                if share([abs(total - 1) < 0.03 for total in sums]) >= 0.75:
                    return run
        return []

    def per_aspect(self) -> list[int]:
        """Columns that each hold the sentiment towards one aspect, as in ASAP."""
        marks = {i: {spelling(value) for value in self.values(i)} - {""} for i in self._free}
        wide = [i for i, m in marks.items() if m and all(v == "-2" or cells.is_polar(v) for v in m)]
        found = {cells.sentiment_of(mark) or mark for index in wide for mark in marks[index]}
        clear = self.options.categories or found & {"-2", cells.NOT_MENTIONED}
        return wide if self.table.names and len(wide) > 1 and clear else []
