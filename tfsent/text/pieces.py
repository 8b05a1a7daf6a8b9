"""ALBERT's SentencePiece vocabulary, as the look-up tables that `piece_ops` reads."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.errors import TfsentError
from tfsent.graph.ops import sorted_table

NOTHING, UNKNOWN, SPACE, START, SEPARATOR, FIRST_CHARACTER = range(6)
"""Symbols: the alphabet in which pieces are spelt."""
WIDEST_FORM = 3
"""The most symbols that one code point becomes, as … does."""
IMPOSSIBLE = -(2**29)
_STEPS_PER_NAT = 2**14
_SPACE_MARK = "\N{LOWER ONE EIGHTH BLOCK}"
_QUOTES = "`'"
_UNKNOWN_PENALTY = 10


@dataclass(frozen=True)
class PieceTables:
    form_of: tuple[np.ndarray, np.ndarray]
    """Code point to row of `forms`. Row 0 is an unknown character."""
    forms: np.ndarray
    symbol_count: int
    edges: tuple[np.ndarray, np.ndarray]
    """The trie: node times `symbol_count` plus symbol, to node. A piece's node is its id."""
    roots: np.ndarray
    """The node of each symbol alone."""
    scores: np.ndarray
    """By node. The last entry stands for every node beyond it, which is no piece."""
    emitted: np.ndarray
    """By node: the one or two ids that ALBERT writes for it."""
    longest: int
    separator: int


@dataclass(frozen=True)
class Pieces:
    model: bytes
    """The content of `spiece.model`."""

    @classmethod
    def load(cls, path: Path) -> "Pieces":
        pieces = cls(path.read_bytes())
        try:
            markers = [pieces.processor.piece_to_id(name) for name in ("<pad>", "[CLS]", "[SEP]")]
        except RuntimeError as error:
            raise TfsentError(f"{path} is not a SentencePiece model. Copy it again.") from error
        if markers[0] != 0 or pieces.processor.unk_id() in markers:
            raise TfsentError(f"{path} lacks ALBERT's <pad>, [CLS] or [SEP]. Use an ALBERT's own.")
        return pieces

    @cached_property
    def processor(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=self.model)

    def __len__(self) -> int:
        return len(self.processor)

    @property
    def tables(self) -> PieceTables:
        return _tables(self)


@lru_cache(maxsize=2)
def _tables(pieces: Pieces) -> PieceTables:
    sp = pieces.processor
    ids = {
        sp.id_to_piece(index): index
        for index in range(len(sp))
        if not (sp.is_control(index) or sp.is_unknown(index) or sp.is_unused(index))
    }
    alphabet = sorted({*"".join([*ids, _QUOTES])} - {_SPACE_MARK})
    symbols = {_SPACE_MARK: SPACE} | {char: FIRST_CHARACTER + n for n, char in enumerate(alphabet)}
    count = FIRST_CHARACTER + len(alphabet)
    scores = [sp.get_score(index) for index in range(len(sp))]
    emitted = [_with_comma_apart(sp, index) for index in range(len(sp))]

    nodes = {tuple(symbols[char] for char in piece): index for piece, index in ids.items()}
    nodes |= {(START,): sp.piece_to_id("[CLS]"), (SEPARATOR,): sp.piece_to_id("[SEP]")}
    extras: dict[tuple[int, ...], tuple[float, int]] = {
        (symbol,): (min(scores) - _UNKNOWN_PENALTY, sp.unk_id()) for symbol in range(1, count)
    }
    # ALBERT rewrites two of either quote as a double quote before it looks for pieces.
    extras |= {(symbols[quote],) * 2: (0, sp.piece_to_id('"')) for quote in _QUOTES}
    for spelling, (score, written) in extras.items():
        if spelling not in nodes or len(spelling) > 1:
            nodes[spelling] = len(scores)
            scores.append(score)
            emitted.append((written, 0))

    # Whole numbers, so that routes of the same pieces in another order tie exactly.
    steps = np.rint(np.multiply([*scores, 0], _STEPS_PER_NAT)).astype(np.int32)
    steps[[0, -1]] = IMPOSSIBLE
    form_of, forms = _forms(sp, symbols)
    return PieceTables(
        form_of=sorted_table(form_of),
        forms=forms,
        symbol_count=count,
        edges=sorted_table(_trie(nodes, count, first_free=len(scores))),
        roots=np.array([0, *(nodes[(symbol,)] for symbol in range(1, count))], np.int32),
        scores=steps,
        emitted=np.array(emitted, np.int16 if len(sp) < 2**15 else np.int32),
        longest=max(map(len, nodes)),
        separator=sp.piece_to_id("[SEP]"),
    )


def _with_comma_apart(sp: Any, index: int) -> tuple[int, int]:
    """ALBERT writes a piece such as `2010,` as the number and then the comma."""
    piece = sp.id_to_piece(index)
    if piece.endswith(",") and piece[-2:-1].isdigit():
        number = sp.piece_to_id(piece[:-1])
        if number != sp.unk_id():
            return number, sp.piece_to_id(",")
    return index, 0


def _trie(words: dict[tuple[int, ...], int], count: int, first_free: int) -> dict[int, int]:
    nodes, edges = dict(words), {}
    for spelling in words:
        for size in range(2, len(spelling) + 1):
            node = nodes.setdefault(spelling[:size], first_free + len(nodes) - len(words))
            edges[nodes[spelling[: size - 1]] * count + spelling[size - 1]] = node
    if max(edges, default=0) >= 2**31:
        raise TfsentError("This ALBERT's alphabet is too large for the model file. Use another.")
    return edges


def _forms(sp: Any, symbols: dict[str, int]) -> tuple[dict[int, int], np.ndarray]:
    """Each code point after ALBERT's preprocessing and then SentencePiece's own."""
    rows: dict[tuple[int, ...], int] = {(UNKNOWN,): 0, (): 1}
    form_of = {0: 1}
    for code in chain(range(1, 0xD800), range(0xE000, 0x20000)):
        char = " " if chr(code).isspace() else unicodedata.normalize("NFKD", chr(code))
        bare = "".join(part for part in char if not unicodedata.combining(part)).lower()
        # Between digits, since a space at either end would be trimmed.
        normal = sp.normalize(f"0{bare}0").removeprefix(_SPACE_MARK)[1:-1]
        form = tuple(symbols.get(part, UNKNOWN) for part in normal[:WIDEST_FORM])
        if set(form) != {UNKNOWN}:
            form_of[code] = rows.setdefault(form, len(rows))
    padded = [form + (NOTHING,) * (WIDEST_FORM - len(form)) for form in rows]
    return form_of, np.array(padded, np.int32)
