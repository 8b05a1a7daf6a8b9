"""What the network learns: text as the file's units, with labels or with the teacher's scores."""

import pickle
from pathlib import Path

import numpy as np

from scripts.aspects.contrasts import Row, contrasts, mixed
from scripts.aspects.edits import Editor
from scripts.aspects.pools import POOLS, TEACHERS, identity, load
from tfsent.layers.inputs import Inputs
from tfsent.layers.tags import BEGINS, CONTINUES, LATER_TOKENS, OUTSIDE, ROLES, tag_targets
from tfsent.runtime.contract import SENTIMENTS
from tfsent.text.lexicon import UNKNOWN
from tfsent.text.places import PlaceTokenizer
from tfsent.training.batches import TagExamples

type Lesson = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A text's units, words and targets."""

_CONTRASTS, _MIXED = 4500, 1200
_FORGOTTEN = 0.03
"""The share of units read as unknown, so that it learns to go by their neighbours."""
_UNTAGGED = 0.02
"""How much a label counts where there is no term, so that a named aspect can be judged there."""


def lessons(work: Path, reader: PlaceTokenizer, seeds: range) -> TagExamples:
    """Everything once for each seed, which edits the labelled rows anew."""
    every: list[Lesson] = []
    for language in TEACHERS:
        corpus = load(work / f"{language}.json.xz")
        rows, held_out = (
            contrasts(language, _CONTRASTS * len(seeds), seeds[0]),
            {*corpus["held_out"]},
        )
        for pool in (each for each in POOLS if each.language == language):
            own = corpus["train"].get(pool.name, [])
            for seed in seeds:
                rows += [*own, *map(Editor(own, language, seed).swapped, own * (pool.copies - 1))]
            every += _taught(work / f"tags_{pool.name}.pickle", reader) * len(seeds)
        every += _labelled([row for row in rows if identity(row[0]) not in held_out], reader)
    every += _labelled(mixed(_MIXED * len(seeds), seeds[0]), reader)
    units, words, targets = map(list, zip(*every, strict=True))
    inputs = Inputs({"units": units, "words": words})
    flat = inputs.flat("units")[0]
    forgotten = np.random.default_rng(seeds[0]).random(len(flat)) < _FORGOTTEN
    flat[forgotten], inputs.flat("words")[0][forgotten] = UNKNOWN, 0
    return TagExamples(inputs, np.concatenate(targets), np.ones(len(inputs), np.float32))


def _labelled(rows: list[Row], reader: PlaceTokenizer) -> list[Lesson]:
    encoded = reader.encode([text for text, _ in rows])
    places = zip(encoded["starts"], encoded["ends"], rows, strict=True)
    targets = (tag_targets(*where, spans, len(SENTIMENTS)) for *where, (_, spans) in places)
    return list(zip(encoded["units"], encoded["words"], targets, strict=True))


def _taught(path: Path, reader: PlaceTokenizer) -> list[Lesson]:
    texts, tagged = pickle.loads(path.read_bytes())
    encoded = reader.encode(texts)
    targets = map(_by_unit, encoded["starts"], tagged)
    return list(zip(encoded["units"], encoded["words"], targets, strict=True))


def _by_unit(starts: np.ndarray, tagged: tuple[np.ndarray, ...]) -> np.ndarray:
    """Each unit takes the scores of the teacher's token at its start."""
    scores, _, ends = tagged
    tokens = np.searchsorted(ends[:-1], starts, side="right")
    targets = scores[tokens]
    again = np.flatnonzero(tokens[1:] == tokens[:-1]) + 1
    targets[again, BEGINS], targets[again, CONTINUES] = 0, 1 - targets[again, OUTSIDE]
    targets[:, ROLES:] *= targets[:, :ROLES] @ np.float32([[_UNTAGGED], [1], [LATER_TOKENS]])
    return targets
