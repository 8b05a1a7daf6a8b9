"""More tokens than an encoder has positions: `SubwordTokenizer.windows` and `Decoder.combine`."""

from collections.abc import Callable

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.runtime.contract import NO_VERDICT
from tfsent.runtime.decoding import Decoder


def over_windows(
    score: Callable[[Tensor, Tensor], Tensor],
    ids: Tensor,
    real: Tensor,
    width: int,
    decoder: Decoder,
) -> Tensor:
    """`score` gives the probabilities of `width` ids and of which of them are real."""

    def gaps(count: Tensor) -> Tensor:
        return ops.floor_divide(ops.maximum(count - 1, 0), width)

    def is_unfinished(index: Tensor, _: Tensor, count: Tensor, *both: Tensor) -> Tensor:
        return ops.less(index, gaps(count) + 1)

    def read_next(index: Tensor, scores: Tensor, count: Tensor, *both: Tensor) -> list[Tensor]:
        spare = ops.maximum(count - width, 0)
        start = ops.floor_divide(index * spare, ops.maximum(gaps(count), 1))
        answer = score(*(ops.gather(x, start + np.arange(width)) for x in both))
        scores = ops.update_slice(scores, ops.reshape(answer, 1, -1), ops.pad(index, 0, 1))
        return [index + 1, scores, count, *both]

    count = ops.total(real)
    most = -(-ids.shape[0] // width)
    none = ops.cast(count * np.zeros((most, 1)), np.float32) + np.zeros(len(decoder.labels))
    state = [count * 0, none, count, ids, real]
    return _combined(ops.while_loop(is_unfinished, read_next, state)[1], decoder)


def _combined(scores: Tensor, decoder: Decoder) -> Tensor:
    """The rows past the last window are zeros, and so have no weight."""
    if decoder.several:
        return ops.reduce("REDUCE_MAX", scores, axis=0)
    top = ops.reduce("REDUCE_MAX", scores, axis=1)
    odds = ops.divide(top, ops.maximum(top * -1 + 1, 0) + 1e-6)
    is_verdict = (~np.isin(decoder.labels, NO_VERDICT)).astype(np.float32)
    verdicts = odds * ops.gather(is_verdict, ops.argmax(scores, axis=1))
    any_verdict = ops.greater(ops.total(verdicts), 0)
    weights = ops.reshape(ops.select(any_verdict, verdicts, odds), -1, 1)
    total = ops.reduce("SUM", scores * weights, axis=0)
    return ops.divide(total, ops.reduce("SUM", weights, axis=0))
