"""The network and the linear path learn apart, and dev decides how much each counts."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tfsent.compression.compress import compressed_at_once, with_dev_learnt
from tfsent.console import say
from tfsent.data import Dataset, align, concatenate
from tfsent.families.affinity import FEW_ROWS
from tfsent.families.fast_ggru.starting import starting_run
from tfsent.families.fitting import LEAST_STEPS, fit_and_compress
from tfsent.families.linear.path import PathFitter, mix, probabilities, with_path
from tfsent.families.linear.training import USUAL_SCALE, has_general_start
from tfsent.layers.weights import GRAMS, LINEAR, LINEAR_BIAS
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.training.calibration import calibrated, summarized, with_temperature
from tfsent.training.options import TrainOptions
from tfsent.training.rarity import leaning, lifted, lifts
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_HEAD_LEARNING_RATE = 2e-2
_GUESSES = {True: (0.3, 1.0), False: (USUAL_SCALE / 1.5, 0.4)}
"""The multiples of the linear path and the network, by whether the start leans on the latter."""
_NETWORK_SHARES = (1, 0.7, 0.4, 0.15, 0.001)


def train_model(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    general, lift, stages = has_general_start(train, options), lifts(train), Stages(train, dev)
    start, is_trained = starting_run(recipe, train, options, general)
    if train.is_soft:  # A teacher has settled how sure to be, and of what.
        network, kept = _network(_alone(start), is_trained, train, stages, folder)
        return calibrated(stages.attached_to(network, kept), dev)

    fitter = PathFitter(start, general, options.only_rehearsed)
    whole = align(concatenate([train, dev]), train.labels)
    train, whole, weighed_dev = (lifted(each, lift) for each in (train, whole, dev))
    path = fitter.fit(train)
    margins = fitter.margins(path, dev.texts)
    (scale,), shift = mix([margins], weighed_dev, [USUAL_SCALE])
    lean = leaning(lift)

    def merit(logits: np.ndarray) -> float:
        return start.task.merit(dev, probabilities(logits + lean, dev))[0]

    least = stages.record("linear path", merit(scale * margins + shift))
    network, kept = _network(_alone(start), is_trained, train, stages, folder)
    logits = _logits(network, dev)
    guess = _GUESSES[is_trained and start.recipe.linear < 1]
    (scale, share), shift = mix([margins, logits], weighed_dev, guess)
    mixes = [(scale, share * each, shift) for each in _NETWORK_SHARES]
    if (
        merit(logits) >= max(least, merit(scale * margins + share * logits + shift))
        and not options.base
        and is_trained
    ):
        (share,), shift = mix([logits], weighed_dev, [1.0])
        mixes = [(0, share, shift)]
    # Never worse than the linear path, which the last of them is.
    scale, share, shift = next(
        (x for x in mixes if merit(x[0] * margins + x[1] * logits + x[2]) >= least), mixes[-1]
    )
    together = scale * margins + share * logits + shift
    if scale:
        stages.record(kept := "both paths", merit(together))

    learns_dev = (
        options.may_learn_dev
        and (bool(scale) or len(train) < FEW_ROWS)
        and kept != "starting model"
    )
    if learns_dev and len(train) < FEW_ROWS:
        network = with_dev_learnt(network, Trainer(network, whole, dev, folder), 1 / 8)
    run = with_temperature(network, 1 / share, shift + lean)
    if scale:
        run = compressed_at_once(
            with_path(run, fitter.fit(whole) if learns_dev else path, scale, 0)
        )
    run = summarized(stages.attached_to(run, kept), dev, probabilities(together + lean, dev))
    return replace(run, metrics=run.metrics | {"learnt_dev": learns_dev})


def _alone(run: Run) -> Run:
    """The network, without a linear path."""
    weights = {
        name: each for name, each in run.weights.items() if name not in (LINEAR, GRAMS, LINEAR_BIAS)
    }
    return replace(run, recipe=run.recipe.but(linear=0.0), weights=weights, thresholds=())


def _network(
    start: Run, is_trained: bool, train: Dataset, stages: Stages, folder: Path | None
) -> tuple[Run, str | None]:
    """The compressed network, and the stage that it is from if that is not the last."""
    if not is_trained:
        return fit_and_compress(start, train, stages, folder), None
    if train.multi_label or not start.weights["classifier/kernel"].any(axis=0).all():
        phase = Phase("Fitting the head", LEAST_STEPS, _HEAD_LEARNING_RATE, _is_head)
        start = Trainer(start, train, stages.dev, folder).fit(start, phase)[0]
    fallback = compressed_at_once(start)
    before = stages.measure("starting model", fallback)
    run = fit_and_compress(start, train, stages, folder, warm=True)
    if stages.latest >= before:
        return run, None
    say("Fine-tuning did worse on dev than the starting model, so that one is kept.")
    return fallback, "starting model"


def _logits(run: Run, dev: Dataset) -> np.ndarray:
    scores = run.probabilities(dev.texts).astype(np.float64)
    return np.log(scores + 1e-12) - (np.log(1 - scores + 1e-7) if dev.multi_label else 0)


def _is_head(weight: str) -> float:
    return float(weight.startswith("classifier/"))
