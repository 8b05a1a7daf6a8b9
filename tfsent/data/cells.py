"""What a single cell says: a text, a number, a code or a label."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from tfsent.runtime.contract import NOT_MENTIONED

type Row = list[Any]


def _words(**spellings: str) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in words.split()}


SENTIMENT_WORDS = _words(
    negative="negative neg 差评 差評 负面 負面 负向 負向 消极 消極 负 負 贬义 貶義 负例 负评 負評",
    neutral="neutral neu neut 中评 中評 中性 中立",
    positive="positive pos 好评 好評 正面 正向 积极 積極 正 褒义 褒義 正例 正评 正評",
) | dict.fromkeys((NOT_MENTIONED, "not_mentioned", "未提及"), NOT_MENTIONED)
LOOSE_WORDS = _words(
    negative="bad 差 坏 不好 不满意 不滿意", neutral="中 一般", positive="good 好 满意 滿意"
)
"""Sentiments only when no label is of another kind: `good` may be a step below `excellent`."""
_MISSING = re.compile(r"nan|n/?a|null|<na>|-?inf|\\n|#(n/a|name\?|[a-z/0]+!)")
_PADDING = " \t\r\n\0\x1a\xa0\u200b\u3000\ufeff"
_QUOTES = "\"'"
_OWN_QUOTES = re.compile(r"""[^"']*\d["']|[^"']+(["'])[^"']+\1|(["'])[^"']+\2[^"']+""")
"""Inches or feet, or a pair round only a part of the label."""
STAR_WORDS = {"很差": "1", "较差": "2", "还行": "3", "推荐": "4", "力荐": "5"}
"""Douban's."""
DISPUTED, UNANNOTATED = "annotators disagree", "not annotated"
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_SPACED = rf"(?<=[{_WIDE}]) +| +(?=[{_WIDE}])|(?<=(?<!\S)\S) (?=\S(?!\S))"
_CODE = re.compile(r"https?://\S+|(?a:[\w.-]*[\d@_][\w.:@-]*)")
_UNIT = re.compile(
    r"(?i)[\W年月日号时分秒万萬千亿条條个個次人天周前小钟今昨楼元赞第页]|\b(?:[ap]m|[a-z]{1,2}[sd]t|utc|gmt"
    r"|ago|(?:min|minute|hour|day|week|month|year|comment|review|like|vote)s?|(?:jan|feb|mar|apr"
    r"|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6})\b"
)
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "" if cell is None or (isinstance(cell, float) and math.isnan(cell)) else str(cell)


def as_number(cell: Any) -> float:
    """The cell's value, or NaN. A comma is a decimal comma."""
    text = unicodedata.normalize("NFKC", as_text(cell)[:50]).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan


def is_number(cell: Any) -> bool:
    return math.isfinite(as_number(cell))


def spelling(cell: Any) -> str:
    """A label without accidents of saving: `1.0`, `+1` and `１` are all `1`. Empty if missing."""
    text = unicodedata.normalize("NFC", as_text(cell)).strip(_PADDING)
    if not _OWN_QUOTES.fullmatch(text):
        text = text.strip(_PADDING + _QUOTES)
    text = text.removeprefix("__label__")
    if (number := as_number(text)).is_integer() and abs(number) < 1e15:
        return str(int(number))
    return "" if _MISSING.fullmatch(text.casefold()) else text


def folded(label: str) -> str:
    """Labels that differ only in case, width, quotes or a full stop are one."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".。").strip(_QUOTES) or label


def sentiment_of(label: str, loosely: bool = False) -> str | None:
    word = folded(label)
    return SENTIMENT_WORDS.get(word) or (LOOSE_WORDS.get(word) if loosely else None)


def is_polar(cell: Any) -> bool:
    """Whether the cell is one of the usual ways to write a sentiment."""
    label = spelling(cell)
    return label in ("-1", "0", "1") or sentiment_of(label, loosely=True) is not None


def without_codes(text: str) -> str:
    return _CODE.sub("", text)


def is_code(text: str) -> bool:
    """Whether the text is a number, a count, an id, a date or a link, and holds no language."""
    return (rest := without_codes(text[:200])) != text[:200] and not _UNIT.sub("", rest)


def unspaced(text: str, term: str) -> tuple[str, str]:
    """Benchmarks put spaces between Chinese words or characters, which real text lacks."""
    if re.search(f"[{_WIDE}] [{_WIDE}]", text):
        return re.sub(_SPACED, "", text), re.sub(_SPACED, "", term)
    return text, term


def filled(row: Sequence[Any]) -> list[str]:
    return [text for cell in row if (text := as_text(cell).strip())]


def share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def mostly(test: Callable[[str], object], values: Sequence[str], least: float = 0.9) -> bool:
    return share([bool(test(value)) for value in values]) > least


def are_star_words(labels: Sequence[str]) -> bool:
    """Douban puts a date where a review has no rating, and other scales share some of its words."""
    if len(found := STAR_WORDS.keys() & labels) < 2:
        return False
    others = sum(
        n for label, n in Counter(labels).items() if not (label in found or is_code(label))
    )
    return others < (sum(label in found for label in labels) if "力荐" in found else 1)


def looks_like_labels(cells: Sequence[Any]) -> bool:
    """Few, short values that repeat, or sentiments."""
    values = [label for cell in cells if (label := spelling(cell))]
    if mostly(is_polar, values, 0.7) or are_star_words(values):
        return True
    short = mostly(lambda value: len(value) <= 40, values)
    return short and len(set(values)) <= max(len(values) / 2, min(len(values) - 1, 5))


class Kind:
    """What the cells of a column are like, to tell whether another cell belongs among them."""

    def __init__(self, values: list[str]) -> None:
        self.values = set(values)
        self._polar = mostly(is_polar, values)
        # Labels recur as they are. Ids, counts and dates recur only in shape.
        is_closed = len(values) >= 10 and len(self.values) <= len(values) / 4
        self._shapes = {self._shape(value) for value in self.values if not is_closed}

    def __contains__(self, cell: Any) -> bool:
        text = as_text(cell).strip()
        if self._polar:
            return is_polar(text) or text in self.values
        return text in self.values or self._shape(text) in self._shapes

    @staticmethod
    def _shape(text: str) -> str:
        return re.sub(r"\d+", "0", text)
