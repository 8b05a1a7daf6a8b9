"""A transformer's signatures as builtin ops, from code points to probabilities."""

from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from tfsent.converters.atae import AtaeHead, has_role, mean_of
from tfsent.converters.encoder_layers import CHUNK, EncoderLayers
from tfsent.converters.spans import span_outputs
from tfsent.converters.token_windows import over_windows
from tfsent.graph import ops
from tfsent.graph.builder import Graph, ModelBuilder, Tensor
from tfsent.graph.weights import Precision
from tfsent.runs.run import Run
from tfsent.runtime.contract import ASPECT_LENGTH
from tfsent.text import roles
from tfsent.text.aspect_tokenizers import pair_inputs
from tfsent.text.subword_ops import Subwords, flag, framed
from tfsent.text.subwords import SubwordTokenizer

_SLOTS = (32, 64, 128, 264)
"""The lengths that attention is written for, besides the encoder's own."""
_SHORT_HEAD = 64
"""Each copy of the GRUs takes memory, so there are two: of this length, and of the longest."""


class TransformerGraph:
    def __init__(self, run: Run, precision: Precision, flat: bool = False) -> None:
        assert isinstance(run.encoder, SubwordTokenizer)
        self.run, self.tokenizer = run, run.encoder
        self.layers = EncoderLayers(run, precision, flat)
        self.vocabulary, self.positions = run.encoder.vocabulary, run.encoder.positions
        self.atae = AtaeHead(run.weights, precision) if run.recipe.arch == "albert-bigru" else None
        self.slots = self.positions + -self.positions % CHUNK

    def add_signatures(self, model: ModelBuilder, lean: bool) -> dict[str, Any]:
        """Every signature but `info`. Gives the fields of `ModelInfo` that describe them."""
        task = self.run.task
        lengths = self.tokenizer.lengths(task)[-1 if lean else 0 :]
        for length in reversed(lengths):
            add = self._add_pair if task.per_aspect else self._add_text
            add(model.signature(f"text_{length}"), length)
        return {"lengths": lengths, "aspect_length": ASPECT_LENGTH * task.per_aspect}

    def flat_outputs(self, codepoints: Tensor) -> dict[str, Tensor]:
        """With a slot for each code point, as far as the encoder has positions."""
        (length,) = codepoints.shape
        text = self.tokenizer.word_pieces.read(codepoints)
        return self._one_pass(text, length, min(length, self.positions - 2))

    def _add_pair(self, graph: Graph, length: int) -> None:
        text, aspect = map(self._tokens, pair_inputs(graph, length))
        ids, token_roles, fits = framed(
            self.vocabulary.markers, self.positions, (text.ids, text.real), aspect
        )
        probabilities = ops.softmax(self._logits(ids, token_roles * fits))
        # Zeros, not a guess, for a caller that forgets to look at `fits`.
        graph.output("probabilities", probabilities * ops.cast(fits, np.float32))
        graph.output("fits", fits)

    def _add_text(self, graph: Graph, length: int) -> None:
        text = self._tokens(graph.input("codepoints", [length], np.int32))
        width = self.positions - 2
        if self.run.task.finds_terms or text.ids.shape[0] <= width:
            outputs = self._one_pass(text, length, min(text.ids.shape[0], width))
        else:
            outputs = {
                "probabilities": over_windows(self._probabilities, text, width, self.run.decoder)
            }
        for name, output in outputs.items():
            graph.output(name, output)

    def _tokens(self, codepoints: Tensor) -> Subwords:
        def read(x: Tensor) -> list[Tensor]:
            text = self.vocabulary.read(x)
            return [text.ids, text.real, text.starts, text.ends]

        reader = self.layers.shared(f"read {codepoints.shape}", read, [codepoints])
        return Subwords(*ops.call(reader, [codepoints]))

    def _one_pass(self, text: Subwords, length: int, tokens: int) -> dict[str, Tensor]:
        logits = self._text_logits(*(ops.take(x, 0, tokens) for x in (text.ids, text.real)))
        if not self.run.task.finds_terms:
            return {"probabilities": self.run.head.write(logits)}
        starts, ends = (ops.take(x, 0, tokens) for x in text.own_places())
        return span_outputs(ops.take(logits, 1, tokens), starts, ends, length)

    def _probabilities(self, ids: Tensor, real: Tensor) -> Tensor:
        return self.run.head.write(self._text_logits(ids, real))

    def _text_logits(self, ids: Tensor, real: Tensor) -> Tensor:
        slots = ids.shape[0] + 2 if self.layers.flat else self.positions
        return self._logits(*framed(self.vocabulary.markers, slots, (ids, real))[:2])

    def _logits(self, ids: Tensor, token_roles: Tensor) -> Tensor:
        if self.layers.flat:
            return self._read(1, ids, token_roles)[0]
        spare = self.slots - self.positions
        both = [ops.pad(x, 0, spare) for x in (ids, token_roles)]
        return ops.call(self.layers.shared("encoder", self._by_length, both), both)[0]

    def _by_length(self, ids: Tensor, token_roles: Tensor) -> list[Tensor]:
        """Runs the one graph whose slots are the fewest that hold the tokens."""
        count = ops.reduce("SUM", ops.minimum(token_roles, 1), axis=0, keep=True)
        answers = []
        for fewer, slots in pairwise([0, *(x for x in _SLOTS if x < self.slots), self.slots]):
            both = [ops.take(x, 0, slots) for x in (ids, token_roles)]
            chosen = flag(ops.greater(count, fewer)) * flag(ops.less(count, slots + 1))
            subgraph = ops.Subgraph.of(partial(self._read, fewer + 1), both)
            logits = self.layers.call_if(ops.greater(chosen, 0), subgraph, both)
            by_token = self.run.task.finds_terms
            answers.append(ops.pad(logits, 0, self.slots - slots) if by_token else logits)
        return [reduce(Tensor.__add__, answers)]

    def _read(self, least: int, ids: Tensor, token_roles: Tensor) -> list[Tensor]:
        layers, pooler = self.layers, self.layers.config.pooler
        states = layers.states(ids, token_roles, least, first_only=bool(pooler))
        if self.run.task.finds_terms:
            return [layers.dense(states, "classifier")]
        if self.atae:
            slots = _SHORT_HEAD if ids.shape[0] <= _SHORT_HEAD else self.slots
            narrowing = partial(layers.dense, layer="narrow")
            narrow = ops.concat(layers.by_chunk("narrow", narrowing, least, token_roles, states))
            both = [ops.pad(x, 0, slots - x.shape[0]) for x in (narrow, token_roles)]
            return [layers.call(f"head {slots}", self._atae_logits, *both)]
        if not pooler:
            states = mean_of(states, has_role(token_roles, *pooled_roles(self.run)))
        return [ops.reshape(layers.call("classifier", self._classify, states), -1)]

    def _atae_logits(self, states: Tensor, token_roles: Tensor) -> Tensor:
        assert self.atae
        topic = mean_of(states, has_role(token_roles, roles.ASPECT))
        text, text_roles = (ops.take(x, 1, x.shape[0] - 1) for x in (states, token_roles))
        return self.atae.logits(text, text_roles, topic)

    def _classify(self, pooled: Tensor) -> Tensor:
        if pooler := self.layers.config.pooler:
            pooled = ops.unary(pooler.upper(), self.layers.dense(pooled, "pooler"))
        return self.layers.dense(pooled, "classifier")


def pooled_roles(run: Run) -> tuple[int, ...]:
    """The tokens whose mean is classified."""
    return (roles.MENTION, roles.ASPECT, roles.END) if run.task.per_aspect else roles.REAL
