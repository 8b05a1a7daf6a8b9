"""MC-GGRU and its two halves: a word GRU with a global gate, and a character CNN."""

from typing import Any

from tfsent.layers.backend import keras
from tfsent.layers.building import named_inputs
from tfsent.layers.gru import SequenceGRU
from tfsent.layers.sequences import (
    Abstain,
    EmbeddingDropout,
    GatedSum,
    LastState,
    MaskedMax,
    joined,
)
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.lexicon import FIRST_ID


def build(run: Run) -> Any:
    """From `units` and `words` to logits. A one-character word shares its character's vector."""
    recipe = run.recipe
    units, words = named_inputs("units", "words").values()
    table = keras.layers.Embedding(len(run.lexicon), recipe.embedding, name="embedding")

    def embed(ids: Any) -> Any:
        return EmbeddingDropout(recipe.dropout)([table(ids), ids])

    halves = []
    if recipe.arch != "char-cnn":
        halves.append(_gated_gru(embed(words), words, recipe))
    if recipe.arch != "ggru":
        halves.append(_character_cnn(embed(units), units, recipe))
    features = keras.layers.Dropout(recipe.dropout)(joined(halves))
    logits = keras.layers.Dense(len(run.labels), name="classifier")(features)
    answer = Abstain(run.unread_logits, FIRST_ID)([logits, units])
    return keras.Model({"units": units, "words": words}, answer)


def _gated_gru(embedded: Any, words: Any, recipe: Recipe) -> Any:
    # Padding only follows the text, so it cannot reach a real state and needs no mask.
    states = SequenceGRU(recipe.hidden, name="gru")(embedded)
    last = LastState()([states, words])
    query = keras.layers.Dense(recipe.hidden, use_bias=False, name="gate")(last)
    summed = GatedSum()([states, embedded, query, words])
    return keras.layers.Dense(recipe.dense, activation="relu", name="word_dense")(summed)


def _character_cnn(embedded: Any, units: Any, recipe: Recipe) -> Any:
    peaks = []
    for width in recipe.widths:
        # A window starts at every character, so that texts shorter than a filter count too.
        padded = keras.layers.ZeroPadding1D((0, width - 1))(embedded)
        features = keras.layers.Conv1D(recipe.filters, width, name=f"conv_{width}")(padded)
        peaks.append(MaskedMax()([features, units]))
    return keras.layers.Dense(recipe.dense, name="char_dense")(joined(peaks))
