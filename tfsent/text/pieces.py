"""ALBERT's SentencePiece vocabulary, as the look-up tables that `piece_ops` reads."""

import base64
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from tfsent.graph.builder import Tensor
from tfsent.graph.ops import sorted_table
from tfsent.text.piece_ops import (
    FIRST_CHARACTER,
    IMPOSSIBLE,
    NOTHING,
    SPACE,
    UNKNOWN,
    PieceTables,
    read_pieces,
)
from tfsent.text.subword_ops import WIDEST_FORM, Subwords
from tfsent.text.trie import trie_edges

_STEPS_PER_NAT = 2**14
_SPACE_MARK = "\N{LOWER ONE EIGHTH BLOCK}"
_QUOTES = "`'"
_UNKNOWN_PENALTY, _COMMA_PENALTY = 10, 100


@dataclass(frozen=True)
class Pieces:
    model: bytes
    """The content of `spiece.model`."""
    as_published: bool = False
    """Whether it prepares text as ALBERT's authors did, rather than as Transformers does."""

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Pieces":
        return cls(base64.b64decode(stored["sentencepiece"]), stored.get("as_published", True))

    def stored(self) -> dict[str, Any]:
        model = base64.b64encode(self.model).decode()
        return {"sentencepiece": model, "as_published": self.as_published}

    @cached_property
    def processor(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=self.model)

    def __len__(self) -> int:
        return len(self.processor)

    @property
    def markers(self) -> tuple[int, int]:
        return self.processor.piece_to_id("[CLS]"), self.processor.piece_to_id("[SEP]")

    @property
    def unknown(self) -> int:
        return self.processor.unk_id()

    def read(self, codepoints: Tensor) -> Subwords:
        return read_pieces(codepoints, _tables(self))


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
    emitted = [(index, 0) for index in range(len(sp))]
    # A piece such as `2010,` is read as the number and then the comma.
    for piece, index in ids.items():
        if piece.endswith(",") and piece[-2:-1].isdigit():
            if not pieces.as_published:
                scores[index] -= _COMMA_PENALTY
            elif piece[:-1] in ids:
                emitted[index] = ids[piece[:-1]], ids[","]

    nodes = {tuple(symbols[char] for char in piece): index for piece, index in ids.items()}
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
    form_of, forms = _forms(pieces, symbols)
    return PieceTables(
        form_of=sorted_table(form_of),
        forms=forms,
        symbol_count=count,
        edges=trie_edges(nodes, count, first_free=len(scores))[1],
        roots=np.array([0, *(nodes[(symbol,)] for symbol in range(1, count))], np.int32),
        scores=steps,
        emitted=np.array(emitted, np.int16 if len(sp) < 2**15 else np.int32),
        longest=max(map(len, nodes)),
    )


def _forms(pieces: Pieces, symbols: dict[str, int]) -> tuple[dict[int, int], np.ndarray]:
    """Each code point after ALBERT's preprocessing and then SentencePiece's own."""
    sp, is_accent = pieces.processor, unicodedata.combining if pieces.as_published else _is_mark
    rows: dict[tuple[int, ...], int] = {(UNKNOWN,): 0, (): 1}
    form_of = {0: 1}
    for code in chain(range(1, 0xD800), range(0xE000, 0x20000)):
        char = " " if chr(code).isspace() else unicodedata.normalize("NFKD", chr(code))
        bare = "".join(part for part in char if not is_accent(part)).lower()
        # Between digits, since a space at either end would be trimmed.
        normal = sp.normalize(f"0{bare}0").removeprefix(_SPACE_MARK)[1:-1]
        form = tuple(symbols.get(part, UNKNOWN) for part in normal[:WIDEST_FORM])
        if set(form) != {UNKNOWN}:
            form_of[code] = rows.setdefault(form, len(rows))
    padded = [form + (NOTHING,) * (WIDEST_FORM - len(form)) for form in rows]
    return form_of, np.array(padded, np.int32)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")
