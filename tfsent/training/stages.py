"""Keeps the score as a run passes from its start to its compressed form."""

from dataclasses import replace

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.runs.run import Run
from tfsent.tasks import task_for


class Stages:
    """Dev accuracy after each stage, told as it comes and kept with the run."""

    def __init__(self, train: Dataset, dev: Dataset) -> None:
        self.dev, self.task = dev, task_for(train)
        self.accuracies: dict[str, float] = {}
        if not self.task.finds_terms:
            priors = np.tile(train.targets.mean(axis=0), (len(dev), 1))
            self.record("majority class", self.task.merit(dev, priors)[0])

    def record(self, name: str, accuracy: float) -> float:
        say(f"Dev {self.task.figure}, {name}: {accuracy:.1%}")
        self.accuracies[name] = accuracy
        return accuracy

    @property
    def latest(self) -> float:
        return list(self.accuracies.values())[-1]

    def measure(self, name: str, run: Run) -> float:
        return self.record(name, self.task.merit(self.dev, self.task.answers(run, self.dev))[0])

    def attached_to(self, run: Run, kept: str | None = None) -> Run:
        """`kept` names the stage that `run` is from, if that is not the last."""
        kept = kept or list(self.accuracies)[-1]
        metrics = {"dev_accuracy": self.accuracies[kept], "dev_examples": len(self.dev)}
        return replace(
            run, dev=self.dev, metrics={**metrics, "kept": kept, "stages": self.accuracies}
        )
