"""The ids that MediaPipe's BERT tokenizer gives a text, for a vocabulary of single characters."""

import re
import string
import unicodedata
from functools import cache
from itertools import groupby

import numpy as np

MARKS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
_PADDING, UNKNOWN, _START, _END = range(len(MARKS))
INSIDE = "##"
"""Marks a character that does not begin its word."""
SPACES = " \t\n\f\r"
_MOST_WORD_BYTES = 100
_HAN = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f]"
)
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@cache
def joins(char: str) -> bool:
    """Whether it runs on into a word. Spaces, punctuation and Han characters do not."""
    is_punctuation = char in string.punctuation or unicodedata.category(char)[0] == "P"
    return not (is_punctuation or char in SPACES or _HAN.match(char))


class WordPiece:
    def __init__(self, vocabulary: bytes) -> None:
        self._ids = {piece: at for at, piece in enumerate(vocabulary.decode().split("\n"))}

    def encode(self, text: str, length: int) -> np.ndarray:
        """int32[1, length + 2], with the marks at each end."""
        pieces: list[int] = []
        for is_word, run in groupby(text.translate(_ASCII_LOWER), joins):
            if is_word:
                pieces += self._spelt("".join(run))
            else:
                pieces += (self._ids.get(char, UNKNOWN) for char in run if char not in SPACES)
        padding = [_PADDING] * (length - len(pieces))
        return np.array([[_START, *pieces[:length], _END, *padding]], np.int32)

    def _spelt(self, word: str) -> list[int]:
        pieces = (word[0], *(INSIDE + char for char in word[1:]))
        ids = [self._ids.get(piece, UNKNOWN) for piece in pieces]
        return [UNKNOWN] if UNKNOWN in ids or len(word.encode()) > _MOST_WORD_BYTES else ids
