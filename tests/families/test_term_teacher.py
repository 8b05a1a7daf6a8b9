import numpy as np
import pytest

pytest.importorskip("tf_keras")

from tfsent.converters.huggingface import load_pretrained
from tfsent.families.transformer import FAMILY
from tfsent.families.transformer.importing import as_start
from tfsent.families.transformer.term_teacher import as_term_teacher
from tfsent.layers.backend import keras
from tfsent.layers.inputs import SHARED, Inputs
from tfsent.text import roles

BOTH = "The food was great, but the service was slow."


@pytest.fixture(scope="module")
def teacher(tiny_albert):
    recipe = FAMILY.recipe().but(task="aspect", hidden=8)
    return as_term_teacher(as_start(load_pretrained(str(tiny_albert)), recipe, ("a", "b", "c")))


def test_the_encoder_reads_each_text_of_a_batch_once(teacher):
    encoded = teacher.encoder.encode([BOTH, "Awful wine", BOTH], ["food", "wine", "the service"])
    model = teacher.build()
    encoder = keras.Model(model.input, model.get_layer("output_norm").get_output_at(-1))
    assert len(encoder(Inputs(encoded).padded(np.arange(3)))) == 2


def test_a_row_has_its_own_answer_whatever_shares_its_batch(teacher):
    texts = [BOTH, "", BOTH, "Awful wine", "…" * 60, "㎮ " * 70 + "wine", "slow staff " * 90]
    aspects = ["food", "food", "service", "price", "food", "wine", "staff"]
    together = teacher.probabilities(texts, aspects)
    alone = [teacher.probabilities([t], [a])[0] for t, a in zip(texts, aspects, strict=True)]
    np.testing.assert_allclose(together, alone, atol=1e-5)
    assert np.abs(together[0] - together[2]).max() > 1e-3


@pytest.mark.parametrize(
    ("text", "aspect", "marked"),
    [
        ("the wine and the wine list", "wine list", "wine list"),
        ("great (Services) here", "service", "Services"),
        ("too dear", "price", "too dear"),
    ],
)
def test_a_term_is_marked_by_its_place(teacher, text, aspect, marked):
    _, starts, ends = teacher.encoder.tokens(text)
    (token_roles,) = teacher.encoder.encode([text], [aspect])["roles"]
    chosen = np.flatnonzero(token_roles == roles.MENTION) - 1
    assert text[starts[chosen[0]] : ends[chosen[-1]]].strip() == marked


def test_rows_that_share_a_text_are_batched_together():
    owners = np.random.default_rng(0).permutation(np.repeat(np.arange(40), 3))
    texts = [np.full(20 + owner % 2, owner + 1, np.int32) for owner in owners]
    pairs = [np.ones(25 + row % 4, np.int32) for row in range(len(owners))]
    batches = Inputs({SHARED: texts, "roles": pairs}).batches(6, np.random.default_rng(1))
    assert sorted(np.concatenate(batches)) == list(range(len(owners)))
    assert [len(set(owners[rows])) for rows in batches] == [2] * 20
