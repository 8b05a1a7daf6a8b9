"""BERT's WordPiece vocabulary and normalizer, as the look-up tables that its ops read."""

import sys
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from tfsent.graph.builder import Tensor
from tfsent.text.subword_ops import WIDEST_FORM, Subwords
from tfsent.text.trie import trie_edges
from tfsent.text.word_piece_ops import (
    FIRST_LETTER,
    ID_RANGE,
    OTHER_LETTER,
    PAGE,
    SPACE,
    WordPieceTables,
    read_word_pieces,
)

_CONTINUES = "##"
_SURROGATES = range(0xD800, 0xE000)
_DIVIDER = "0"
"""No normalizer changes it, and no other character's form holds it."""


@dataclass(frozen=True)
class WordPieces:
    tokens: tuple[str, ...]
    """By id."""
    special: tuple[str, str, str] = ("[CLS]", "[SEP]", "[UNK]")
    lowercase: bool = True
    strip_accents: bool | None = None
    """None follows `lowercase`."""
    chinese_apart: bool = True
    longest_word: int = 100
    """A longer one is unknown."""

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "WordPieces":
        fixed: dict[str, Any] = {name: tuple(stored[name]) for name in ("tokens", "special")}
        return cls(**stored | fixed)

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def markers(self) -> tuple[int, int]:
        return self.tokens.index(self.special[0]), self.tokens.index(self.special[1])

    @property
    def unknown(self) -> int:
        return self.tokens.index(self.special[2])

    def characters(self) -> set[str]:
        """Those that it tells from an unknown one."""
        changed = _normalizing(self.lowercase, self.strip_accents, self.chinese_apart)[0]
        known = {*"".join(self.tokens)}
        return known | {char for char, form in changed.items() if form and known >= {*form}}

    def read(self, codepoints: Tensor) -> Subwords:
        return read_word_pieces(codepoints, _tables(self))


@lru_cache(maxsize=2)
def _tables(pieces: WordPieces) -> WordPieceTables:
    changed, alone = _normalizing(pieces.lowercase, pieces.strip_accents, pieces.chinese_apart)
    # No text reaches a token that the normalizer would change or split, such as [SEP].
    reached = {}
    for index, token in enumerate(pieces.tokens):
        spelling = token.removeprefix(_CONTINUES) or token
        is_whole = len(token) == 1 or alone.isdisjoint(spelling)
        if token and is_whole and changed.keys().isdisjoint(spelling) and " " not in token:
            reached[spelling, spelling != token] = index
    # Letters first, since only they go on from one another, and so only they make keys.
    alphabet = sorted({char for spelling, _ in reached for char in spelling})
    letters = [char for char in alphabet if char not in alone]
    other_alone = FIRST_LETTER + len(letters)
    symbols = dict.fromkeys(alone, other_alone) | {" ": SPACE}
    symbols |= {char: FIRST_LETTER + n for n, char in enumerate(letters)}
    symbols |= {char: other_alone + n for n, char in enumerate(sorted(alone & {*alphabet}), 1)}

    # A token inside a word starts from a root of its own.
    count = max(symbols.values()) + 1
    spellings = {
        (symbols[spelling[0]] + count * goes_on, *map(symbols.__getitem__, spelling[1:])): index
        for (spelling, goes_on), index in reached.items()
    }
    nodes, edges = trie_edges({each: n for n, each in enumerate(spellings, 1)}, other_alone)
    matches = np.zeros(max(nodes.values()) + 1, np.int32)
    matches[1 : len(spellings) + 1] = [len(x) * ID_RANGE + index for x, index in spellings.items()]
    roots = np.array([nodes.get((symbol,), 0) for symbol in range(2 * count)], np.int32)
    page_of, pages, forms = _pages(changed, symbols)
    return WordPieceTables(
        page_of,
        pages,
        forms,
        first_alone=other_alone,
        roots=roots,
        edges=edges,
        matches=matches,
        longest=max(map(len, spellings)),
        longest_word=pieces.longest_word,
        unknown=pieces.unknown,
    )


def _pages(changed: dict[str, str], symbols: dict[str, int]) -> list[np.ndarray]:
    """Where each page of code points starts, the distinct pages, and the forms that they name."""
    rows: dict[tuple[int, ...], int] = {(OTHER_LETTER,): 0}
    form_of = np.zeros(sys.maxunicode + 1, np.int32)
    for char in sorted(symbols.keys() | changed.keys()):
        normal = changed.get(char, char)[:WIDEST_FORM]
        form = tuple(symbols.get(part, OTHER_LETTER) for part in normal)
        form_of[ord(char)] = rows.setdefault(form, len(rows))
    pages, page_of = np.unique(form_of.reshape(-1, PAGE), axis=0, return_inverse=True)
    widest = max(map(len, rows))
    forms = np.array([form + (0,) * (widest - len(form)) for form in rows])
    return [x.astype("i2" if x.max() < 2**15 else "i4") for x in (page_of, pages.ravel(), forms)]


@cache
def _normalizing(
    lowercase: bool, strip_accents: bool | None, chinese_apart: bool
) -> tuple[dict[str, str], frozenset[str]]:
    """The characters that change, and those that are a word alone, as `tokenizers` has them."""
    from tokenizers import normalizers, pre_tokenizers

    normalizer = normalizers.BertNormalizer(True, chinese_apart, strip_accents, lowercase)
    # Planes 4 to 13 are empty, and 15 and 16 are private.
    codes = [*range(0x40000), *range(0xE0000, 0xE1000)]
    chars = [chr(code) for code in codes if code not in _SURROGATES and chr(code) != _DIVIDER]
    forms = normalizer.normalize_str(_DIVIDER.join(chars)).split(_DIVIDER)
    private = (code for code in range(0xF0000, sys.maxunicode) if code % 0x10000 < 0xFFFE)
    changed = dict.fromkeys(map(chr, [*_SURROGATES, *private]), "")
    changed |= {x: form.strip() or form for x, form in zip(chars, forms, strict=True) if form != x}
    words = pre_tokenizers.BertPreTokenizer().pre_tokenize_str(_DIVIDER.join(["", *forms, ""]))
    alone = frozenset(word for word, _ in words if len(word) == 1 and word != _DIVIDER)
    return {char: form for char, form in changed.items() if form != char}, alone
