"""The linear path of one lexicon: fitted, scored, and weighed against a network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize, special

from tfsent.data import Dataset
from tfsent.data.splits import text_key
from tfsent.families.linear import svm
from tfsent.families.linear.meanings import meanings
from tfsent.layers.inputs import Inputs
from tfsent.layers.weights import GRAMS, LINEAR, LINEAR_BIAS
from tfsent.runs.run import Run
from tfsent.runtime.windows import spread
from tfsent.training.batches import Examples

_FOLDS = 5
_MOST_ROWS = 150_000
_ROWS_OF_BELIEF = 20.0
"""How firmly `mix` holds to its first guess. It settles the matter only where dev is small."""


class PathFitter:
    def __init__(self, run: Run, general: bool, settled: Sequence[str] = ()) -> None:
        """If `run` has a linear path, each fit goes on from it, but for the `settled` labels."""
        self._is_settled = np.array([label in settled for label in run.labels])
        self.run, lexicon = run, run.lexicon
        self._runs = svm.letter_runs(lexicon)
        self._vectors = meanings(lexicon) if general else None
        self._start = None
        if scale := run.recipe.linear:
            table = np.concatenate([run.weights[x] for x in (LINEAR, GRAMS) if x in run.weights])
            self._start = svm.LinearPath(table / scale, run.weights[LINEAR_BIAS] / scale)

    def fit(self, data: Dataset) -> svm.LinearPath:
        if len(data) > _MOST_ROWS:
            data = data.take(np.random.default_rng(0).permutation(len(data))[:_MOST_ROWS])
        examples = Examples.of(replace(data, targets=data.members.astype("f")), self.run.encoder)
        counts = svm.counts_of(examples.inputs, self.run.lexicon)
        start, kept = self._start, self._is_settled
        path = svm.fit(counts, examples.targets, examples.weights, self._runs, self._vectors, start)
        if start:  # New rows would only push those labels down, with little to push back.
            path.table[:, kept], path.bias[kept] = start.table[:, kept], start.bias[kept]
        return path

    def margins(self, path: svm.LinearPath, texts: Sequence[str]) -> np.ndarray:
        windows, owners = spread(texts)
        inputs = Inputs(self.run.encoder.encode(windows))
        margins = path.margins(svm.counts_of(inputs, self.run.lexicon))
        starts = np.searchsorted(owners, np.arange(len(texts)))
        if self.run.task.multi_label:
            return np.maximum.reduceat(margins, starts)
        return np.add.reduceat(margins, starts) / np.bincount(owners)[:, None]

    def margins_by_folds(self, data: Dataset) -> np.ndarray:
        """Each row's, from a path that met neither it nor a repeat of it."""
        folds: dict[str, int] = {}
        shuffled = np.random.default_rng(self.run.recipe.seed).permutation(len(data))
        for row in shuffled[np.argsort(data.classes[shuffled], kind="stable")]:
            folds.setdefault(text_key(data.texts[row]), len(folds) % _FOLDS)
        fold_of = np.array([folds[text_key(text)] for text in data.texts])
        margins = np.zeros(data.targets.shape)
        for fold in np.unique(fold_of):
            held, rest = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
            margins[held] = self.margins(self.fit(data.take(rest)), data.take(held).texts)
        return margins


def mix(
    parts: Sequence[np.ndarray], dev: Dataset, guess: Sequence[float]
) -> tuple[np.ndarray, float]:
    """The multiples of the parts, and one shift, under which dev's labels are most likely."""
    stacked, weights = np.stack(parts), np.ones(len(dev)) if dev.weights is None else dev.weights
    first = np.array([*guess, 0.0])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.tensordot(values[:-1], stacked, 1) + values[-1]
        totals = (
            np.logaddexp(0, logits).sum(axis=1) if dev.multi_label else special.logsumexp(logits, 1)
        )
        errors = (probabilities(logits, dev) - dev.targets) * weights[:, None]
        slopes = np.append((stacked * errors).sum(axis=(1, 2)), errors.sum())
        pull = _ROWS_OF_BELIEF * (values - first) / (1 + first) ** 2
        return weights @ (totals - (logits * dev.targets).sum(axis=1)) + pull @ (
            values - first
        ), slopes + 2 * pull

    bounds = [(0.02, None)] * len(parts) + [(None, None)]
    best = optimize.minimize(loss, first, jac=True, bounds=bounds).x.round(3)
    return best[:-1], float(best[-1])


def probabilities(logits: np.ndarray, data: Dataset) -> np.ndarray:
    return special.expit(logits) if data.multi_label else special.softmax(logits, axis=1)


def with_path(run: Run, path: svm.LinearPath, scale: float, shift: np.ndarray | float) -> Run:
    entries, grams = np.split(path.table * np.float32(scale), [len(run.lexicon)])
    weights = {LINEAR: entries, LINEAR_BIAS: (path.bias * scale + shift).astype("f")}
    weights |= {GRAMS: grams} if len(grams) else {}
    return replace(run, recipe=run.recipe.but(linear=float(scale)), weights=run.weights | weights)
