"""Terms as a tag for each token, for any encoder that gives its tokens' places.

A token's logits are three for its role and then one for each label. Tokens are first joined into
runs, and a run is then a term or not as a whole, so that doubt never leaves half of a word. Its
first token decides that, and its label. `converters/spans.py` does the same, as ops.
"""

from collections.abc import Iterable

import numpy as np

OUTSIDE, BEGINS, CONTINUES = range(ROLES := 3)
PLACES = ("starts", "ends")
"""What an encoder gives beside its ids: each token's code points, in order and with no overlap.

A token that has none of its own, such as a mark or padding, ends at 0.
"""
LEAST_JOINED = 0.5
"""A token joins the one before if that likely to continue it, given that one is in a term."""
LEAST_SURE = 0.35
"""That a term begins there and has its label. F1 peaks where this is near half of F1."""
LATER_TOKENS = 0.3
"""How much the label counts in training at a term's tokens after the first."""


def tag_targets(
    starts: np.ndarray, ends: np.ndarray, spans: Iterable[tuple[int, int, int]], labels: int
) -> np.ndarray:
    """float32[tokens, ROLES + labels]. A term takes every token that it touches."""
    targets = np.zeros((len(starts), ROLES + labels), np.float32)
    targets[ends > 0, OUTSIDE] = 1
    for start, end, label in spans:
        tokens = np.flatnonzero((starts < end) & (ends > start) & (targets[:, OUTSIDE] > 0))
        targets[tokens, OUTSIDE] = 0
        targets[tokens[:1], BEGINS] = targets[tokens[:1], ROLES + label] = 1
        targets[tokens[1:], CONTINUES] = 1
        targets[tokens[1:], ROLES + label] = LATER_TOKENS
    return targets


def read_tags(
    scores: np.ndarray, starts: np.ndarray, ends: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """From each token's probabilities, a file's `ends` and `probabilities` for one text."""
    term_ends, is_real = np.zeros(length, np.int32), ends > 0
    if not is_real.any():
        labels = scores.shape[1] - ROLES
        return term_ends, np.full((length, labels), 1 / labels, np.float32)
    begins, continues = scores[:, BEGINS] * is_real, scores[:, CONTINUES] * is_real
    before = np.append(0, (begins + continues)[:-1])
    firsts = np.flatnonzero(continues <= np.maximum(begins, LEAST_JOINED * before))
    lasts = np.append(firsts, len(ends))[1:] - 1
    kept = begins[firsts] * scores[firsts, ROLES:].max(axis=1) > LEAST_SURE
    term_ends[starts[firsts[kept]]] = ends[lasts[kept]]
    holders = np.searchsorted(starts[is_real], np.arange(length), side="right") - 1
    return term_ends, scores[is_real, ROLES:][np.maximum(holders, 0)]
