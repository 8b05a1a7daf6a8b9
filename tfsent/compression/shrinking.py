"""Makes a sentence model smaller in the file, by dropping lexicon rows and whole units."""

from dataclasses import replace

import numpy as np

from tfsent.text.lexicon import UNKNOWN, split_units
from tfsent.text.tokenizer import Tokenizer
from tfsent.layers.inputs import Inputs
from tfsent.runs.run import Run
from tfsent.layers.scoring import scorer
from tfsent.families.starts import EMBEDDINGS, lexicon_of, moved_embeddings


def by_usefulness(run: Run) -> list[str]:
    """The lexicon's entries, by how often each is met times how much its loss moves the answer.

    Every word comes after its units, so that any first part of the list is a whole lexicon.
    """
    lexicon = lexicon_of(run)
    parts = {entry: [lexicon.ids[unit] for unit in split_units(entry)] for entry in lexicon.ids}
    frequency = np.array([0, 0, *lexicon.units.values(), *lexicon.words.values()], np.float64)
    for word, count in lexicon.words.items():
        frequency[parts[word]] += count

    score = scorer(run.build())

    def logits(units: list[list[int]], words: list[list[int]]) -> np.ndarray:
        # A common unit beside each keeps the model from abstaining on an unknown one.
        columns = {"units": units, "words": words}
        rows = {
            k: [np.array([*ids, UNKNOWN + 1], np.int32) for ids in v] for k, v in columns.items()
        }
        logs = np.log(score(Inputs(rows)) + 1e-9)
        return logs - logs.mean(axis=1, keepdims=True)

    whole = logits(list(parts.values()), [[row] for row in lexicon.ids.values()])
    without = [ids if len(ids) > 1 else [UNKNOWN] for ids in parts.values()]
    change = ((whole - logits(without, without)) ** 2).sum(axis=1)
    worth = frequency.copy()
    worth[UNKNOWN + 1 :] *= change + 0.1 * change.mean() + 1e-9
    for word in lexicon.words:
        worth[parts[word]] = np.maximum(worth[parts[word]], worth[lexicon.ids[word]])
    return sorted(lexicon.ids, key=lambda entry: -worth[lexicon.ids[entry]])


def with_entries(run: Run, entries: list[str]) -> Run:
    old = lexicon_of(run)
    new = old.keeping(set(entries))
    return replace(run, encoder=Tokenizer(new), weights=moved_embeddings(run.weights, old, new))


def narrowed(run: Run, share: float) -> Run:
    """The run with that share of every layer's units: those with the largest outgoing weights."""
    recipe, weights = run.recipe, dict(run.weights)
    sizes = {
        name: max(4, round(getattr(recipe, name) * share))
        for name in ("embedding", "hidden", "filters", "dense")
    }

    def strongest(outgoing: np.ndarray, size: str) -> np.ndarray:
        return np.sort(np.argsort(-np.linalg.norm(outgoing, axis=1), kind="stable")[: sizes[size]])

    def keep(layer: str, inputs: np.ndarray, outputs: np.ndarray | slice) -> None:
        weights[f"{layer}/kernel"] = weights[f"{layer}/kernel"][..., inputs, :][..., outputs]
        if f"{layer}/bias" in weights:
            weights[f"{layer}/bias"] = weights[f"{layer}/bias"][..., outputs]

    columns = strongest(weights[EMBEDDINGS].T, "embedding")
    weights[EMBEDDINGS] = weights[EMBEDDINGS][:, columns]
    halves = [name for name in ("word_dense", "char_dense") if f"{name}/kernel" in weights]
    blocks = np.split(weights["classifier/kernel"], len(halves))
    kept = {name: strongest(block, "dense") for name, block in zip(halves, blocks, strict=True)}
    keep("classifier", _side_by_side(list(kept.values()), recipe.dense), slice(None))
    if "word_dense" in kept:
        states = strongest(weights["word_dense/kernel"][: recipe.hidden], "hidden")
        gates = _side_by_side([states] * 3, recipe.hidden)
        keep("gru", columns, gates)
        weights["gru/recurrent_kernel"] = weights["gru/recurrent_kernel"][states][:, gates]
        keep("gate", states, states)
        keep("word_dense", _side_by_side([states, columns], recipe.hidden), kept["word_dense"])
    if "char_dense" in kept:
        blocks = np.split(weights["char_dense/kernel"], len(recipe.widths))
        filters = [strongest(block, "filters") for block in blocks]
        for width, chosen in zip(recipe.widths, filters, strict=True):
            keep(f"conv_{width}", columns, chosen)
        keep("char_dense", _side_by_side(filters, recipe.filters), kept["char_dense"])
    return replace(run, recipe=recipe.but(**sizes), weights=weights)


def _side_by_side(blocks: list[np.ndarray], stride: int) -> np.ndarray:
    return np.concatenate([block + index * stride for index, block in enumerate(blocks)])
