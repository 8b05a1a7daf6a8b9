"""A model with a lexicon, before training: from nothing, or from one that is trained."""

import sys
from dataclasses import replace

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.families.general import general_start
from tfsent.families.vectors import EMBEDDING_SCALE, fill_from_vectors, starting_embeddings
from tfsent.layers.tags import ROLES
from tfsent.layers.weights import EMBEDDINGS, GRAMS, LINEAR, LINEAR_BIAS, Weights
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.folding import is_letter
from tfsent.text.languages import in_languages, languages_of
from tfsent.text.learning import coverage, learn_pairs
from tfsent.text.lexicon import Lexicon
from tfsent.text.pairs import MOST_ENTRIES

NOTHING = Lexicon({}, {}, {})
_LEAST_NEW = 300
LARGEST_FILE = 2_000_000
_BESIDE_TABLES = 235_000
_GRAM_GRAPH_BYTES = 40_000
_FEWEST_BUCKETS, _MOST_BUCKETS = 4000, 130_000
_NOISE = 0.3
"""Of the usual scale: what a unit with no vector starts with."""
_KEY_BYTES = 6
_VARIANT_BYTES = 2
"""What a unit adds on average for the forms that fold to it."""


def pair_lexicon(data: Dataset, recipe: Recipe, start: Lexicon, columns: int) -> Lexicon:
    """What the texts need, then as much of `start` in their languages as the file can hold."""
    own = learn_pairs(data.texts, recipe.most_units, recipe.most_words, public=start.ids, least=1)
    if data.cut_from:  # Three cuts of one text do not make its names common.
        common = learn_pairs(data.cut_from, sys.maxsize, sys.maxsize, public=start.ids, least=1)
        own = own.keeping(common.ids)
    spare = in_languages(start.ids, languages_of(data.texts))
    units, words = start.units | own.units, start.words | own.words
    counts = own.units | own.words
    # By count, with a start's entries after any that the texts hold.
    rank = {
        entry: (1, -count) for entry, count in (start.units | start.words).items() if entry in spare
    }
    rank |= {entry: (0, -count) for entry, count in counts.items()}
    room = (LARGEST_FILE - _BESIDE_TABLES) // (columns + _KEY_BYTES + _VARIANT_BYTES)
    kept = set(sorted(rank, key=rank.__getitem__)[: min(room, MOST_ENTRIES)])
    return Lexicon.of(units, words).keeping(kept)


def with_grams(lexicon: Lexicon, data: Dataset, columns: int) -> Lexicon:
    """With as many buckets as the data can fill and the file can hold."""
    spare = (
        LARGEST_FILE
        - _BESIDE_TABLES
        - _GRAM_GRAPH_BYTES
        - len(lexicon) * (columns + _KEY_BYTES + _VARIANT_BYTES)
    )
    characters = sum(map(len, data.texts))
    buckets = min(spare // len(data.labels), characters // 2 + _FEWEST_BUCKETS, _MOST_BUCKETS)
    if buckets < _FEWEST_BUCKETS or data.is_soft:
        return lexicon
    has_spaces = coverage(data.texts, lambda unit: is_letter(unit[0])) > 0.5
    return replace(lexicon, gram_length=5 if has_spaces else 3, gram_buckets=buckets | 1)


def extended(base: Run, train: Dataset, columns: int) -> Run:
    """With the labels of `train`, and as many new entries as its file has room for."""
    old = base.lexicon
    room = (LARGEST_FILE - _BESIDE_TABLES) // (columns + _KEY_BYTES + _VARIANT_BYTES) - len(old)
    room = max(_LEAST_NEW, min(room, MOST_ENTRIES - len(old)) // 2)
    lexicon = learn_pairs(train.texts, room, room, old, general_start().rows)
    lexicon = replace(lexicon, gram_length=old.gram_length, gram_buckets=old.gram_buckets)
    return with_labels(base.with_lexicon(lexicon), train.labels)


def fresh_embeddings(lexicon: Lexicon, recipe: Recipe, vectors: str | None) -> Weights:
    table = starting_embeddings(lexicon, recipe.embedding, recipe.seed)
    if vectors:
        covered = fill_from_vectors(table, lexicon, vectors)
        say(f"The vectors cover {covered:,} of the lexicon's {len(lexicon.ids):,} entries.")
    return {EMBEDDINGS: table}


def general_embeddings(lexicon: Lexicon, recipe: Recipe, general: bool) -> Weights:
    """Faint noise for a unit and zeros for a pair, or with `general` its general vector."""
    table = starting_embeddings(lexicon, recipe.embedding, recipe.seed) * _NOISE
    table[lexicon.first_word :] = 0
    if general:
        vectors = general_start().table(lexicon)[:, : recipe.embedding]
        known = vectors.any(axis=1)
        table[known] = vectors[known] * (EMBEDDING_SCALE / vectors[known].std())
    return {EMBEDDINGS: table}


def with_labels(run: Run, labels: tuple[str, ...]) -> Run:
    """The run with a classifier for `labels`: as it was for those it knew, and zero for others."""
    known = np.array([[old == new for new in labels] for old in run.labels], np.float32)
    if run.task.finds_terms:
        known = np.pad(known, (ROLES, 0))
        known[:ROLES, :ROLES] = np.eye(ROLES)
    names = run.weights.keys() & {
        "classifier/kernel",
        "classifier/bias",
        LINEAR,
        LINEAR_BIAS,
        GRAMS,
    }
    return replace(
        run, labels=labels, weights=run.weights | {n: run.weights[n] @ known for n in names}
    )
