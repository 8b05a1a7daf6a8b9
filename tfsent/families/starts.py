"""A model with a lexicon, before training: from nothing, or from one that is trained."""

from dataclasses import replace

import numpy as np

from tfsent.console import say
from tfsent.families.vectors import fill_from_vectors, starting_embeddings
from tfsent.layers.weights import EMBEDDINGS, LINEAR, Weights
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.lexicon import Lexicon

LEAST_COVERAGE = 0.5
"""The share of a text's words that a start must know to be of use."""


def fresh_embeddings(lexicon: Lexicon, recipe: Recipe, vectors: str | None) -> Weights:
    table = starting_embeddings(lexicon, recipe.embedding, recipe.seed)
    if vectors:
        covered = fill_from_vectors(table, lexicon, vectors)
        say(f"The vectors cover {covered:,} of the lexicon's {len(lexicon.ids):,} entries.")
    return {EMBEDDINGS: table}


def with_labels(run: Run, labels: tuple[str, ...]) -> Run:
    """The run with a classifier for `labels`: as it was for those it knew, and zero for others."""
    known = np.array([[old == new for new in labels] for old in run.labels], np.float32)
    names = run.weights.keys() & {"classifier/kernel", "classifier/bias", LINEAR}
    return replace(run, labels=labels, weights=run.weights | {n: run.weights[n] @ known for n in names})
