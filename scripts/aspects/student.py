"""Trains the network: first on what is known of each entry, and then with entries of its own."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.aspects.lessons import lessons
from scripts.aspects.pools import POOLS, TEACHERS, load
from scripts.aspects.vocabulary import aspect_lexicon, knowledge
from tfsent.compression.compress import compress
from tfsent.data import Dataset
from tfsent.families.tagger import FAMILY
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.run import Run
from tfsent.runtime.contract import SENTIMENTS
from tfsent.text.places import PlaceTokenizer
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_RECIPE = {
    "batch_size": 96,
    "dropout": 0.15,
    "sparsity": 0.2,
    "pruning_epochs": 0.1,
    "qat_epochs": 0.01,
}
_FIRST_SEEDS, _LATER_SEEDS = range(1, 3), range(3, 7)
_DEV_ROWS = 300
_TABLE_SHARE = 0.4
"""Of the size of the states that it makes."""


def trained(work: Path, first: range = _FIRST_SEEDS, later: range = _LATER_SEEDS) -> Run:
    dev, reader = _dev(work), PlaceTokenizer(aspect_lexicon(work))
    stages, table, recipe = (
        Stages(dev, dev),
        knowledge(reader.lexicon),
        FAMILY.recipe().but(**_RECIPE),
    )

    def fitted(run: Run, seeds: range, title: str, entries: float) -> tuple[Run, Trainer]:
        trainer = Trainer(run, dev, dev, work)
        trainer.examples = lessons(work, reader, seeds)
        phase = Phase(
            title, trainer.epoch, recipe.learning_rate, lambda x: entries if x == EMBEDDINGS else 1
        )
        run, f1 = trainer.fit(run, phase)
        stages.record(title.lower(), f1)
        return run, trainer

    # With its entries fixed it must go by their traits, which serve for words it never meets.
    wide = Run(
        FAMILY, recipe.but(embedding=table.shape[1]), SENTIMENTS, reader, {EMBEDDINGS: table}
    )
    run = replace(_narrowed(fitted(wide, first, "Fixed entries", 0)[0]), recipe=recipe)
    run, trainer = fitted(run, later, "Own entries", 1)
    return stages.attached_to(compress(run, trainer, stages))


def _narrowed(run: Run) -> Run:
    """The same network, with its first product already made in the table."""
    table = run.weights[EMBEDDINGS] @ run.weights["entry/kernel"]
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(table.shape[1],) * 2))[0].astype("f")
    narrow = {EMBEDDINGS: table @ turn * _TABLE_SHARE, "entry/kernel": turn.T / _TABLE_SHARE}
    return replace(run, weights=run.weights | narrow)


def _dev(work: Path) -> Dataset:
    sets = {k: v for x in TEACHERS for k, v in load(work / f"{x}.json.xz")["dev"].items()}
    rows = [row for pool in POOLS for row in sets.get(pool.name, [])[:_DEV_ROWS]]
    return Dataset.of_spans([text for text, _ in rows], SENTIMENTS, [spans for _, spans in rows])
