import random
from dataclasses import replace

import pytest

from benchmarks.stock_encoders import reference_ids
from tfsent.converters.hub_tokenizers import load_vocabulary
from tfsent.hub import model_file
from tfsent.text import roles
from tfsent.text.pieces import Pieces
from tfsent.text.subwords import PAIR_POSITIONS, SubwordTokenizer

pytest.importorskip("sentencepiece")

ALBERT = "albert/albert-base-v2"
HARD = [
    "",
    "  Spaces\tof   every\u00a0kind \n",
    "Crème brûlée… ＦＵＬＬ width, ﬁne ½ İstanbul",
    "``Quoted'' and it's (bracketed) – £5",
    "In 2010, 1,000 came; by May 3, more.",
    "好吃 😀😀 mixed好with unknown",
    "zero\u200bwidth and \x07 bell",
    "supercalifragilisticexpialidocious telecommunications",
    "[CLS] and [SEP] and <pad> are only text",
]


@pytest.fixture(scope="module")
def tokenizer():
    model = model_file(ALBERT, "spiece.model").read_bytes()
    return SubwordTokenizer(Pieces(model, as_published=True))


def test_ids_are_sentencepieces(tokenizer):
    sp, rng = tokenizer.vocabulary.processor, random.Random(0)
    made_up = [sp.decode([rng.randrange(13, 30_000) for _ in range(12)]) for _ in range(300)]
    texts = HARD + made_up
    aspects = [rng.choice(["Wine list", "café", ""]) for _ in texts]
    for text, aspect, ids in zip(
        texts, aspects, tokenizer.encode(texts, aspects)["ids"], strict=True
    ):
        assert ids.tolist() == [2, *reference_ids(sp, text), 3, *reference_ids(sp, aspect), 3], text


def test_roles_mark_the_aspect_in_the_text(tokenizer):
    found = tokenizer.encode(["Good Food here"], ["food"])["roles"][0].tolist()
    text = [roles.TEXT, roles.MENTION, roles.TEXT]
    assert found == [roles.MARKER, *text, roles.MARKER, roles.ASPECT, roles.END]


@pytest.mark.parametrize("positions", [PAIR_POSITIONS, 261])
def test_only_the_narrowest_window_is_cut_to_fit(tokenizer, positions):
    tokenizer = replace(tokenizer, positions=positions)
    found = tokenizer.encode(["…" * 64], ["…" * 64])["roles"][0].tolist()
    assert found[-66:] == [roles.MARKER, *[roles.ASPECT] * 64, roles.END]
    assert len(found) == min(positions, len(tokenizer.tokens("…" * 64)[0]) + 67)
    assert not tokenizer.fits("…" * 100, "…" * 64)


def test_a_new_run_reads_as_transformers_does():
    reference = pytest.importorskip("transformers").AutoTokenizer.from_pretrained(ALBERT)
    tokenizer = SubwordTokenizer(load_vocabulary(ALBERT))
    for text in [*HARD[:-1], "I ❤️ it on May 2, 2010"]:
        ids, starts, ends = tokenizer.tokens(text)
        assert ids.tolist() == reference(text, add_special_tokens=False).input_ids, text
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)][-3:] == [
        "2",
        ",",
        "2010",
    ]
