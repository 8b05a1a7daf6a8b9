"""What the subword tokenizers share, as builtin ops: their result, and how an encoder is fed it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import Tensor
from tfsent.runtime.contract import ASPECT_LENGTH
from tfsent.runtime.windows import NARROWEST
from tfsent.text import roles

WIDEST_FORM = 3
"""The most symbols that one code point becomes, as … and 한 do."""
_ROLES_BY_PART = ((roles.TEXT, roles.MARKER), (roles.ASPECT, roles.END))
_PAIR_MARKERS = 3


@dataclass(frozen=True)
class Subwords:
    """Vectors with a text's tokens first and zeros after, long enough for any text."""

    ids: Tensor
    real: Tensor
    """1 at each token."""
    starts: Tensor
    ends: Tensor
    """In code points."""

    def own_places(self) -> tuple[Tensor, Tensor]:
        """Starts and ends with no overlap, and 0 for a token with no code point to itself."""
        before = ops.take(ops.pad(self.ends, 1, 0), 0, self.ends.shape[0])
        starts = ops.maximum(self.starts, before)
        has_place = ops.flag(ops.greater(self.ends, starts))
        return starts * has_place, self.ends * has_place


class Vocabulary(Protocol):
    @property
    def markers(self) -> tuple[int, int]:
        """The ids of `[CLS]` and `[SEP]`, which no text can spell."""

    @property
    def unknown(self) -> int: ...

    def __len__(self) -> int: ...

    def read(self, codepoints: Tensor) -> Subwords: ...

    def stored(self) -> dict[str, Any]: ...


def numbers(anchor: Tensor, values: Any) -> Tensor:
    return anchor.graph.constant(values, np.int32)


def counting(like: Tensor) -> Tensor:
    """0, 1, 2 and so on, taking no room in the file."""
    return ops.cumsum(like * 0 + 1) - 1


def compact(keep: Tensor, columns: Sequence[Tensor], size: int | None = None) -> list[Tensor]:
    """The entries of each column where `keep` is 1, and then zeros."""
    size = size or keep.shape[0]
    places, room = ops.cumsum(keep) * keep, max(keep.shape[0], size) + 1
    return [ops.take(ops.scatter_add(places, column, room), 1, size) for column in columns]


def spelt(forms: Tensor) -> list[Tensor]:
    """From each code point's symbols, to them all in order and the code point that each is from."""
    symbols = ops.cast(ops.reshape(forms, -1), np.int32)
    sources = ops.floor_divide(counting(symbols), forms.shape[1])
    return compact(ops.minimum(symbols, 1), [symbols, sources])


def route(steps: Tensor) -> Tensor:
    """The positions met from 0, stepping on by `steps` at each; then the length, repeated."""
    size = steps.shape[0]
    links = ops.pad(steps, 0, 1)
    links = ops.minimum(links + counting(links), size)
    met = numbers(steps, [0])
    while met.shape[0] < size:
        met = ops.concat([met, ops.gather(links, met)])
        links = ops.gather(links, links)
    return ops.take(met, 0, size)


def framed(
    markers: tuple[int, int], slots: int, *parts: tuple[Tensor, Tensor]
) -> tuple[Tensor, Tensor, Tensor]:
    """The ids and roles of `[CLS] text [SEP]` or `[CLS] text [SEP] aspect [SEP]`, and if they fit.

    Each part is its ids, and 1 at each token.
    """
    first = parts[0][0]
    start, separator = (numbers(first, [marker]) for marker in markers)
    all_ids, all_roles = [start], [numbers(first, [roles.MARKER])]
    for (ids, real), (role, closing) in zip(parts, _ROLES_BY_PART, strict=False):
        all_ids += [ids, separator]
        all_roles += [real * role, numbers(first, [closing])]
    keep = ops.minimum(joined_roles := ops.concat(all_roles), 1)
    ids, token_roles = compact(keep, [ops.concat(all_ids), joined_roles], slots)
    return ids, token_roles, ops.flag(ops.less(ops.total(keep), slots + 1))


def framed_pair(
    markers: tuple[int, int], slots: int, text: Subwords, aspect: Subwords
) -> tuple[Tensor, Tensor, Tensor]:
    """As `framed`, with mentions marked. The narrowest window is cut, so that it always fits."""
    wanted, is_wanted = (ops.take(x, 0, ASPECT_LENGTH) for x in (aspect.ids, aspect.real))
    may_halve = ops.greater(ops.reduce("REDUCE_MAX", text.ends, 0, keep=True), NARROWEST)
    room = ops.flag(may_halve) * slots - ops.total(is_wanted) + (slots - _PAIR_MARKERS)
    real = text.real * ops.flag(ops.less(counting(text.real), room))
    ids, token_roles, fits = framed(markers, slots, (text.ids, real), (wanted, is_wanted))
    same = ops.flag(ops.equal(ops.reshape((wanted + 1) * is_wanted, -1, 1), ids + 1))
    is_text = ops.flag(ops.equal(token_roles, roles.TEXT))
    mentions = ops.reduce("REDUCE_MAX", same, axis=0) * is_text
    return ids, token_roles + mentions * (roles.MENTION - roles.TEXT), fits
