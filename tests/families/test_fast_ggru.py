from dataclasses import replace

import numpy as np
import pytest

from tfsent.converters.export import export
from tfsent.families.fast_ggru import FAMILY
from tfsent.layers.backend import tf
from tfsent.layers.scan import Scan
from tfsent.layers.weights import read_weights
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier
from tfsent.text.learning import learn_pairs
from tfsent.text.tokenizer import PairTokenizer

TEXTS = [
    "好",
    "房间很干净，但是隔音太差",
    "Great 服务 but 位置不好" * 3,
    "的" * 16,
    "早餐的味道一般" * 9,
]


def by_the_equations(w, recipe, units, words, grams):
    def convolve(x, kernel):
        windows = (x[at : at + len(kernel)] for at in range(len(x)))
        return np.maximum([np.einsum("td,tdf->f", c, kernel[: len(c)]) for c in windows], 0)

    table = w["embedding/embeddings"].astype(float)
    x = np.pad(table[units] + table[words] * (words > 0)[:, None], ((1, 0), (0, 0)))
    phrases, h, states = convolve(x, w["phrases/kernel"]), 0, []
    for c in phrases:
        forget, update = np.split(c @ w["recurrence/kernel"], 2)
        h = np.exp(-np.maximum(forget, 0)) * h + update
        states.append(np.tanh(h))
    opening = states @ w["gate/kernel"] + w["gate/bias"] + states[-1] @ w["query/kernel"]
    gated = np.tanh((phrases / (1 + np.exp(-opening))).sum(axis=0) / 4)
    peaks = [convolve(phrases, w[f"conv_{width}/kernel"]).max(axis=0) for width in recipe.widths]
    features = np.concatenate([*peaks, gated, states[-1]]) @ w["hidden/kernel"] + w["hidden/bias"]
    features = np.maximum(features, 0)
    rows = [
        w["linear/embeddings"][[*units, *words[words > 0]]],
        w["linear_grams/embeddings"][grams[grams > 0]],
    ]
    linear = np.concatenate(rows).sum(axis=0) / len(units) ** 0.5 + w["linear_sum/bias"]
    logits = features @ w["classifier/kernel"] + w["classifier/bias"] + linear
    share = np.clip(features @ w["readable/kernel"] + w["readable/bias"] + 1, 0, 1)
    y = np.exp(share * logits + (1 - share) * np.array([0, 2, 0]))
    return y / y.sum()


@pytest.fixture(scope="module", params=[(3,), (1, 5)], ids=str)
def run(request):
    sizes = {"embedding": 6, "hidden": 5, "filters": 4, "dense": 7, "widths": request.param}
    recipe = FAMILY.recipe().but(linear=1.0, fades=True, unread=("b",), **sizes)
    lexicon = learn_pairs(TEXTS, 99, 99, public={"great", "房间", "早餐", "不好"})
    start = Run(
        FAMILY,
        recipe,
        ("a", "b", "c"),
        PairTokenizer(replace(lexicon, gram_length=3, gram_buckets=31)),
    )
    rng, shapes = np.random.default_rng(0), read_weights(start.build())
    weights = {name: rng.normal(0, 0.3, like.shape).astype("f") for name, like in shapes.items()}
    return replace(start, weights=weights | {"readable/bias": np.float32([-0.3])})


def test_keras_follows_the_equations_whatever_the_padding_and_neighbours(run):
    rows = zip(*run.encoder.encode(TEXTS).values(), strict=True)
    expected = np.array([by_the_equations(run.weights, run.recipe, *row) for row in rows])
    assert expected.std(axis=0).max() > 0.02
    np.testing.assert_allclose(run.probabilities(TEXTS), expected, atol=1e-5)
    np.testing.assert_allclose([run.probabilities([t])[0] for t in TEXTS], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 1e-5), ("float16", 3e-3), ("int8", 0.03)]
)
def test_the_file_follows_keras(run, precision, tolerance):
    texts = [*TEXTS, "", "㐀", "好差" * 256, TEXTS[2] * 40] * 16
    model = Classifier(export(run, precision))
    np.testing.assert_allclose(model.probabilities(texts), run.probabilities(texts), atol=tolerance)
    singly = [list(model.predict(text).scores.values()) for text in texts[:9]]
    np.testing.assert_allclose(singly, run.probabilities(texts[:9]), atol=tolerance)


def test_a_word_and_its_spaces_share_a_gate(run):
    gates = Classifier(export(run, "float32")).explain("great 房间")
    assert len(set(gates[:6])) == 1 and len(set(gates)) == 3 and 0 < min(gates) < max(gates) < 1


def test_the_written_out_gradient_is_that_of_the_loop():
    def looped(forget, update):
        h, states = 0, []
        for f, u in zip(tf.unstack(forget, axis=1), tf.unstack(update, axis=1), strict=True):
            states.append(h := tf.exp(-tf.nn.relu(f)) * h + u)
        return tf.tanh(tf.stack(states, axis=1))

    inputs = tf.unstack(np.random.default_rng(0).normal(0, 2, (2, 3, 60, 4)).astype("f"))
    results = []
    for function in (lambda *both: Scan()(tf.concat(both, 2)), looped):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            y = tf.sin(function(*inputs))
        results.append([y, *tape.gradient(y, inputs)])
    np.testing.assert_allclose(*results, atol=2e-4)
