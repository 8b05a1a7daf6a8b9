"""The ATAE-BiGRU head on the sentence models' embeddings, for Chinese."""

from typing import Any

from tfsent.layers.atae import atae_logits
from tfsent.layers.backend import keras
from tfsent.layers.building import named_inputs
from tfsent.runs.run import Run


def build(run: Run) -> Any:
    """From `units`, the `words` that they are part of, and their `roles`, to logits."""
    recipe = run.recipe
    inputs = named_inputs("units", "words", "roles")
    table = keras.layers.Embedding(len(run.lexicon), recipe.embedding, name="embedding")
    embedded = keras.layers.Concatenate()([table(inputs["units"]), table(inputs["words"])])
    states = keras.layers.Dropout(recipe.dropout)(embedded)
    return keras.Model(
        inputs, atae_logits(states, inputs["roles"], recipe.hidden, recipe.dropout, len(run.labels))
    )
