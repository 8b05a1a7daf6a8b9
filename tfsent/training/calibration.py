"""Makes a probability of 0.9 come true nine times in ten."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from tfsent.data import Dataset
from tfsent.runs.run import Run

_TEMPERATURES = np.geomspace(0.5, 4, 64)
_LEAST_MISTAKES = 10
_WEAKEST = 3


def calibrated(run: Run, dev: Dataset) -> Run:
    """With a temperature, if `dev` can tell one, and then `summarized`."""
    probabilities = run.task.answers(run, dev)
    if (
        run.task.head == "softmax"
        and len(dev) * (1 - run.metrics["dev_accuracy"]) >= _LEAST_MISTAKES
    ):
        run = with_temperature(run, best_temperature(probabilities, dev.targets))
    return summarized(run, dev, probabilities)


def summarized(run: Run, dev: Dataset, probabilities: Any) -> Run:
    """With thresholds, if its task has any, and how it does by class on rows that it never met."""
    run = replace(run, thresholds=run.task.thresholds(run.labels, (dev, probabilities)))
    result = run.task.evaluate(dev, run.decoder, probabilities)
    weakest = sorted(result.per_class.items(), key=lambda item: item[1].f1)[:_WEAKEST]
    summary = {"macro_f1": result.macro_f1, "weakest": {label: asdict(of) for label, of in weakest}}
    return replace(run, metrics=run.metrics | summary)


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
