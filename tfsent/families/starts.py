"""The untrained sentence model: from nothing, or from the bundled model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tfsent.console import say
from tfsent.runs.recipe import Recipe
from tfsent.layers.weights import Weights
from tfsent.text.learning import learn_lexicon
from tfsent.text.lexicon import UNKNOWN, Lexicon, split_units
from tfsent.text.tokenizer import Tokenizer
from tfsent.runs.run import Run
from tfsent.families.vectors import fill_from_vectors, starting_embeddings

EMBEDDINGS = "embedding/embeddings"
_NEW_UNITS, _NEW_WORDS = 300, 500


def start_from_scratch(
    recipe: Recipe,
    texts: Sequence[str],
    labels: tuple[str, ...],
    vectors: str | None = None,
    stop_words: Sequence[str] = (),
) -> Run:
    lexicon = learn_lexicon(texts, recipe.most_units, recipe.most_words, stop_words=stop_words)
    table = starting_embeddings(lexicon, recipe.embedding, recipe.seed)
    if vectors:
        covered = fill_from_vectors(table, lexicon, vectors)
        say(f"The vectors cover {covered:,} of the lexicon's {len(lexicon.ids):,} entries.")
    return Run(recipe, labels, Tokenizer(lexicon), {EMBEDDINGS: table})


def lexicon_of(run: Run) -> Lexicon:
    return run.encoder.lexicon  # type: ignore[attr-defined]


def with_labels(run: Run, labels: tuple[str, ...]) -> Run:
    """The run with a classifier for `labels`: as it was for those it knew, and zero for others."""
    known = np.array([[old == new for new in labels] for old in run.labels], np.float32)
    head = {name: run.weights[name] @ known for name in ("classifier/kernel", "classifier/bias")}
    return replace(run, labels=labels, weights=run.weights | head)


def with_new_words(run: Run, texts: Sequence[str], stop_words: Sequence[str] = ()) -> Run:
    """The run with the frequent characters and words of `texts` that it lacks."""
    lexicon = learn_lexicon(texts, _NEW_UNITS, _NEW_WORDS, lexicon_of(run), stop_words)
    weights = moved_embeddings(run.weights, lexicon_of(run), lexicon)
    return replace(run, encoder=Tokenizer(lexicon), weights=weights)


def moved_embeddings(weights: Weights, old: Lexicon, new: Lexicon) -> Weights:
    """Rows follow their entries. A new entry starts as the mean of what it was read as."""
    table = weights[EMBEDDINGS]

    def row(entry: str) -> np.ndarray:
        parts = [entry] if entry in old.ids else split_units(entry)
        return table[[old.ids.get(part, UNKNOWN) for part in parts]].mean(axis=0)

    return weights | {EMBEDDINGS: np.stack([*table[: UNKNOWN + 1], *map(row, new.ids)])}
