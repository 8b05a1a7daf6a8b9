"""How logits become probabilities: in Keras, in the loss and in the file. A task names one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.layers.backend import keras, tf
from tfsent.layers.tags import ROLES


@dataclass(frozen=True)
class Head:
    probabilities: Callable[[Any], Any]
    logits: Callable[[Any], Any]
    """The inverse of `probabilities`, to soften a teacher's."""
    losses: Callable[[Any, Any], Any]
    """Of (targets, logits), for each row."""
    write: Callable[[Tensor], Tensor]
    silence: float
    """The logit of every label for a text that the model cannot read."""


def _log(probabilities: Any) -> Any:
    return tf.math.log(tf.maximum(probabilities, 1e-6))


def tag_logits(states: Any, labels: int) -> Any:
    """[texts, tokens, ROLES + labels], from any encoder's states."""
    return keras.layers.Dense(ROLES + labels, name="classifier")(states)


def _by_part(function: Callable[[Any], Any], logits: Any) -> Any:
    return tf.concat([function(logits[..., :ROLES]), function(logits[..., ROLES:])], axis=-1)


HEADS = {
    "softmax": Head(
        tf.nn.softmax,
        _log,
        lambda targets, logits: -tf.reduce_sum(targets * tf.nn.log_softmax(logits), axis=1),
        ops.softmax,
        silence=0.0,
    ),
    "sigmoid": Head(
        tf.sigmoid,
        lambda probabilities: _log(probabilities) - _log(1 - probabilities),
        lambda *both: tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(*both), axis=1),
        ops.sigmoid,
        silence=-16.0,
    ),
    "tags": Head(
        partial(_by_part, tf.nn.softmax),
        _log,
        lambda targets, logits: (
            -tf.reduce_sum(targets * _by_part(tf.nn.log_softmax, logits), axis=[1, 2])
        ),
        ops.softmax,
        silence=0.0,
    ),
}
