"""From a teacher, and whatever text the user has, to a student's data."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tfsent.console import say
from tfsent.converters.huggingface import Pretrained, load_pretrained
from tfsent.data import Dataset, align, concatenate
from tfsent.errors import TfsentError
from tfsent.families.transformer import ENCODER, FAMILY, tuning
from tfsent.families.transformer.importing import Names, as_classifier, as_start
from tfsent.families.transformer.levelling import levelled, needs_levelling
from tfsent.runs.run import Run
from tfsent.tasks import task_for
from tfsent.teaching.cutting import identity
from tfsent.teaching.lessons import labeller, lesson_texts
from tfsent.training.options import TrainOptions

LEAST_TEXTS = 20
_MOST_DEV_TEXTS = 1000


def finished_teacher(source: Run | str, names: Names | None) -> Run:
    """For when there is nothing to tune one on."""
    teacher = source if isinstance(source, Run) else as_classifier(load_pretrained(source), names)
    if teacher.task.per_aspect:
        raise TfsentError("This teacher needs aspects. Give labelled DATA that has them.")
    return teacher


def teacher_for(source: Run | str, data: Dataset) -> Run | Pretrained:
    """A run that gives the data's labels, or else an encoder to tune."""
    if isinstance(source, Run):
        if teacher := _spelt_as(source, data):
            return teacher
        raise TfsentError(
            f"The teacher answers {list(source.labels)} ({source.task.name}), and the data has"
            f" {list(data.labels)} ({task_for(data).name}). Give --teacher a run with those."
        )
    model = load_pretrained(source)
    if model.classifies and model.described.get("problem_type") != "regression":
        if teacher := _spelt_as(as_classifier(model), data):
            return teacher
        say(f"The labels of {source} are not the data's, so it gets a new head.")
    return model


def _spelt_as(run: Run, data: Dataset) -> Run | None:
    spellings = {label.casefold(): label for label in data.labels}
    labels = tuple(spellings.get(label.casefold(), label) for label in run.labels)
    is_alike = run.task is task_for(data) and set(labels) >= set(data.labels)
    return replace(run, labels=labels) if is_alike else None


@dataclass(frozen=True)
class Course:
    teacher: Run | Pretrained
    labelled: Dataset | None
    dev: Dataset | None
    unlabelled: list[str]
    seed: int

    def __post_init__(self) -> None:
        if self.labelled is None and len({*map(identity, self.unlabelled)}) < LEAST_TEXTS:
            raise TfsentError(
                f"--unlabelled holds too few different texts. Give at least {LEAST_TEXTS};"
                " many thousands make a useful model."
            )

    def outline(self) -> Dataset:
        """Like the student's data, so that its options can be refused before any work."""
        like = self.labelled
        if like is None:
            assert isinstance(self.teacher, Run)
            labels, task = self.teacher.labels, self.teacher.task
            like = Dataset.of_spans(self.unlabelled[:1], labels, [()])
            like = replace(
                like, spans=[()] if task.finds_terms else None, multi_label=task.multi_label
            )
        return replace(like, targets=np.full_like(like.targets, 0.5))

    def taught(self, folder: Path | None) -> tuple[Dataset, Dataset]:
        """The student's training and dev data."""
        sources = [*(self.labelled.texts if self.labelled else ()), *self.unlabelled]
        teacher = self._ready(sources, folder)
        label = labeller(teacher, folder)
        if self.dev:
            dev = align(self.dev, teacher.labels)
            merit = teacher.task.merit(dev, teacher.task.answers(teacher, dev))[0]
            say(f"Dev {teacher.task.figure}, teacher: {merit:.1%}")
        else:
            rows = np.random.default_rng(self.seed).permutation(len(sources))
            dev = label([sources[row] for row in rows[: min(len(rows) // 10, _MOST_DEV_TEXTS)]])
            if dev.spans is None:
                dev = replace(dev, targets=teacher.decoder.chosen(dev.targets).astype("f"))
            say(f"Held out {len(dev):,} texts as dev. Its figures are agreement with the teacher.")
        parts = [label(lesson_texts(teacher, sources, dev, self.seed)), self.labelled]
        train = align(concatenate([part for part in parts if part]), teacher.labels)
        return replace(train, cut_from=sources), dev

    def _ready(self, sources: list[str], folder: Path | None) -> Run:
        teacher = self.teacher
        if isinstance(teacher, Run):
            return levelled(teacher, sources, None) if needs_levelling(teacher) else teacher
        assert self.labelled and self.dev
        say(f"Tuning the teacher, {teacher.source}.")
        recipe = FAMILY.recipe(ENCODER).but(task=task_for(self.labelled).name)
        start, options = (
            as_start(teacher, recipe, self.labelled.labels),
            TrainOptions(qat=False, seed=self.seed),
        )
        return tuning.tuned(start, self.labelled, self.dev, options, folder)
