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
        self._lengths = list(pairwise([0, *(x for x in _SLOTS if x < self.slots), self.slots]))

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
        outputs = self._one_pass(text, length, min(text.ids.shape[0], width))
        if not self.run.task.finds_terms and text.ids.shape[0] > width:
            both, is_long = [text.ids, text.real], ops.take(text.real, width, 1)
            windows = ops.Subgraph.of(self._over_windows, both)
            combined = self.layers.call_if(ops.greater(is_long, 0), windows, both)
            short = outputs["probabilities"] * ops.cast(is_long * -1 + 1, np.float32)
            outputs["probabilities"] = short + combined
        for name, output in outputs.items():
            graph.output(name, output)

    def _tokens(self, codepoints: Tensor) -> Subwords:
        def read(x: Tensor) -> list[Tensor]:
            text = self.vocabulary.read(x)
            return [text.ids, text.real, text.starts, text.ends]

        reader = self.layers.shared(f"read {codepoints.shape}", read, [codepoints])
        return Subwords(*ops.call(reader, [codepoints]))

    def _one_pass(self, text: Subwords, length: int, tokens: int) -> dict[str, Tensor]:
        slots = tokens + 2 if self.layers.flat else self.positions
        both = text.ids, text.real
        # Otherwise, a text that does not fit skips the encoder here, and is read in windows.
        if self.layers.flat or self.run.task.finds_terms:
            both = ops.take(text.ids, 0, tokens), ops.take(text.real, 0, tokens)
        ids, token_roles, fits = framed(self.vocabulary.markers, slots, both)
        logits = self._logits(ids, token_roles * fits)
        if not self.run.task.finds_terms:
            return {"probabilities": self.run.head.write(logits)}
        starts, ends = (ops.take(x, 0, tokens) for x in text.own_places())
        return span_outputs(ops.take(logits, 1, tokens), starts, ends, length)

    def _over_windows(self, ids: Tensor, real: Tensor) -> list[Tensor]:
        def score(*window: Tensor) -> Tensor:
            both = framed(self.vocabulary.markers, self.positions, (window[0], window[1]))[:2]
            return self.run.head.write(self._at_length(*self._lengths[-1], None, *both))

        return [over_windows(score, ids, real, self.positions - 2, self.run.decoder)]

    def _logits(self, ids: Tensor, token_roles: Tensor) -> Tensor:
        """From the one graph whose slots are the fewest that hold the tokens; zeros for no tokens.

        This is in the signature, since a runtime prepares a subgraph, and all that it might call,
        each time that it is called.
        """
        if self.layers.flat:
            return self._read(1, ids, token_roles)[0]
        count = ops.reduce("SUM", ops.minimum(token_roles, 1), axis=0, keep=True)
        answers = []
        for fewer, slots in self._lengths:
            chosen = flag(ops.greater(count, fewer)) * flag(ops.less(count, slots + 1))
            logits = self._at_length(fewer, slots, ops.greater(chosen, 0), ids, token_roles)
            by_token = self.run.task.finds_terms
            answers.append(ops.pad(logits, 0, self.slots - slots) if by_token else logits)
        return reduce(Tensor.__add__, answers)

    def _at_length(self, fewer: int, slots: int, needed: Tensor | None, *both: Tensor) -> Tensor:
        inputs = [ops.take(ops.pad(x, 0, self.slots - self.positions), 0, slots) for x in both]
        subgraph = self.layers.shared(f"slots {slots}", partial(self._read, fewer + 1), inputs)
        return self.layers.call_if(needed, subgraph, inputs)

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
