import io
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfsent.api.profile import SAMPLE
from tfsent.data import read_texts
from tfsent.text.learning import learn_pairs, learn_words, segmenter
from tfsent.text.lexicon import UNKNOWN, Lexicon, fold, split_units
from tfsent.text.route import STEPS_PER_NAT, log_probabilities
from tfsent.text.tokenizer import PairTokenizer, RouteTokenizer


def cut(tokenizer, text, what="words"):
    return [tokenizer.lexicon.entries[row] for row in tokenizer.encode([text])[what][0]]


def score(tokenizer, words):
    ids = [tokenizer.lexicon.ids[word] for word in words]
    return log_probabilities(tokenizer.lexicon)[ids].sum()


def jieba_with(lexicon):
    """Jieba itself, with the lexicon's frequencies as its dictionary."""
    scores = log_probabilities(lexicon) / STEPS_PER_NAT
    counts = {entry: round(1e15 * math.exp(scores[row])) for entry, row in lexicon.ids.items()}
    jieba = type(segmenter())()
    lines = "".join(f"{entry} {count}\n" for entry, count in counts.items())
    jieba.FREQ, jieba.total = jieba.gen_pfdict(io.BytesIO(lines.encode()))[0], 10**15
    jieba.initialized = True
    return jieba


@pytest.fixture(scope="module")
def tokenizer():
    texts = [f"good! 👍❤ 垃圾产品质量这里{end}" for end in "。!?"]
    return RouteTokenizer(learn_words([*read_texts(SAMPLE), *texts], 9999, 9999))


@pytest.fixture(scope="module")
def tangled():
    """Every string over three characters is full of overlapping words."""
    rng = np.random.default_rng(0)
    words = {"".join(rng.choice(list("甲乙丙"), rng.integers(2, 5))) for _ in range(40)}
    counts = {word: int(rng.integers(1, 999)) for word in sorted(words)}
    lexicon = Lexicon.of({"甲": 90, "乙": 700, "丙": 11}, counts)
    return RouteTokenizer(lexicon), jieba_with(lexicon)


def test_cuts_reviews_as_jieba_does(tokenizer):
    jieba, known = jieba_with(tokenizer.lexicon), tokenizer.lexicon.units
    texts = [
        "".join(char for char in fold(text) if char in known and (char > "\u3000" or char == ","))
        for text in read_texts(SAMPLE)
    ]
    assert sum(len(word) > 1 for text in texts for word in cut(tokenizer, text)) > 1000
    routes = [(cut(tokenizer, text), jieba.lcut(text, HMM=False)) for text in texts]
    # Jieba settles an exact tie by rounding error.
    ties = [(ours, theirs) for ours, theirs in routes if ours != theirs]
    assert len(ties) <= 2 and all(score(tokenizer, a) == score(tokenizer, b) for a, b in ties)


@given(st.integers(0, 512).flatmap(lambda n: st.text("甲乙丙", min_size=n, max_size=n)))
def test_finds_a_route_as_probable_as_jiebas(tangled, text):
    tokenizer, jieba = tangled
    ours, theirs = cut(tokenizer, text), jieba.lcut(text, HMM=False)
    assert "".join(ours) == text
    assert score(tokenizer, ours) == score(tokenizer, theirs)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("ＧＯＯＤ，好！", "good,好!"),
        ("Goód go\u200bod", "good good"),
        ("質量很差，這裡", "质量很差,这里"),
        ("垃 圾\t产\u3000品\n", "垃圾产品"),
        ("👍🏽❤\ufe0f", "👍❤"),
        ("\ufeff很\0好\x1b", "很好"),
    ],
)
def test_folds(tokenizer, text, plain):
    assert cut(tokenizer, text) == cut(tokenizer, plain)
    assert "".join(cut(tokenizer, text)) == plain.replace(" ", "")


def test_latin_words_and_rare_planes_are_units():
    texts = ["the food was great 𠮷😀", "saw no QQ号 on"]
    tokenizer = RouteTokenizer(
        learn_words(texts, 99, 99, public=split_units(fold(" ".join(texts))))
    )
    assert cut(tokenizer, "Was 𠮷on,no😀SAW", "units") == [
        "was",
        "𠮷",
        "on",
        "�",
        "no",
        "😀",
        "saw",
    ]
    assert cut(tokenizer, "greatly grea taerg") == ["�"] * 3
    assert cut(tokenizer, "QQ号") == ["qq", "号"]


@given(st.lists(st.sampled_from([*"好很樂a1Ａé ,\0\u200b👍🏽𠮷\ud800", "good", "ok"]), max_size=99))
def test_lexicon_building_splits_as_the_graph_does(tokenizer, pieces):
    text = "".join(pieces)
    expected = [tokenizer.lexicon.ids.get(unit, UNKNOWN) for unit in split_units(fold(text))]
    assert tokenizer.encode([text])["units"][0].tolist() == expected


def test_stop_words_leave_the_words_and_stay_in_the_units():
    tokenizer = RouteTokenizer(
        learn_words(["但是房间的确很好"] * 2, 99, 99, stop_words=["但是", "的确"])
    )
    assert cut(tokenizer, "但是房间的确") == ["房间"]
    assert len(cut(tokenizer, "但是房间的确", "units")) == 6


def test_long_numbers_stay_out_of_the_lexicon():
    texts = [f"{name}电话138 1234 5678，订单ab123456，24年" for name in "甲乙丙丁"]
    for learn in (learn_words, learn_pairs):
        assert {x for x in learn(texts, 99, 99).units if any(map(str.isdigit, x))} == {"24"}


def test_a_unit_gets_the_pair_that_it_begins_and_an_unknown_word_its_stem():
    lexicon = Lexicon.of(
        dict.fromkeys(["不", "好", "dont", "like", "so", "terrible"], 1),
        {"不好": 1, "dont like": 1},
    )
    assert cut(PairTokenizer(lexicon), "好不 好 Don’t LIKE") == ["", "不好", "", "dont like", ""]
    assert cut(PairTokenizer(lexicon), "soooo terribleee terriblest terr") == [
        "so",
        "terrible",
        "terrible",
        "",
    ]


def test_runs_of_characters_are_folded_and_hide_digits():
    tokenizer = PairTokenizer(
        replace(Lexicon.of({"好": 1, "质": 1}, {}), gram_length=3, gram_buckets=9973)
    )
    plain, *others = tokenizer.encode(
        ["good 质好 12", " Ｇoó\u200bd 質好 ９7", "go od 质好 12", "gold 质好 12"]
    )["grams"]
    assert len(plain) == 8 and [np.array_equal(plain, each) for each in others] == [
        True,
        False,
        False,
    ]
