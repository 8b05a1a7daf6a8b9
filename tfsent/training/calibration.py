"""Makes a probability of 0.9 come true nine times in ten."""

from dataclasses import replace

import numpy as np

from tfsent.data import Dataset
from tfsent.runs.run import Run

_TEMPERATURES = np.geomspace(0.5, 4, 64)
_LEAST_MISTAKES = 10


def calibrated(run: Run, dev: Dataset) -> Run:
    """With tuned thresholds if its task has any, or else a temperature, if `dev` can tell one."""
    probabilities = run.probabilities(dev.texts, dev.aspects)
    if thresholds := run.task.thresholds(run.labels, (dev, probabilities)):
        return replace(run, thresholds=thresholds)
    if len(dev) * (1 - run.metrics["dev_accuracy"]) < _LEAST_MISTAKES:
        return run
    return with_temperature(run, best_temperature(probabilities, dev.targets))


def best_temperature(probabilities: np.ndarray, targets: np.ndarray) -> float:
    """The divisor of the logits under which `targets` are most likely."""
    logits = np.log(probabilities.astype(np.float64) + 1e-30) / _TEMPERATURES[:, None, None]
    logits -= np.log(np.exp(logits).sum(axis=2, keepdims=True))
    return float(_TEMPERATURES[(logits * targets).sum(axis=(1, 2)).argmax()])


def with_temperature(run: Run, temperature: float, offsets: np.ndarray | float = 0) -> Run:
    """Scale the logits, then shift them. Scaling a whole matrix keeps it on its int8 grid."""
    kernel, bias = (run.weights[f"classifier/{name}"] / temperature for name in ("kernel", "bias"))
    head = {"classifier/kernel": kernel, "classifier/bias": (bias + offsets).astype("f")}
    return replace(run, weights=run.weights | head)
