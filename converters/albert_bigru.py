"""ATAE-ALBERT-BiGRU as builtin ops, from code points to probabilities."""

from typing import Any

import numpy as np

from tfsent.converters.atae import AtaeHead, has_role, mean_of
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder, Tensor, options
from tfsent.graph.weights import Matrix, Precision, dense, embed
from tfsent.layers.albert import MASKED
from tfsent.runs.run import Run
from tfsent.runtime.contract import ASPECT_LENGTH, WINDOW
from tfsent.text import roles
from tfsent.text.aspect_tokenizers import PieceTokenizer, pair_inputs
from tfsent.text.piece_ops import SLOTS, Pair, read_pair

_DENSE_LAYERS = ("widen", "project", "merge", "expand", "contract", "narrow")
_LEAN_LENGTHS = [128, WINDOW]


def add_signatures(
    model: ModelBuilder, run: Run, precision: Precision, lean: bool
) -> dict[str, Any]:
    """Add every signature but `info`, and return the fields of `ModelInfo` that describe them."""
    graph, lengths = AlbertBigruGraph(run, precision), _LEAN_LENGTHS if lean else sorted(SLOTS)
    for length in reversed(lengths):
        graph.add_classifier(model, f"text_{length}", length)
    return {"lengths": lengths, "aspect_length": ASPECT_LENGTH}


class AlbertBigruGraph:
    def __init__(self, run: Run, precision: Precision) -> None:
        assert run.recipe.albert and isinstance(run.encoder, PieceTokenizer)
        weights = self.weights = run.weights
        self.config, self.passes = run.recipe.albert, run.recipe.passes
        self.tables = run.encoder.pieces.tables
        self.head = AtaeHead(weights, precision)
        self.matrices = {
            name: Matrix.store(name, weights[f"{name}/kernel"].T, precision)
            for name in _DENSE_LAYERS
        }
        self.embeddings = {
            name: Matrix.store(name, weights[f"{name}/embeddings"], precision)
            for name in ("pieces", "positions", "segments")
        }

    def add_classifier(self, model: ModelBuilder, name: str, length: int) -> None:
        graph = model.signature(name)
        pair = read_pair(*pair_inputs(graph, length), self.tables, SLOTS[length])

        states = self._dense(self._encode(pair), "narrow")
        topic = mean_of(states, has_role(pair.roles, roles.ASPECT))
        text, text_roles = (ops.take(x, 1, x.shape[0] - 1) for x in (states, pair.roles))
        probabilities = ops.softmax(self.head.logits(text, text_roles * pair.fits, topic))
        # Zeros, not a guess, for a caller that forgets to look at `fits`.
        graph.output("probabilities", probabilities * ops.cast(pair.fits, np.float32))
        graph.output("fits", pair.fits)

    def _encode(self, pair: Pair) -> Tensor:
        """A loop, since a runtime repacks the shared weights for every op that uses them."""
        slots = pair.ids.shape[0]
        indices = {
            "pieces": pair.ids,
            "positions": pair.ids.graph.constant(np.arange(slots), np.int32),
            "segments": pair.roles,
        }
        pieces, positions, segments = (embed(self.embeddings[x], at) for x, at in indices.items())
        states = self._dense(self._norm(pieces + positions + segments, "embedding_norm"), "widen")
        hidden_keys = ops.gather(roles.mask(roles.PADDING) * MASKED, pair.roles)

        def one_pass(left: Tensor, states: Tensor, hidden_keys: Tensor) -> list[Tensor]:
            gathered = self._dense(
                self._attend(self._dense(states, "project"), hidden_keys), "merge"
            )
            states = self._norm(states + gathered, "attention_norm")
            changes = self._dense(self._gelu(self._dense(states, "expand")), "contract")
            return [left - 1, self._norm(states + changes, "output_norm"), hidden_keys]

        state = [pair.fits * self.passes, states, hidden_keys]
        return ops.while_loop(lambda left, *_: ops.less(left * -1, 0), one_pass, state)[1]

    def _attend(self, packed: Tensor, hidden_keys: Tensor) -> Tensor:
        slots, heads = packed.shape[0], self.config.num_attention_heads
        query, key, value = ops.split(
            ops.transpose(ops.reshape(packed, slots, 3 * heads, -1), 1, 0, 2), 3
        )
        scores = _products(query, key, transposed=True) * query.shape[2] ** -0.5
        gathered = _products(ops.softmax(scores + hidden_keys), value, transposed=False)
        return ops.reshape(ops.transpose(gathered, 1, 0, 2), slots, -1)

    def _gelu(self, x: Tensor) -> Tensor:
        table = options("Gelu", approximate=self.config.approximate_gelu)
        return x.graph.op("GELU", [x], x.shape, x.dtype, table)

    def _norm(self, x: Tensor, layer: str) -> Tensor:
        centred = x - ops.reduce("MEAN", x, axis=1, keep=True)
        variance = ops.reduce("MEAN", centred * centred, axis=1, keep=True)
        unit = centred * ops.unary("RSQRT", variance + self.config.layer_norm_eps)
        return unit * self.weights[f"{layer}/gamma"] + self.weights[f"{layer}/beta"]

    def _dense(self, x: Tensor, layer: str) -> Tensor:
        before, after = (self.weights[f"{layer}_{side}/scale"] for side in ("in", "out"))
        return dense(x * before, self.matrices[layer], self.weights[f"{layer}/bias"]) * after


def _products(left: Tensor, right: Tensor, transposed: bool) -> Tensor:
    shape = [*left.shape[:2], right.shape[1 if transposed else 2]]
    table = options("BatchMatMul", adjY=transposed)
    return left.graph.op("BATCH_MATMUL", [left, right], shape, left.dtype, table)
