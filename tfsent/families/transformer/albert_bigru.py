"""`albert-bigru`: fine-tuned with every pass, and for preset `small` distilled to a few."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tfsent.compression.compress import compress
from tfsent.console import say
from tfsent.converters.huggingface import load_pretrained
from tfsent.data import Dataset, align, concatenate
from tfsent.errors import TfsentError
from tfsent.families.transformer import ALBERT_BIGRU, FAMILY
from tfsent.families.transformer.contrasts import contrasts
from tfsent.families.transformer.distillation import prepare_lessons, student_learner
from tfsent.families.transformer.importing import as_start
from tfsent.families.transformer.levelling import levelled
from tfsent.families.transformer.term_teacher import as_term_teacher
from tfsent.layers.encoder_config import depth_of
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.tasks import task_for
from tfsent.text.subwords import SubwordTokenizer
from tfsent.training.options import TrainOptions
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

DEFAULT_ALBERT = "albert/albert-base-v2"
_HEAD = ("narrow", "forward", "backward", "relevance", "attention", "classifier")
_HEAD_ALONE_RATE, _HEAD_ALONE_SHARE = 1e-3, 0.25
"""A random head sends noise through the encoder, so it first learns alone, for a share as long."""
_FINE_TUNING_RATES = dict.fromkeys(["segments", *_HEAD], 10.0)
_FROZEN = ("pieces", "positions")
_TERM_TEACHER = {"epochs": 3, "batch_size": 24, "learning_rate": 3e-5}
_COMPRESSION_RATE = 0.2
_LEAST_STEPS, _MOST_EPOCHS = 250, 8


def train_model(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    stages = Stages(train, dev)
    if recipe.preset == "paper":
        run = _fine_tune(_start(options, train), train, dev, folder, stages, "trained")
        trainer = Trainer(run, train, dev, folder)
    else:
        if options.teacher is not None:
            options.refuse(["albert"], "a --teacher's student")
        if not isinstance(teacher := options.teacher, Run):
            source = teacher or options.albert
            plain = TrainOptions(albert=source, seed=options.seed, epochs=options.epochs)
            teacher = _fine_tune(
                _teacher_start(plain, train), train, dev, folder, stages, "teacher"
            )
        else:
            _check_teacher(teacher, train, dev)
            stages.measure("teacher", teacher)
        recipe = options.applied_to(recipe)
        run, trainer = _distil(teacher, recipe, train, dev, folder, stages)

    run = levelled(run, trainer.train.texts, trainer.train.aspects)
    run = compress(run, trainer, stages, _rates({}, _COMPRESSION_RATE))
    return stages.attached_to(run)


def _start(options: TrainOptions, train: Dataset, **changes: float) -> Run:
    """Preset `paper`, with more epochs where the rows are few."""
    albert = load_pretrained(options.albert or DEFAULT_ALBERT)
    recipe = FAMILY.recipe(preset="paper").but(task=task_for(train).name, **changes)
    enough = min(_MOST_EPOCHS, -(-_LEAST_STEPS * recipe.batch_size // len(train)))
    recipe = options.applied_to(recipe.but(epochs=max(recipe.epochs, enough)))
    return as_start(albert, recipe, train.labels)


def _teacher_start(options: TrainOptions, train: Dataset) -> Run:
    if train.aspect_kind == "category":
        return _start(options, train)
    return as_term_teacher(_start(options, train, **_TERM_TEACHER))


def _fine_tune(
    start: Run, train: Dataset, dev: Dataset, folder: Path | None, stages: Stages, stage: str
) -> Run:
    recipe, trainer = start.recipe, Trainer(start, train, dev, folder)
    steps, rates = recipe.epochs * trainer.epoch, _rates(_FINE_TUNING_RATES)
    few, head = round(steps * _HEAD_ALONE_SHARE) or 1, _rates(dict.fromkeys(_HEAD, 1.0), 0.0)
    phase = Phase("Fitting the head", few, _HEAD_ALONE_RATE, head, keeps_best=False)
    run, accuracy = trainer.fit(start, phase)
    stages.record("head alone", accuracy)
    # The last epoch is kept: a few hundred dev rows cannot tell which is best.
    phase = Phase("Training", steps, recipe.learning_rate, rates, keeps_best=False, warm_up=0.1)
    run, accuracy = trainer.fit(run, phase)
    stages.record(stage, accuracy)
    return run


def _distil(
    teacher: Run, recipe: Recipe, train: Dataset, dev: Dataset, folder: Path | None, stages: Stages
) -> tuple[Run, Trainer]:
    """The student, and a trainer on the teacher's answers for the phases that follow."""
    passes = min(recipe.passes, teacher.recipe.passes)
    recipe = recipe.but(encoder=teacher.recipe.encoder, hidden=teacher.recipe.hidden, passes=passes)
    lessons = prepare_lessons(teacher, train, recipe.edits, recipe.seed, folder)
    data = lessons.data
    if train.aspect_kind != "category":
        joined = contrasts(train, teacher.probabilities, recipe.seed)
        data = align(concatenate([data, joined]), train.labels)
    # An encoder other than ALBERT keeps its first layers.
    kept = {name: x for name, x in teacher.weights.items() if (depth_of(name) or 0) < passes}
    student = Run(FAMILY, recipe, train.labels, lessons, kept)
    trainer = Trainer(student, data, dev, folder)
    steps = recipe.epochs * trainer.epoch
    phase = Phase("Distilling", steps, recipe.learning_rate, _rates({}), keeps_best=False)
    student, accuracy = trainer.fit(student, phase, student_learner(student, lessons))
    stages.record("distilled", accuracy)
    student = replace(student, encoder=SubwordTokenizer(lessons.vocabulary, lessons.positions))
    return student, Trainer(student, data, dev, folder)


def _check_teacher(teacher: Run, train: Dataset, dev: Dataset) -> None:
    if (teacher.recipe.arch, teacher.labels) != (ALBERT_BIGRU, train.labels):
        raise TfsentError(
            f"The teacher is {teacher.recipe.arch} with the labels {list(teacher.labels)}. Give"
            f" --teacher an {ALBERT_BIGRU} run with the labels {list(train.labels)}."
        )
    if not teacher.dev or not set(teacher.dev.texts) <= set(dev.texts):
        say("The teacher held out other rows than these, so dev accuracy may read too high.")


def _rates(by_layer: dict[str, float], others: float = 1.0) -> Callable[[str], float]:
    rates = by_layer | dict.fromkeys(_FROZEN, 0.0)
    return lambda weight: rates.get(weight.split("/")[0], others)
