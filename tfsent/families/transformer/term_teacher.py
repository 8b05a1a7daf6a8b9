"""A teacher of terms that reads a text once for all of them, which takes a third off its tuning.

Its encoder never sees the aspect. The head gets the mean of the term's tokens in its place.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tfsent.families.transformer import Transformer, network, tokenizer_of
from tfsent.layers.atae import HasRole, SpreadMean
from tfsent.layers.backend import keras, tf
from tfsent.layers.building import named_inputs
from tfsent.layers.inputs import SHARED
from tfsent.runs.run import Run
from tfsent.runtime.mentions import mentions
from tfsent.text import roles
from tfsent.text.subwords import SubwordTokenizer

_OF_TEXT = (roles.MARKER, roles.TEXT, roles.MENTION)


def as_term_teacher(start: Run) -> Run:
    """It has the weights of any `albert-bigru`, but cannot be saved or converted."""
    own = tokenizer_of(start)
    return replace(start, family=_TermTeacher(), encoder=_Tokenizer(own.vocabulary, own.positions))


class _Tokenizer(SubwordTokenizer):
    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        encoded = super().encode(texts, aspects)
        rows = zip(encoded["ids"], encoded["roles"], strict=True)
        return {SHARED: [ids[np.isin(of, _OF_TEXT)] for ids, of in rows], "roles": encoded["roles"]}

    def pair(self, text: str, aspect: str) -> np.ndarray:
        """Marks the term by its place, which holds where it is spelt in other pieces."""
        columns = super().pair(text, aspect)
        slots = np.flatnonzero(np.isin(columns[1], (roles.TEXT, roles.MENTION)))
        _, starts, ends = self.tokens(text)[:, : len(slots)]
        places = mentions(text, aspect) or [(0, len(text))]
        is_term = np.any([(starts < end) & (ends > start) for start, end in places], axis=0)
        columns[1, slots] = np.where(is_term, roles.MENTION, roles.TEXT)
        return columns


class _TermTeacher(Transformer):
    def build(self, run: Run) -> Any:
        inputs = named_inputs(SHARED, "roles")
        token_roles = inputs["roles"]
        ids, text_roles, owners = _Distinct()([inputs[SHARED], token_roles])
        states = _ByRow()([network.states_of(run, ids, text_roles), owners, token_roles])
        term = SpreadMean()([states, HasRole(chosen=[roles.MENTION])(token_roles)])
        is_text = keras.layers.Reshape([-1, 1])(HasRole(chosen=_OF_TEXT)(token_roles))
        states = term + (states - term) * is_text
        return keras.Model(inputs, network.logits_of(run, states, token_roles))


class _Distinct(keras.layers.Layer):
    """The ids and roles of a batch's different texts, and which of them each row has."""

    def call(self, inputs: list[Any]) -> Any:
        ids, token_roles = inputs
        unmarked = np.minimum(np.arange(roles.COUNT), roles.TEXT) * roles.mask(*_OF_TEXT)
        text_roles = tf.gather(unmarked.astype(np.int32), token_roles[:, : tf.shape(ids)[1]])
        texts, owners = tf.raw_ops.UniqueV2(x=tf.stack([ids, text_roles], axis=1), axis=[0])
        return texts[:, 0], texts[:, 1], owners


class _ByRow(keras.layers.Layer):
    """Each row's states, with room for its aspect."""

    def call(self, inputs: list[Any]) -> Any:
        states, owners, token_roles = inputs
        spare = tf.shape(token_roles)[1] - tf.shape(states)[1]
        return tf.pad(tf.gather(states, owners), [[0, 0], [0, spare], [0, 0]])
