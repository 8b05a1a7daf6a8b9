"""A Chinese text and its aspect through the sentence tokenizer, with the aspect's place marked."""

from dataclasses import dataclass

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.text import roles
from tfsent.text.tokenizer import RouteTokenizer
from tfsent.text.unit_ops import Layout


@dataclass(frozen=True)
class Tokens:
    """One entry per unit."""

    units: Tensor
    words: Tensor
    """The word that each unit is part of."""
    roles: Tensor


def read_with_aspect(
    codepoints: Tensor, aspect: Tensor, reader: RouteTokenizer
) -> tuple[Tokens, Tokens]:
    text, topic = _read(codepoints, reader, roles.TEXT), _read(aspect, reader, roles.ASPECT)
    mentions = _occurrences(topic.units, text.units) * (roles.MENTION - roles.TEXT)
    return Tokens(text.units, text.words, text.roles + mentions), topic


def _read(codepoints: Tensor, reader: RouteTokenizer, role: int) -> Tokens:
    layout = Layout(codepoints.shape[0])
    with_spare, words = reader.read(codepoints, layout)
    units = layout.ahead(with_spare.ids, 0)
    begins = ops.scatter_add(words.starts, ops.minimum(words.ids, 1), layout.size + 1)
    owners = ops.gather(ops.pad(words.ids, 1, 0), ops.cumsum(layout.ahead(begins, 0)))
    is_unit = ops.minimum(units, 1)
    return Tokens(units, owners * is_unit, is_unit * role)


def _occurrences(wanted: Tensor, units: Tensor) -> Tensor:
    """1 at each unit inside a whole occurrence of `wanted`."""
    size, longest = units.shape[0], wanted.shape[0]
    offsets = units.graph.constant(np.arange(longest)[:, None], np.int32)
    ahead = ops.gather(ops.pad(units, 0, longest), offsets + np.arange(size))
    column = ops.reshape(wanted, -1, 1)
    is_wanted = ops.minimum(column, 1)
    matched = ops.reduce("SUM", ops.flag(ops.equal(ahead, column)) * is_wanted, axis=0)
    count = ops.reduce("SUM", is_wanted, axis=0)
    begun = ops.cumsum(ops.flag(ops.equal(matched, count)))
    ended = ops.gather(ops.pad(begun, longest, 0), count * -1 + np.arange(longest, longest + size))
    return ops.minimum(begun - ended, 1)
