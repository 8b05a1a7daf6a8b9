"""MC-GGRU with no loop: a gated recurrence with the global gate, beside a character CNN.

Nothing before the pooling has a bias, so padding stays zero and needs no mask.
"""

from collections.abc import Sequence
from typing import Any

from tfsent.layers.backend import keras, tf
from tfsent.layers.linear import linear_logits, pair_inputs
from tfsent.layers.scan import PHRASE, SUM_SCALE, Scan
from tfsent.layers.sequences import Abstain, EmbeddingDropout, joined
from tfsent.runs.run import Run


class Stack(keras.layers.Layer):
    def call(self, inputs: Sequence[Any]) -> Any:
        return tf.stack(inputs, axis=2)


class Surround(keras.layers.Layer):
    """Adds each unit's two vectors, and pads so that no filter is cut off at the end."""

    def __init__(self, after: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.after = after

    def call(self, vectors: Any) -> Any:
        return tf.pad(tf.reduce_sum(vectors, axis=2), [[0, 0], [1, self.after], [0, 0]])

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "after": self.after}


class Final(keras.layers.Layer):
    """Padding leaves a state as it is, so this is the state after the last word."""

    def call(self, states: Any) -> Any:
        return states[:, -1]


class GlobalGate(keras.layers.Layer):
    """Sums the phrases, each let through as far as its state and the final one say."""

    def call(self, inputs: Sequence[Any]) -> Any:
        phrases, local, query = inputs
        gates = tf.sigmoid(local + query[:, None])
        return tf.tanh(SUM_SCALE * tf.reduce_sum(gates * phrases, axis=1))


def build(run: Run) -> Any:
    """From `units` and the `words` that they begin, to logits."""
    recipe, layers = run.recipe, keras.layers
    inputs = pair_inputs(run.lexicon)
    units, words = inputs["units"], inputs["words"]
    ids = Stack()([units, words])
    vectors = layers.Embedding(len(run.lexicon), recipe.embedding, name="embedding")(ids)
    vectors = EmbeddingDropout(recipe.dropout)([vectors, ids])

    def convolve(x: Any, width: int, name: str) -> Any:
        return layers.Conv1D(recipe.filters, width, activation="relu", use_bias=False, name=name)(x)

    def project(x: Any, size: int, name: str) -> Any:
        return layers.Dense(size, use_bias=False, name=name)(x)

    phrases = convolve(Surround(PHRASE + max(recipe.widths) - 2)(vectors), PHRASE, "phrases")
    states = Scan()(project(phrases, 2 * recipe.hidden, "recurrence"))
    final = Final()(states)
    local = layers.Dense(recipe.filters, name="gate")(states)
    gated = GlobalGate()([phrases, local, project(final, recipe.filters, "query")])
    peaks = [
        layers.GlobalMaxPooling1D()(convolve(phrases, width, f"conv_{width}"))
        for width in recipe.widths
    ]
    features = layers.Dropout(recipe.dropout)(joined([*peaks, gated, final]))
    features = layers.Dense(recipe.dense, activation="relu", name="hidden")(features)
    logits = layers.Dense(len(run.labels), name="classifier")(features)
    if recipe.linear:
        logits = layers.Add()([logits, linear_logits(inputs, run.lexicon, len(run.labels))])
    readable = [layers.Dense(1, name="readable")(features)] if recipe.fades else []
    answer = Abstain(run.unread_logits, run.lexicon.first_content)([logits, units, *readable])
    return keras.Model(inputs, answer)
