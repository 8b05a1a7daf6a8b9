"""The kinds of text that the bundled aspect model learns, and whose idea of a term each gets.

The labelled sets disagree on what a term is. The teacher is told which set it imitates. The file
cannot be told, so it learns each set's habits on text like that set's, and elsewhere the mean of
those that suit the subject.
"""

import json
import lzma
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LONGEST = 500
"""In code points, so that a text fits the file's window and the teacher's."""


@dataclass(frozen=True)
class Plan:
    encoder: str
    layers: int
    """Its lowest ones are kept."""
    epochs: dict[str, float]
    """By labelled set."""


TEACHERS = {
    "en": Plan(
        "intfloat/e5-small-v2",
        12,
        {"en-restaurants": 3, "en-laptops": 3, "en-mams": 2, "en-shopping": 1.3, "en-hotels": 0.25},
    ),
    "zh": Plan(
        "google-bert/bert-base-chinese",
        4,
        {
            "zh-restaurants": 2.2,
            "zh-laptops": 3,
            "zh-makeup": 0.5,
            "zh-translated": 0.15,
            "zh-contrasts": 1,
        },
    ),
}


@dataclass(frozen=True)
class Pool:
    name: str
    habits: tuple[str, ...]
    sources: dict[str, int]
    """For a pattern of files, how many code points the teacher tags."""
    made: int = 0
    """Code points more, of edited texts."""
    sentences: bool = False
    """Whether each sentence is a text."""
    copies: int = 0
    """How often the set's own rows are in the lessons: once as they are, and then edited."""
    ranked: bool = True
    """Whether the texts most like those rows are chosen, from sources of other kinds too."""

    @property
    def language(self) -> str:
        return self.name[:2]


_WAIMAI, _SHOPS = "sentence/waimai/train.csv", "general/[tu]*[nd].csv"
_AMAZON, _MIXED = "english/amazon/train.*", "english/general/train.*"
_DINERS, _HOTELS = "english/restaurants/train.*", "opinions/en-hotels/train.*"
# fmt: off
POOLS = (
    Pool("zh-makeup", ("zh-makeup",), {_SHOPS: 60_000}, copies=2),
    Pool("zh-laptops", ("zh-laptops",),
         {"opinions/zh-unlabelled.*": 220_000}, copies=5, ranked=False),
    Pool("zh-restaurants", ("zh-restaurants",),
         {_WAIMAI: 90_000, _SHOPS: 70_000}, 60_000, True, 4),
    Pool("zh-stays", ("zh-restaurants", "zh-translated", "zh-laptops", "zh-contrasts"),
         {"sentence/tsbh/train.csv": 220_000}),
    Pool("zh-other", ("zh-restaurants", "zh-translated", "zh-laptops", "zh-contrasts"),
         {_SHOPS: 130_000, "sentence/tmall/train.csv": 90_000, _WAIMAI: 40_000,
          "chinese/cars/train.*": 50_000, "chinese/films/train.*": 30_000}),
    Pool("en-restaurants", ("en-restaurants",),
         {_DINERS: 550_000, _MIXED: 250_000, "opinions/en-[fh]*/train.*": 200_000},
         500_000, True, 3),
    Pool("en-laptops", ("en-laptops",), {_AMAZON: 1_000_000, _MIXED: 400_000}, 500_000, True, 3),
    Pool("en-mams", ("en-mams",), {_DINERS: 150_000}, 1_000_000, copies=3),
    Pool("en-shopping", ("en-shopping",), {_MIXED: 2_200_000, _AMAZON: 200_000}, copies=2),
    Pool("en-stays", ("en-restaurants", "en-hotels"), {_HOTELS: 400_000}),
    Pool("en-other", ("en-restaurants", "en-laptops", "en-hotels"),
         {"english/apps/train.*": 200_000, _MIXED: 100_000, _AMAZON: 200_000,
          "english/sst2/train.*": 50_000, "opinions/en-courses/train.*": 80_000}),
)
# fmt: on


def identity(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def save(path: Path, content: Any) -> None:
    path.write_bytes(lzma.compress(json.dumps(content, ensure_ascii=False).encode(), preset=0))


def load(path: Path) -> Any:
    return json.loads(lzma.decompress(path.read_bytes()))
