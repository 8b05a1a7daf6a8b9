"""What a single cell says: a text, a number, a label or the name of a column."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

Row = list[Any]
NEGATIVE, NEUTRAL, POSITIVE = SENTIMENTS = ("negative", "neutral", "positive")
NOT_MENTIONED = "not mentioned"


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
_PADDING = " \t\r\n\0\x1a\xa0\u200b\u3000\ufeff\"'"


def _names(names: str) -> set[str]:
    return set(names.split())


# Column names by role; earlier groups are surer.
TEXT_NAMES = (
    _names("text 文本"),
    _names(
        "texts texta sentence sentences review reviews reviewtext reviewbody reviewcontent content "
        "contents comment comments commenttext commentcontent body message tweet tweettext phrase "
        "document feedback sentimenttext 评论 評論 评论内容 評論內容 内容 內容 句子 正文 评价 評價 "
        "评价内容 評價內容 文本内容 评论文本 微博内容 微博中文内容 评语 留言"
    ),
)
LABEL_NAMES = (
    _names(
        "label labels sentiment polarity sentimentlabel 标签 標籤 標簽 情感 情感倾向 情感傾向 "
        "情感标签 情感极性 极性 倾向 标注"
    ),
    _names("class target category emotion tag y 类别 類別 分类 分類 情绪 情緒 评价类型"),
    _names("rating star stars score 评分 評分 星级 星級"),
)
ASPECT_NAMES = _names("aspect aspects aspectterm 方面 方面词 属性词 评价对象")
CATEGORY_NAMES = _names("aspectcategory 方面类别 评价维度")
MAYBE_ASPECT_NAMES = _names("term target entity category 属性 屬性 主题 维度")
WEIGHT_NAMES = _names("weight sampleweight 权重")
ID_NAMES = _names("id index idx no qid 序号 序號 编号 編號")
KNOWN_NAMES = set().union(*TEXT_NAMES, *LABEL_NAMES, ASPECT_NAMES, CATEGORY_NAMES, ID_NAMES)

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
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
    text = unicodedata.normalize("NFC", as_text(cell)).strip(_PADDING).removeprefix("__label__")
    if (number := as_number(text)).is_integer() and abs(number) < 1e15:
        return str(int(number))
    return "" if _MISSING.fullmatch(text.casefold()) else text


def folded(label: str) -> str:
    """Labels that differ only in case, width or a full stop are one."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".。") or label


def sentiment_of(label: str, loosely: bool = False) -> str | None:
    word = folded(label)
    return SENTIMENT_WORDS.get(word) or (LOOSE_WORDS.get(word) if loosely else None)


def is_polar(cell: Any) -> bool:
    """Whether the cell is one of the usual ways to write a sentiment."""
    label = spelling(cell)
    return label in ("-1", "0", "1") or sentiment_of(label, loosely=True) is not None


def name_key(cell: Any) -> str:
    """A column's name without case, punctuation or a remark in brackets."""
    name = unicodedata.normalize("NFKC", as_text(cell)[:80]).casefold()
    return re.sub(r"(?<=\w)\s*\(.*\)|[\W_]", "", name)


def filled(row: Sequence[Any]) -> list[str]:
    return [text for cell in row if (text := as_text(cell).strip())]


def share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def looks_like_labels(cells: Sequence[Any]) -> bool:
    """Few, short values that repeat, or sentiments."""
    values = [label for cell in cells if (label := spelling(cell))]
    if share([is_polar(value) for value in values]) > 0.7:
        return True
    short = share([len(value) <= 40 for value in values]) > 0.9
    return short and len(set(values)) <= max(len(values) / 2, min(len(values) - 1, 5))
