"""The month of a date, however an export writes it."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from tfsent.data.cells import as_text, is_code
from tfsent.errors import TfsentError

_TIME = r"(?:[T ,]+[^\d]{0,3}\d{1,2}[:时時点].*)?"
_YEAR_FIRST = re.compile(
    rf"((?:19|20)\d\d) ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?\d\d? ?[日号號]?| ?月)?{_TIME}"
)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ](\d\d?)[-/. ,]+((?:19|20)\d\d|(?<=/)\d\d){_TIME}")
_DIGITS_ALONE = re.compile(r"((?:19|20)\d\d)(\d\d)(?:\d\d(?:\d{6})?)?")
_UNIX_TIME = re.compile(r"(1\d{9}|[6-9]\d{8})(?:\d{3})?(?:\.\d+)?")
_YEAR = re.compile(r"(?<![\d+])(?:19|20)\d\d\b|(?<=[a-z]-)\d\d$")
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH_NAME = re.compile(rf"\b({'|'.join(_MONTH_NAMES)})")
_OF_DATES = re.compile(r"date|time|month|day|created|posted|日期|时间|時間|月份", re.I)


class Month(NamedTuple):
    """03/05/2024 is in one of two months, and only the rest of its column can say which."""

    year: int
    if_month_first: int
    if_day_first: int

    def name(self, day_first: bool) -> str:
        return f"{self.year}-{self.if_day_first if day_first else self.if_month_first:02}"


def month_of(cell: Any, column: str) -> Month | None:
    """Bare digits are a date only in a column that is named like one."""
    if isinstance(cell, date):
        return _month(cell.year, cell.month)
    text = as_text(cell).strip()[:60]
    if found := _YEAR_FIRST.fullmatch(text):
        return _month(int(found[1]), int(found[2]))
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[2])
        is_date = 1 <= min(first, second) <= 12 and max(first, second) <= 31
        return Month(_year(found[3]), first, second) if is_date else None
    if _OF_DATES.search(column):
        if found := _DIGITS_ALONE.fullmatch(text.removesuffix(".0")):
            return _month(int(found[1]), int(found[2]))
        if found := _UNIX_TIME.fullmatch(text):
            return month_of(datetime.fromtimestamp(int(found[1]), UTC), column)
    name, year = _MONTH_NAME.search(text := text.lower()), _YEAR.search(text)
    if name and year and is_code(text):
        return _month(_year(year[0]), _MONTH_NAMES.index(name[1]) + 1)
    return None


def is_day_first(months: Collection[Month], column: str) -> bool:
    """Whether the column writes the day before the month."""
    month_first = all(month.if_month_first <= 12 for month in months)
    day_first = all(month.if_day_first <= 12 for month in months)
    if month_first != day_first or all(x.if_month_first == x.if_day_first for x in months):
        return not month_first
    raise TfsentError(
        f"The dates in {column!r} do not show whether the day or the month comes first."
        " Write them with the year first, as in 2024-03-05."
    )


def _month(year: int, month: int) -> Month | None:
    return Month(year, month, month) if 1 <= month <= 12 else None


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year
