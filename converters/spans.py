"""From any tagger's logits to the two outputs of a span file, as `layers/tags.py` reads them."""

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.layers.tags import BEGINS, CONTINUES, LEAST_JOINED, LEAST_SURE, ROLES


def span_outputs(logits: Tensor, starts: Tensor, ends: Tensor, length: int) -> dict[str, Tensor]:
    """`logits` is [tokens, ROLES + labels], and the places int32[tokens], each start < `length`."""
    tokens, columns = logits.shape
    is_real = ops.minimum(ends, 1)
    roles = ops.softmax(ops.take(logits, 0, ROLES, axis=1))
    scores = ops.softmax(ops.take(logits, ROLES, columns - ROLES, axis=1))
    # Sliced, since TensorFlow Lite 2.12's XNNPACK fails on a transpose and a split here.
    by_role = roles * ops.reshape(ops.cast(is_real, np.float32), -1, 1)
    begins, continues = (
        ops.reshape(ops.take(by_role, x, 1, axis=1), -1) for x in (BEGINS, CONTINUES)
    )
    before = ops.take(ops.pad(begins + continues, 1, 0), 0, tokens)
    joins = ops.greater(continues, ops.maximum(begins, before * LEAST_JOINED))
    is_sure = ops.greater(begins * ops.reduce("REDUCE_MAX", scores, axis=1), LEAST_SURE)
    term_ends = ops.select(is_sure, _run_ends(ops.cast(joins, np.int32), ends), 0)

    by_rank = ops.scatter_add(ops.cumsum(is_real), is_real * np.arange(tokens), tokens + 1)
    ranks = ops.maximum(ops.cumsum(ops.scatter_add(starts, is_real, length)), 1)
    return {
        "ends": ops.scatter_add(starts, term_ends, length),
        "probabilities": ops.gather(scores, ops.gather(by_rank, ranks)),
    }


def _run_ends(joins: Tensor, ends: Tensor) -> Tensor:
    """At the first token of each run, where its last ends; elsewhere 0."""
    (tokens,) = joins.shape
    is_first = joins * -1 + 1
    last_ends = ends - ends * ops.take(ops.pad(joins, 0, 1), 1, tokens)
    runs = ops.cumsum(is_first)
    return is_first * ops.gather(ops.scatter_add(runs, last_ends, tokens + 1), runs)
