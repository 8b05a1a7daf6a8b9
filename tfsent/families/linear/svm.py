"""Fits the linear path: a support vector machine for each label, folded into one table.

An entry's features are itself, its runs of letters, and its vector from the general start. All
are linear in the entry, so a file needs only their sum: a weight for each entry and label.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tfsent.layers.inputs import Inputs
from tfsent.text.learning import SEVERAL_TEXTS
from tfsent.text.lexicon import Lexicon

COST = 0.5
RARITY_POWER = 0.8
VECTORS_SHARE = 0.75
_RUN_LENGTHS = range(2, 6)
_STEPS, _POWER_STEPS = 60, 8

type Matrix = Any
"""A NumPy or a sparse one."""


@dataclass(frozen=True)
class LinearPath:
    table: np.ndarray
    bias: np.ndarray

    def margins(self, counts: Matrix) -> np.ndarray:
        return counts @ self.table + self.bias


def counts_of(inputs: Inputs, lexicon: Lexicon) -> Matrix:
    """[texts, entries and then buckets], as `LinearSum` weighs them."""
    scales = (np.maximum(inputs.flat("units")[1], 1) ** -0.5).astype(np.float32)

    def counted(name: str, columns: int) -> Matrix:
        ids, lengths = inputs.flat(name)
        rows = np.repeat(np.arange(len(lengths)), lengths)[ids > 0]
        return sparse.csr_array((scales[rows], (rows, ids[ids > 0])), (len(lengths), columns))

    entries = counted("units", len(lexicon)) + counted("words", len(lexicon))
    grams = [counted("grams", lexicon.gram_buckets)] if lexicon.gram_length else []
    return sparse.hstack([entries, *grams], format="csr")


def letter_runs(lexicon: Lexicon) -> Matrix:
    """[entries, runs]: by these, a word shares what is learnt of others like it."""
    numbers: dict[str, int] = {}
    places = [
        (lexicon.ids[unit], numbers.setdefault(f" {unit} "[at : at + length], len(numbers)))
        for unit in lexicon.units
        if len(unit) > 1
        for length in _RUN_LENGTHS
        for at in range(len(unit) + 3 - length)
    ]
    indices = np.array(places, np.int32).reshape(-1, 2).T
    return sparse.csr_array(
        (np.ones(len(places), np.float32), indices), (len(lexicon), len(numbers))
    )


def fit(
    counts: Matrix,
    members: np.ndarray,
    weights: np.ndarray,
    runs: Matrix,
    vectors: np.ndarray | None,
    start: LinearPath | None,
) -> LinearPath:
    """`start` is what the path falls back on, where the examples say nothing else."""
    signs = np.where(members, 1, -1).astype(np.float32)
    if start is None:
        start = LinearPath(
            np.zeros((counts.shape[1], signs.shape[1]), np.float32), signs.mean(axis=0)
        )
    seen = np.unique(counts.indices)
    local = counts[:, seen]
    maps = _feature_maps(counts, runs, vectors)
    seen_maps = [_used_columns(each[seen], each) for each in maps]
    mean = np.asarray(local.mean(axis=0), np.float32).reshape(1, -1)

    def weights_of(duals: np.ndarray) -> list[np.ndarray]:
        by_entry = local.T @ duals - mean.T * duals.sum(axis=0)
        return [part.T @ by_entry for part, _ in seen_maps]

    def centred_kernel(duals: np.ndarray) -> np.ndarray:
        table = sum(
            part @ each for (part, _), each in zip(seen_maps, weights_of(duals), strict=True)
        )
        return local @ table - mean @ table

    steepest = _largest_eigenvalue(centred_kernel, len(signs))
    # The bias is one more feature, as large as it can be without slowing the descent.
    constant = steepest / len(signs)
    duals = _solve(
        lambda duals: centred_kernel(duals) + constant * duals.sum(axis=0),
        steepest,
        signs,
        signs - start.margins(counts),
        (0.5 / COST / np.maximum(weights, 1e-6))[:, None],
    )
    table: Matrix = sum(
        whole @ each for (_, whole), each in zip(seen_maps, weights_of(duals), strict=True)
    )
    bias = constant * duals.sum(axis=0) - (mean @ table[seen])[0]
    return LinearPath((start.table + table).astype("f"), (start.bias + bias).astype("f"))


def _feature_maps(counts: Matrix, runs: Matrix, vectors: np.ndarray | None) -> list[Matrix]:
    """Each from entries to features, scaled to give a text a length of about 1."""

    def by_rarity(features: Matrix) -> Matrix:
        texts = np.bincount((counts @ features).tocsr().indices, minlength=features.shape[1])
        rarity = (1 + np.log((1 + counts.shape[0]) / (1 + texts))) ** RARITY_POWER
        return (features @ sparse.diags_array(rarity.astype(np.float32))).tocsr()

    def scaled(features: Matrix, share: float = 1) -> Matrix:
        made = counts[:: counts.shape[0] // 3000 + 1] @ features
        spread = ((made * made).sum(axis=0) / made.shape[0] - made.mean(axis=0) ** 2).sum()
        return features * np.float32(share / np.sqrt(spread + 1e-3))

    identity, entries = (
        sparse.eye_array(counts.shape[1], dtype=np.float32, format="csr"),
        runs.shape[0],
    )
    runs = identity[:, :entries] @ runs
    # In Chinese, a few stray Latin words must not count for as much as all the rest.
    in_letters = (counts @ (np.diff(runs.indptr) > 0)).sum() / max(counts.sum(), 1e-9)
    maps = [scaled(by_rarity(identity[:, :entries]))]
    if entries < counts.shape[1]:
        # A bucket that only a text or two fill would tell of them.
        is_common = np.bincount(counts.indices, minlength=counts.shape[1]) >= SEVERAL_TEXTS
        maps.append((scaled(by_rarity(identity[:, entries:])) * is_common[:, None]).tocsr())
    if in_letters:
        maps.append(scaled(by_rarity(runs), min(1, 2 * in_letters) ** 0.5))
    if vectors is not None:
        maps.append(scaled(identity[:, :entries] @ vectors, VECTORS_SHARE))
    return maps


def _used_columns(part: Matrix, whole: Matrix) -> tuple[Matrix, Matrix]:
    used = np.unique(part.indices) if sparse.issparse(part) else slice(None)
    return part[:, used], whole[:, used]


def _largest_eigenvalue(product: Any, size: int) -> float:
    vector = np.random.default_rng(0).standard_normal((size, 1), np.float32)
    for _ in range(_POWER_STEPS):
        vector = product(vector / (np.linalg.norm(vector) + 1e-12))
    return 1.1 * float(np.linalg.norm(vector)) + 1


def _solve(
    kernel: Any, steepest: float, signs: np.ndarray, wanted: np.ndarray, slack: np.ndarray
) -> np.ndarray:
    """The dual of the squared hinge loss, for all labels at once, by accelerated descent.

    liblinear takes a label at a time and needs the features written out, at ten times the cost.
    """
    root = np.sqrt(slack.min() / (steepest + slack.min()))
    momentum = np.float32((1 - root) / (1 + root))
    duals = ahead = np.zeros_like(signs)
    for _ in range(_STEPS):
        moved = (steepest * ahead - kernel(ahead) + wanted) / (steepest + slack)
        moved = np.where(moved * signs > 0, moved, 0).astype(np.float32)
        duals, ahead = moved, moved + momentum * (moved - duals)
    return duals
