import numpy as np
import pytest

from tfsent.converters.export import export
from tfsent.families.mc_ggru import FAMILY
from tfsent.layers.backend import keras, tf
from tfsent.layers.gru import SequenceGRU
from tfsent.layers.weights import read_weights
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier
from tfsent.text.learning import learn_words
from tfsent.text.tokenizer import RouteTokenizer

TEXTS = [
    "好",
    "房间很干净，但是隔音太差",
    "Great 服务 but 位置不好" * 3,
    "的",
    "早餐的味道一般" * 30,
]
LABELS = ("a", "b", "c", "d")


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def by_the_paper(w, recipe, units, words):
    table, halves = w["embedding/embeddings"].astype(float), []
    if recipe.arch != "char-cnn":
        h, states = np.zeros(recipe.hidden), []
        for e in table[words]:
            xz, xr, xn = np.split(e @ w["gru/kernel"] + w["gru/bias"][0], 3)
            hz, hr, hn = np.split(h @ w["gru/recurrent_kernel"] + w["gru/bias"][1], 3)
            z = sigmoid(xz + hz)
            h = z * h + (1 - z) * np.tanh(xn + sigmoid(xr + hr) * hn)
            states.append(h)
        d = np.zeros(recipe.hidden + recipe.embedding)
        for h_t, e_t in zip(states, table[words], strict=True):
            d += (
                np.concatenate([h_t, sigmoid(h @ w["gate/kernel"] @ h_t) * e_t]) / len(words) ** 0.5
            )
        halves.append(np.maximum(d @ w["word_dense/kernel"] + w["word_dense/bias"], 0))
    if recipe.arch != "ggru":
        peaks = []
        for width in recipe.widths:
            kernel, bias = w[f"conv_{width}/kernel"], w[f"conv_{width}/bias"]
            windows = [table[units[i : i + width]] for i in range(len(units))]
            outputs = [np.einsum("td,tdf->f", c, kernel[: len(c)]) + bias for c in windows]
            peaks.append(np.maximum(outputs, 0).max(axis=0))
        halves.append(np.concatenate(peaks) @ w["char_dense/kernel"] + w["char_dense/bias"])
    y = np.exp(np.concatenate(halves) @ w["classifier/kernel"] + w["classifier/bias"])
    return y / y.sum()


@pytest.fixture(
    scope="module",
    params=[("mc-ggru", (2, 3, 4), []), ("ggru", (2,), ["的", "但是"]), ("char-cnn", (1, 5), [])],
    ids=lambda choice: choice[0],
)
def run(request):
    arch, widths, stop_words = request.param
    recipe = FAMILY.recipe(arch).but(embedding=6, hidden=5, filters=4, dense=7, widths=widths)
    tokenizer = RouteTokenizer(learn_words(TEXTS, 99, 99, public={"great"}, stop_words=stop_words))
    shapes = read_weights(Run(FAMILY, recipe, LABELS, tokenizer).build())
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.4, like.shape).astype("f") for name, like in shapes.items()}
    return Run(FAMILY, recipe, LABELS, tokenizer, weights)


def test_keras_follows_the_equations_whatever_the_padding_and_neighbours(run):
    encoded = run.encoder.encode(TEXTS)
    rows = zip(encoded["units"], encoded["words"], strict=True)
    expected = np.array([by_the_paper(run.weights, run.recipe, *row) for row in rows])
    assert expected.std(axis=0).max() > 0.02
    np.testing.assert_allclose(run.probabilities(TEXTS), expected, atol=1e-5)
    np.testing.assert_allclose([run.probabilities([t])[0] for t in TEXTS], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 1e-5), ("float16", 3e-3), ("int8", 0.05)]
)
def test_the_file_follows_keras(run, precision, tolerance):
    texts = [*TEXTS, "", "㐀", TEXTS[2] * 40] * 16
    model = Classifier(export(run, precision))
    np.testing.assert_allclose(model.probabilities(texts), run.probabilities(texts), atol=tolerance)
    singly = [list(model.predict(text).scores.values()) for text in texts[:8]]
    np.testing.assert_allclose(singly, run.probabilities(texts[:8]), atol=tolerance)


def test_explain_gives_each_character_the_gate_of_its_word(run):
    gates = Classifier(export(run, "float32")).explain("房 间但是干净")
    if run.recipe.arch == "char-cnn":
        assert gates == []
        return
    model = run.build()
    words = run.encoder.encode(["房间但是干净"])["words"][0][None]
    states = model.get_layer("gru")(model.get_layer("embedding")(words)).numpy()[0]
    room, *but, clean = sigmoid(states @ (states[-1] @ run.weights["gate/kernel"]))
    assert gates == pytest.approx([room] * 3 + (but or [0]) * 2 + [clean] * 2, abs=1e-5)


def test_the_written_out_gradient_is_that_of_the_stock_gru():
    rng = np.random.default_rng(0)
    x = tf.constant(rng.normal(size=(3, 4, 6)), tf.float32)
    weights = [rng.normal(0, 0.5, shape) for shape in ((6, 15), (5, 15), (2, 15))]
    results = []
    for layer in (SequenceGRU(5), keras.layers.GRU(5, return_sequences=True)):
        layer.build(x.shape)
        layer.set_weights(weights)
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = tf.sin(layer(x))
        results.append([y, *tape.gradient(y, [x, *layer.weights])])
    for ours, stock in zip(*results, strict=True):
        np.testing.assert_allclose(ours, stock, atol=1e-5)
