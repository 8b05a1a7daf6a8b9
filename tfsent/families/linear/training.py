"""The linear model has fixed settings, is measured by folds, and learns from every row."""

from dataclasses import replace

from tfsent.compression.compress import compressed_at_once
from tfsent.console import say
from tfsent.data import Dataset, align, concatenate
from tfsent.families.affinity import FEW_ROWS, is_covered
from tfsent.families.general import general_start
from tfsent.families.linear import FAMILY
from tfsent.families.linear.path import PathFitter, mix, probabilities, with_path
from tfsent.families.starts import NOTHING, extended, pair_lexicon, with_grams
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.tokenizer import PairTokenizer
from tfsent.training.calibration import summarized
from tfsent.training.options import TrainOptions
from tfsent.training.rarity import leaning, lifted, lifts
from tfsent.training.stages import Stages

USUAL_SCALE = 3.0
"""From margins to logits."""


def train_model(recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions) -> Run:
    whole = align(concatenate([train, dev]), train.labels) if options.may_learn_dev else train
    general = has_general_start(whole, options)
    if options.base:
        start = extended(options.base, train, len(train.labels))
    else:
        say("Starting from the general start." if general else "Starting from scratch.")
        recipe, known = options.applied_to(recipe), general_start().lexicon if general else NOTHING
        lexicon = pair_lexicon(whole, recipe, known, len(train.labels))
        lexicon = lexicon if general else with_grams(lexicon, whole, len(train.labels))
        start = Run(FAMILY, recipe, train.labels, PairTokenizer(lexicon))
    fitter, lift = PathFitter(start, general, options.only_rehearsed), lifts(train)
    if options.may_learn_dev and len(train) < FEW_ROWS and not options.base:
        say("With so few rows, it is measured on five folds of them all instead.")
        dev, margins = whole, fitter.margins_by_folds(lifted(whole, lift))
    else:
        margins = fitter.margins(fitter.fit(lifted(train, lift)), dev.texts)
    stages = Stages(train, dev)
    (scale,), shift = mix([margins], lifted(dev, lift), [USUAL_SCALE])
    shifts = shift + leaning(lift)
    held_out = probabilities(scale * margins + shifts, dev)
    stages.record("linear path", start.task.merit(dev, held_out)[0])
    run = compressed_at_once(with_path(start, fitter.fit(lifted(whole, lift)), scale, shifts))
    run = summarized(stages.attached_to(run), dev, held_out)
    return replace(run, metrics=run.metrics | {"learnt_dev": options.may_learn_dev})


def has_general_start(data: Dataset, options: TrainOptions) -> bool:
    return not options.from_scratch and is_covered(data.texts, general_start().rows)
