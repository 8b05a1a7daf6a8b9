"""Keeps the score as a run passes from its start to its compressed form."""

from dataclasses import replace

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.training.run import Run


class Stages:
    """Dev accuracy after each stage, told as it comes and kept with the run."""

    def __init__(self, train: Dataset, dev: Dataset) -> None:
        self.dev = dev
        self.accuracies: dict[str, float] = {}
        self.record("majority class", float(np.mean(dev.classes == train.targets.sum(0).argmax())))

    def record(self, name: str, accuracy: float) -> float:
        say(f"Dev accuracy, {name}: {accuracy:.1%}")
        self.accuracies[name] = accuracy
        return accuracy

    def measure(self, name: str, run: Run) -> float:
        answers = run.probabilities(self.dev.texts, self.dev.aspects).argmax(axis=1)
        return self.record(name, float(np.mean(answers == self.dev.classes)))

    def attached_to(self, run: Run, kept: str | None = None) -> Run:
        """`kept` names the stage that `run` is from, if that is not the last."""
        kept = kept or list(self.accuracies)[-1]
        metrics = {"dev_accuracy": self.accuracies[kept], "dev_examples": len(self.dev)}
        return replace(run, metrics={**metrics, "kept": kept, "stages": self.accuracies})
