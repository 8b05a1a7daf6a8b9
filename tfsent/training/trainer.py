"""The fit loop."""

import hashlib
import time
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.console import progress, say
from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.layers.scoring import scorer
from tfsent.layers.weights import read_weights, variables
from tfsent.runs.run import Run
from tfsent.training.batches import Examples, TagExamples
from tfsent.training.checkpoint import Checkpoint
from tfsent.training.cluster import is_chief
from tfsent.training.step import Learner, Phase, make_step

_SECONDS_BETWEEN_CHECKPOINTS = 30
_MOST_DEV_CHECKS = 12


def plain_learner(run: Run) -> Learner:
    model = run.build()
    return Learner(model, variables(model), partial(read_weights, model))


class Trainer:
    """Trains runs that share one tokenizer on one data set, a phase at a time."""

    def __init__(self, start: Run, train: Dataset, dev: Dataset, folder: Path | None) -> None:
        self.train, self.dev = train, dev
        self._start, self._folder = start, folder

    @cached_property
    def examples(self) -> Examples:
        start = self._start
        kind = TagExamples if start.task.finds_terms else Examples
        return kind.of(self.train, start.encoder, start.family.window(start))

    @property
    def epoch(self) -> int:
        """In steps."""
        return -(-len(self.examples.inputs) // self._start.recipe.batch_size)

    def fit(self, run: Run, phase: Phase, learner: Learner | None = None) -> tuple[Run, float]:
        """The run with its new weights, and its dev accuracy. `learner` wraps the run's model."""
        path = self._checkpoint_path(run, phase)
        saved = Checkpoint.load(path) if path else Checkpoint()
        if saved.step:
            say(f"{phase.title}: resuming at step {saved.step:,} of {phase.steps:,}")
        if saved.step < phase.steps:
            self._advance(run, phase, learner or plain_learner(run), saved, path)
        return replace(run, weights=saved.best), saved.merit[0]

    def _advance(
        self, run: Run, phase: Phase, learner: Learner, saved: Checkpoint, path: Path | None
    ) -> None:
        recipe, examples = run.recipe, self.examples
        temperature = recipe.temperature if self.train.is_soft else 1.0
        step, slots = make_step(learner, phase, run, temperature)
        state = [*learner.model.weights, *slots]
        for variable, values in zip(state, saved.state, strict=False):
            variable.assign(values)
        score = scorer(learner.model, run.head)

        def judge() -> None:
            weights = learner.read()
            merit = self._merit(run, score)
            if merit > saved.merit:
                saved.merit, saved.best = merit, weights

        if phase.start_competes and not saved.step:
            judge()
        between_checks = self.epoch * -(-phase.steps // (self.epoch * _MOST_DEV_CHECKS))
        batches: list[np.ndarray] = []
        last_saved = time.monotonic()
        with progress(phase.title, phase.steps, saved.step) as advance:
            while saved.step < phase.steps:
                epoch, within = divmod(saved.step, self.epoch)
                if not within or not batches:
                    rng = np.random.default_rng([recipe.seed, phase.steps, epoch])
                    batches = examples.inputs.batches(recipe.batch_size, rng)
                for part in examples.parts(batches[within], run.family.most_positions):
                    step(saved.step, *part)
                saved.step += 1
                finished = saved.step == phase.steps
                if finished or (phase.keeps_best and saved.step % between_checks == 0):
                    judge()
                due = finished or time.monotonic() - last_saved > _SECONDS_BETWEEN_CHECKPOINTS
                if path and due and is_chief():
                    saved.state = [] if finished else [variable.numpy() for variable in state]
                    saved.save(path)
                    last_saved = time.monotonic()
                advance()

    def _merit(self, run: Run, score: Any) -> tuple[float, ...]:
        def checked(inputs: Any) -> np.ndarray:
            scores = score(inputs)
            if not all(np.isfinite(row).all() for row in scores):
                raise TfsentError("Training diverged. Lower --learning-rate.")
            return scores

        return run.task.merit(self.dev, run.task.answers(run.scored_by(checked), self.dev))

    @cached_property
    def _data_digest(self) -> bytes:
        digest = hashlib.sha256(self._start.encoder.to_bytes())
        for part in (self.train, self.dev):
            digest.update("\0".join(part.texts + (part.aspects or [])).encode(errors="replace"))
            digest.update(part.targets.tobytes() + repr(part.spans or "").encode())
        digest.update(self.examples.weights.tobytes())
        return digest.digest()

    def _checkpoint_path(self, run: Run, phase: Phase) -> Path | None:
        """Named after all that shapes the phase, so that only the same training resumes it."""
        if self._folder is None:
            return None
        digest = hashlib.sha256(self._data_digest)
        digest.update(repr((run.recipe, phase.title, phase.steps, phase.learning_rate)).encode())
        for name in sorted(run.weights):
            digest.update(run.weights[name].tobytes())
        return self._folder / f"checkpoint-{digest.hexdigest()[:12]}.npz"
