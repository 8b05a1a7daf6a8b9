import pytest
from encoder_fixtures import TOKENS
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tfsent.text.subwords import SubwordTokenizer
from tfsent.text.word_pieces import WordPieces

tokenizers = pytest.importorskip("tokenizers")

PARTS = st.one_of(
    st.sampled_from([*TOKENS, " ", "\n", "é", "한", "\u200b"]), st.characters(codec="utf-8")
)


@pytest.fixture(scope="module", params=[True, False], ids=["uncased", "cased"])
def both(request):
    reference = tokenizers.Tokenizer(
        tokenizers.models.WordPiece({x: n for n, x in enumerate(TOKENS)}, unk_token="[UNK]")
    )
    reference.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=request.param)
    reference.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    return SubwordTokenizer(WordPieces(tuple(TOKENS), lowercase=request.param)), reference


@settings(max_examples=300)
@given(st.lists(PARTS, max_size=20).map("".join))
@example("a" * 100 + " " + "a" * 101)
@example("한" * 33 + " " + "한" * 30)
@example("The SLOWly [SEP] café\0s 房间x好\U000f0000\U0010ffff")
def test_ids_are_the_references(both, text):
    ours, reference = both
    assert ours.tokens(text)[0].tolist() == reference.encode(text).ids


def test_a_typed_marker_stays_text(both):
    ids = both[0].encode(["[SEP] [CLS]"])["ids"][0].tolist()
    assert (ids.count(TOKENS.index("[CLS]")), ids.count(TOKENS.index("[SEP]"))) == (1, 1)


def test_places_are_code_points_of_the_text_as_given(both):
    text = "😀 slowly,\u200b 房间 wine"
    _, starts, ends = both[0].tokens(text)
    spelt = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert spelt == ["😀", "slow", "ly", ",", "房", "间", "wine"]
