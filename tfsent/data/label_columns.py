"""Which columns hold the labels, and in what form."""

import math
import re
from enum import Enum, auto

from tfsent.data import cells, multi_label, names
from tfsent.data.cells import as_number, is_number, is_polar, mostly, share, spelling
from tfsent.data.columns import Columns

_DATE = re.compile(r"\d{4}[-/年.]\d\d?[-/月.]|\d\d?[-/.]\d\d?[-/.]\d\d|\d\d?:\d\d")


class Form(Enum):
    NONE = auto()
    ONE_COLUMN = auto()
    PROBABILITIES = auto()
    PER_ASPECT = auto()
    PER_LABEL = auto()


def find_labels(columns: Columns, has_class: bool) -> tuple[Form, list[int]]:
    """A file that `has_class` in its name may well hold ratings or flags beside its texts."""
    if "label" in columns.given:
        return Form.ONE_COLUMN, [columns.given["label"]]
    free = columns.others(columns.text, columns.aspect, columns.weight)
    free = [i for i in free if columns.keys[i] not in names.ID and not _is_no_label(columns, i)]
    if named := columns.named(names.LABEL, free):
        return Form.ONE_COLUMN, [_one_of(columns, named)]
    several = columns.options.multi_label
    flags = [i for i in free if columns.table.names and _is_flag(columns.values(i))]
    if several and len(flags) > 1:
        return Form.PER_LABEL, flags
    soft = _probabilities(columns, free) if columns.table.names else []
    # Some of many 0/1 columns may sum to one by chance.
    by_chance = set(soft) < set(flags) and not all(is_polar(columns.names[i]) for i in soft)
    if soft and not by_chance:
        return Form.PROBABILITIES, soft
    if columns.table.names and (wide := _per_aspect(columns, free)):
        return Form.PER_ASPECT, wide

    likely = [i for i in free if cells.looks_like_labels(columns.values(i))]
    polar = [i for i in likely if mostly(is_polar, columns.values(i))]
    worded = [i for i in polar if not any(map(is_number, columns.values(i)))]
    stars = [i for i in likely if cells.are_star_words(columns.values(i))]
    classes, ratings = columns.named(names.CLASS, free), columns.named(names.RATING, free)
    sure = worded or [i for i in polar if i in classes]
    if (
        several is None
        and len(flags) > 1
        and not (has_class or sure or stars or classes or ratings)
    ):
        raise multi_label.refusal(
            f"columns {columns.listed(flags)} hold 0 and 1 (--label-column picks one)"
        )
    if has_class:
        rivals = sure or ([] if columns.table.names or stars else polar)
    else:
        # Without a header, nothing says that 0 and 1 are labels rather than votes.
        named = list(dict.fromkeys(classes + ratings + polar)) if columns.table.names else []
        rivals = sure or stars or named or likely
    return (Form.ONE_COLUMN, [_one_of(columns, rivals)]) if rivals else (Form.NONE, [])


def _is_flag(values: list[str]) -> bool:
    return bool(values) and mostly(lambda value: multi_label.mark(value) >= 0, values)


def _is_no_label(columns: Columns, index: int) -> bool:
    """Dates, counts by their name, and counts by their long tail."""
    key, values = columns.keys[index], columns.values(index)
    if mostly(_DATE.match, values):
        return True
    if key in names.LABEL | names.CLASS or not mostly(is_number, values):
        return False
    numbers = {as_number(value) for value in values if is_number(value)}
    if not all(number.is_integer() and number >= 0 for number in numbers):
        return False
    steps = max(numbers) / (math.gcd(*map(int, numbers)) or 1)
    has_tail = min(numbers) < 10 and steps > max(10, 2 * len(numbers)) and len(numbers) > 2
    return has_tail or bool(names.COUNT.search(key))


def _one_of(columns: Columns, rivals: list[int]) -> int:
    """Columns that sort the rows alike are no real choice; words say more than numbers."""
    varied = [index for index in rivals if len(set(columns.values(index))) > 1] or rivals
    together = {tuple(spelling(row[index]) for index in varied) for row in columns.sample}
    if any(len({row[at] for row in together}) < len(together) for at in range(len(varied))):
        raise columns.ambiguous("label", varied)
    return min(varied, key=lambda index: any(map(is_number, columns.values(index))))


def _probabilities(columns: Columns, free: list[int]) -> list[int]:
    """The longest run of columns whose values sum to one."""
    numbers = {index: [as_number(row[index]) for row in columns.sample] for index in free}
    shares = [i for i, v in numbers.items() if share([0 <= n <= 1 for n in v]) >= 0.75][:100]
    for size in range(len(shares), 1, -1):
        for start in range(len(shares) - size + 1):
            run = shares[start : start + size]
            sums = map(sum, zip(*(numbers[index] for index in run), strict=True))
            if share([abs(total - 1) < 0.03 for total in sums]) >= 0.75:
                return run
    return []


def _per_aspect(columns: Columns, free: list[int]) -> list[int]:
    """Columns that each hold the sentiment towards one aspect, as in ASAP."""
    marks = {index: set(map(spelling, columns.values(index))) - {""} for index in free}
    wide = [i for i, m in marks.items() if m and all(v == "-2" or is_polar(v) for v in m)]
    found = {cells.sentiment_of(mark) or mark for index in wide for mark in marks[index]}
    clear = columns.options.categories or found & {"-2", cells.NOT_MENTIONED}
    return wide if len(wide) > 1 and clear else []
