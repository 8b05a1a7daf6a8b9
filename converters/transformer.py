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
from tfsent.text.subword_ops import Subwords, framed, framed_pair
from tfsent.text.subwords import SubwordTokenizer

_SLOTS = (32, 64, 128, 264)
"""The lengths that attention is written for, besides the encoder's. 264 holds format 1's 261."""


class TransformerGraph:
    def __init__(self, run: Run, precision: Precision) -> None:
        assert isinstance(run.encoder, SubwordTokenizer)
        self.run, self.tokenizer = run, run.encoder
        self.layers = EncoderLayers(run, precision)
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
        ids, token_roles, fits = framed_pair(self.vocabulary.markers, self.positions, text, aspect)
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
            name, needed = f"windows {length}", ops.greater(is_long, 0)
            (combined,) = self.layers.call(name, self._over_windows, *both, needed=needed)
            short = outputs["probabilities"] * ops.cast(is_long * -1 + 1, np.float32)
            outputs["probabilities"] = short + combined
        for name, output in outputs.items():
            graph.output(name, output)

    def _tokens(self, codepoints: Tensor) -> Subwords:
        def read(x: Tensor) -> list[Tensor]:
            text = self.vocabulary.read(x)
            return [text.ids, text.real, text.starts, text.ends]

        return Subwords(*self.layers.call(f"read {codepoints.shape}", read, codepoints))

    def _one_pass(self, text: Subwords, length: int, tokens: int) -> dict[str, Tensor]:
        flat = text.ids.graph.model.flat
        slots = tokens + 2 if flat else self.positions
        both = text.ids, text.real
        # Otherwise, a text that does not fit skips the encoder here, and is read in windows.
        if flat or self.run.task.finds_terms:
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
        if ids.graph.model.flat:
            return self._read(1, ids, token_roles)[0]
        count = ops.total(ops.minimum(token_roles, 1))
        answers = []
        for fewer, slots in self._lengths:
            chosen = ops.flag(ops.greater(count, fewer)) * ops.flag(ops.less(count, slots + 1))
            logits = self._at_length(fewer, slots, ops.greater(chosen, 0), ids, token_roles)
            by_token = self.run.task.finds_terms
            answers.append(ops.pad(logits, 0, self.slots - slots) if by_token else logits)
        return reduce(Tensor.__add__, answers)

    def _at_length(self, fewer: int, slots: int, needed: Tensor | None, *both: Tensor) -> Tensor:
        inputs = [ops.take(ops.pad(x, 0, self.slots - self.positions), 0, slots) for x in both]
        read = partial(self._read, fewer + 1)
        return self.layers.call(f"slots {slots}", read, *inputs, needed=needed)[0]

    def _read(self, least: int, ids: Tensor, token_roles: Tensor) -> list[Tensor]:
        layers, pooler = self.layers, self.layers.config.pooler
        chunks = layers.states(ids, token_roles, least, first_only=bool(pooler))
        if self.atae:
            (narrow,) = layers.by_chunk(least, token_roles, "narrow", self._narrow, chunks)
            # Each copy of the GRUs takes memory, so all lengths share one.
            spare = self.slots - ids.shape[0]
            both = [ops.pad(x, 0, spare) for x in (ops.concat(narrow), token_roles)]
            return layers.call("head", self._atae_logits, *both)
        states = ops.concat(chunks)
        if self.run.task.finds_terms:
            return [layers.dense(states, "classifier")]
        if pooler:
            pooled = ops.take(states, 0, 1)
        else:
            pooled = mean_of(states, has_role(token_roles, *pooled_roles(self.run)))
        return layers.call("classifier", self._classify, pooled)

    def _narrow(self, states: Tensor) -> list[Tensor]:
        return [self.layers.dense(states, "narrow")]

    def _atae_logits(self, states: Tensor, token_roles: Tensor) -> list[Tensor]:
        assert self.atae
        topic = mean_of(states, has_role(token_roles, roles.ASPECT))
        text, text_roles = (ops.take(x, 1, x.shape[0] - 1) for x in (states, token_roles))
        return [self.atae.logits(text, text_roles, topic)]

    def _classify(self, pooled: Tensor) -> list[Tensor]:
        if pooler := self.layers.config.pooler:
            pooled = ops.unary(pooler.upper(), self.layers.dense(pooled, "pooler"))
        return [ops.reshape(self.layers.dense(pooled, "classifier"), -1)]


def pooled_roles(run: Run) -> tuple[int, ...]:
    """The tokens whose mean is classified."""
    return (roles.MENTION, roles.ASPECT, roles.END) if run.task.per_aspect else roles.REAL
