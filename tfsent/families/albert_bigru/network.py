"""ATAE-ALBERT-BiGRU: ALBERT reads the text with its aspect, and the ATAE head reads ALBERT."""

from typing import Any

from tfsent.layers import albert
from tfsent.layers.atae import HasRole, atae_logits
from tfsent.layers.backend import keras
from tfsent.layers.balanced import BalancedDense
from tfsent.runs.run import Run
from tfsent.text import roles


class WithoutCls(keras.layers.Layer):
    def call(self, sequence: Any) -> Any:
        return sequence[:, 1:]


def build(run: Run) -> Any:
    """From `ids` and `roles` to logits."""
    recipe = run.recipe
    assert recipe.albert
    ids, token_roles = (keras.Input([None], name=name, dtype="int32") for name in ("ids", "roles"))
    embedded = albert.embed(recipe.albert, ids, token_roles)
    is_real = HasRole(chosen=roles.REAL)(token_roles)
    states = albert.encode(recipe.albert, embedded, is_real, recipe.passes)
    # A GRU on ALBERT's full width would add a tenth to the file.
    narrow = BalancedDense(recipe.hidden, "narrow")(keras.layers.Dropout(recipe.dropout)(states))
    logits = atae_logits(
        WithoutCls()(narrow),
        WithoutCls()(token_roles),
        recipe.hidden,
        recipe.dropout,
        len(run.labels),
    )
    return keras.Model({"ids": ids, "roles": token_roles}, logits)
