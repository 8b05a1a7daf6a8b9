"""Units keep their places in the text as given, whatever folding did."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfsent.text.learning import learn_pairs
from tfsent.text.lexicon import fold, split_units
from tfsent.text.places import PlaceTokenizer


@pytest.fixture(scope="module")
def pieces():
    reader = PlaceTokenizer(learn_pairs(3 * ["the cafe 房间", "a 房间 cafe", "cafe 房间!"], 50, 50))

    def cut(*texts):
        encoded = reader.encode(texts)
        places = zip(texts, encoded["starts"], encoded["ends"], strict=True)
        return [[text[a:b] for a, b in zip(*where, strict=True)] for text, *where in places]

    return cut


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("👍🏽 ＣＡＦＥ  房間", ["👍", "ＣＡＦＥ", "房", "間"]),
        ("'don't'", ["don't"]),
        ("cafe\u0301, ca\u200bfe\u200b", ["cafe\u0301", ",", "ca\u200bfe"]),
        ("\u0301 \ud800a", ["\ud800", "a"]),
        (" \n", []),
    ],
)
def test_a_unit_is_found_as_it_was_written(pieces, text, units):
    assert pieces(text) == [units]


@given(st.lists(st.text("aB ,'房間\u200b\n😀", max_size=40), min_size=1, max_size=20))
def test_the_pieces_fold_to_the_units(pieces, texts):
    for text, found in zip(texts, pieces(*texts), strict=True):
        assert list(map(fold, found)) == split_units(fold(text))
