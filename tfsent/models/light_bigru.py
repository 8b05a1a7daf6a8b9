"""The ATAE-BiGRU head on the sentence models' embeddings, for Chinese."""

from collections.abc import Sequence
from typing import Any

from tfsent.models.atae import atae_logits
from tfsent.models.backend import keras
from tfsent.models.recipe import Recipe


def build_light_bigru(recipe: Recipe, vocabulary: int, labels: Sequence[str]) -> Any:
    """From `units`, the `words` that they are part of, and their `roles`, to logits."""
    inputs = {x: keras.Input([None], name=x, dtype="int32") for x in ("units", "words", "roles")}
    table = keras.layers.Embedding(vocabulary, recipe.embedding, name="embedding")
    embedded = keras.layers.Concatenate()([table(inputs["units"]), table(inputs["words"])])
    states = keras.layers.Dropout(recipe.dropout)(embedded)
    return keras.Model(inputs, atae_logits(states, inputs["roles"], recipe, len(labels)))
