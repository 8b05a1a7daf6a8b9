"""The ATAE-BiGRU head as builtin ops."""

import numpy as np

from tfsent.converters.gru_loop import GruWeights, run_gru
from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.graph.weights import Matrix, Precision, dense
from tfsent.layers.transformer import MASKED
from tfsent.layers.weights import Weights
from tfsent.text import roles
from tfsent.text.unit_ops import Layout

_WHOLE_TURNS = 8
"""The GRU loop takes several steps a turn, so its length is rounded up to a multiple of this."""


def has_role(token_roles: Tensor, *chosen: int) -> Tensor:
    """float32[tokens, 1]: 1 at the tokens with one of the chosen roles."""
    return ops.gather(roles.mask(*chosen)[:, None], token_roles)


def mean_of(states: Tensor, chosen: Tensor) -> Tensor:
    total, count = (ops.total(x) for x in (states * chosen, chosen))
    return ops.divide(total, ops.maximum(count, 1))


class AtaeHead:
    def __init__(self, weights: Weights, precision: Precision) -> None:
        self.weights = weights
        self.forward, self.backward = (
            GruWeights.of(weights, name, precision) for name in ("forward", "backward")
        )
        self.matrices = {
            name: Matrix.store(name, weights[f"{name}/kernel"].T, precision)
            for name in ("relevance", "attention", "classifier")
        }

    def logits(self, states: Tensor, token_roles: Tensor, aspect: Tensor) -> Tensor:
        """From the text's states [tokens, size] and the aspect's vector [1, size], to [labels]."""
        if spare := -states.shape[0] % _WHOLE_TURNS:
            states, token_roles = ops.pad(states, 0, spare), ops.pad(token_roles, 0, spare)
        length, layout = states.shape[0], Layout(states.shape[0])
        is_text = has_role(token_roles, roles.TEXT, roles.MENTION)
        count = ops.cast(ops.reduce("SUM", is_text, axis=0), np.int32)
        reverse = ops.maximum(count - np.arange(1, length + 1), 0)

        spread = is_text * aspect
        joined = ops.concat([states, has_role(token_roles, roles.MENTION), spread], axis=1)
        forward = run_gru(self.forward, joined, count, layout, self.forward.project)
        backward = run_gru(
            self.backward, ops.gather(joined, reverse), count, layout, self.backward.project
        )
        hidden = ops.concat([forward, ops.gather(backward, reverse)], axis=1) * is_text

        relevance = ops.tanh(self._dense(ops.concat([hidden, spread], axis=1), "relevance"))
        scores = self._dense(relevance, "attention") + (is_text - 1) * -MASKED
        shares = ops.reshape(ops.softmax(ops.reshape(scores, -1)), -1, 1)
        pooled = ops.total(hidden * shares)
        return ops.reshape(self._dense(pooled, "classifier"), -1)

    def _dense(self, x: Tensor, layer: str) -> Tensor:
        return dense(x, self.matrices[layer], self.weights.get(f"{layer}/bias"))
