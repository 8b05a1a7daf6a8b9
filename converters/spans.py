"""From any tagger's logits to the two outputs of a span file, as `layers/tags.py` reads them."""

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.layers.tags import ROLES


def span_outputs(logits: Tensor, starts: Tensor, ends: Tensor, length: int) -> dict[str, Tensor]:
    """`logits` is [tokens, ROLES + labels], and the places int32[tokens], each start < `length`."""
    tokens, columns = logits.shape
    is_real = ops.minimum(ends, 1)
    roles = ops.argmax(ops.take(logits, 0, ROLES, axis=1), 1) * is_real
    term_ends = _term_ends(roles, starts, ends, length)
    scores = ops.softmax(ops.take(logits, ROLES, columns - ROLES, axis=1))
    by_rank = ops.scatter_add(ops.cumsum(is_real), is_real * np.arange(tokens), tokens + 1)
    ranks = ops.maximum(ops.cumsum(ops.scatter_add(starts, is_real, length)), 1)
    return {"ends": term_ends, "probabilities": ops.gather(scores, ops.gather(by_rank, ranks))}


def _term_ends(roles: Tensor, starts: Tensor, ends: Tensor, length: int) -> Tensor:
    (tokens,) = roles.shape
    inside = ops.minimum(roles, 1)
    goes_on = ops.minimum(ops.take(ops.pad(inside, 1, 0), 0, tokens), roles - inside)
    is_first, is_last = inside - goes_on, inside - ops.take(ops.pad(goes_on, 0, 1), 1, tokens)
    terms = ops.cumsum(is_first)
    by_term = ops.scatter_add(terms, is_last * ends, tokens + 1)
    return ops.scatter_add(starts, is_first * ops.gather(by_term, terms), length)
