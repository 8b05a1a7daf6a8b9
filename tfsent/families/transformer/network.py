"""An encoder, and a head that reads its states."""

from functools import partial
from typing import Any

from tfsent.converters.transformer import pooled_roles
from tfsent.layers import transformer
from tfsent.layers.atae import HasRole, SpreadMean, atae_logits
from tfsent.layers.backend import keras
from tfsent.layers.balanced import balanced_dense
from tfsent.layers.building import named_inputs
from tfsent.layers.heads import tag_logits
from tfsent.runs.run import Run
from tfsent.text import roles


class WithoutCls(keras.layers.Layer):
    def call(self, sequence: Any) -> Any:
        return sequence[:, 1:]


class First(keras.layers.Layer):
    def call(self, sequence: Any) -> Any:
        return sequence[:, 0]


def build(run: Run) -> Any:
    """From `ids` and `roles` to logits."""
    inputs = named_inputs("ids", "roles")
    states = states_of(run, inputs["ids"], inputs["roles"])
    return keras.Model(inputs, logits_of(run, states, inputs["roles"]))


def states_of(run: Run, ids: Any, token_roles: Any) -> Any:
    config, dense = run.recipe.encoder, partial(balanced_dense, run.weights)
    assert config
    embedded = transformer.embed(config, ids, token_roles)
    is_real = HasRole(chosen=roles.REAL)(token_roles)
    return transformer.encode(config, embedded, is_real, run.recipe.passes, dense)


def logits_of(run: Run, states: Any, token_roles: Any) -> Any:
    recipe, config, dense = run.recipe, run.recipe.encoder, partial(balanced_dense, run.weights)
    assert config
    dropout = keras.layers.Dropout(recipe.dropout)
    if run.task.finds_terms:
        logits = tag_logits(dropout(states), len(run.labels))
    elif recipe.arch == "albert-bigru":
        # A GRU on ALBERT's full width would add a tenth to the file.
        text = WithoutCls()(dense(recipe.hidden, "narrow")(dropout(states)))
        text_roles = WithoutCls()(token_roles)
        logits = atae_logits(text, text_roles, recipe.hidden, recipe.dropout, len(run.labels))
    else:
        if config.pooler:
            pooled = dense(config.hidden_size, "pooler")(First()(states))
            pooled = keras.layers.Activation(config.pooler)(pooled)
        else:
            chosen = HasRole(chosen=pooled_roles(run))(token_roles)
            pooled = First()(SpreadMean()([states, chosen]))
        logits = keras.layers.Dense(len(run.labels), name="classifier")(dropout(pooled))
    return logits
