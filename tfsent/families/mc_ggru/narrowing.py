"""A share of every layer's units: those with the largest outgoing weights."""

from dataclasses import replace

import numpy as np

from tfsent.compression.shrinking import embedding_axes, refitted
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.run import Run


def narrowed(run: Run, share: float) -> Run:
    recipe, weights = run.recipe, dict(run.weights)
    sizes = {
        name: max(4, round(getattr(recipe, name) * share))
        for name in ("embedding", "hidden", "filters", "dense")
    }

    def strongest(outgoing: np.ndarray, size: str) -> np.ndarray:
        return np.sort(np.argsort(-np.linalg.norm(outgoing, axis=1), kind="stable")[: sizes[size]])

    def keep(layer: str, inputs: np.ndarray | slice, outputs: np.ndarray | slice) -> None:
        weights[f"{layer}/kernel"] = weights[f"{layer}/kernel"][..., inputs, :][..., outputs]
        if f"{layer}/bias" in weights:
            weights[f"{layer}/bias"] = weights[f"{layer}/bias"][..., outputs]

    readers = [name for name in weights if name.startswith(("gru/k", "conv_")) and "kernel" in name]
    down, up = embedding_axes(run, readers, sizes["embedding"])
    weights |= {EMBEDDINGS: weights[EMBEDDINGS] @ down} | {
        name: up @ weights[name] for name in readers
    }
    halves = [name for name in ("word_dense", "char_dense") if f"{name}/kernel" in weights]
    blocks = np.split(weights["classifier/kernel"], len(halves))
    kept = {name: strongest(block, "dense") for name, block in zip(halves, blocks, strict=True)}
    every = slice(None)
    keep("classifier", _side_by_side(list(kept.values()), recipe.dense), every)
    if "word_dense" in kept:
        of_states, of_words = np.split(weights["word_dense/kernel"], [recipe.hidden])
        states = strongest(of_states, "hidden")
        gates = _side_by_side([states] * 3, recipe.hidden)
        keep("gru", every, gates)
        weights["gru/recurrent_kernel"] = weights["gru/recurrent_kernel"][states][:, gates]
        keep("gate", states, states)
        weights["word_dense/kernel"] = np.concatenate([of_states[states], up @ of_words])
        keep("word_dense", every, kept["word_dense"])
    if "char_dense" in kept:
        blocks = np.split(weights["char_dense/kernel"], len(recipe.widths))
        filters = [strongest(block, "filters") for block in blocks]
        for width, chosen in zip(recipe.widths, filters, strict=True):
            keep(f"conv_{width}", every, chosen)
        keep("char_dense", _side_by_side(filters, recipe.filters), kept["char_dense"])
    return refitted(replace(run, recipe=recipe.but(**sizes), weights=weights), run)


def _side_by_side(blocks: list[np.ndarray], stride: int) -> np.ndarray:
    return np.concatenate([block + index * stride for index, block in enumerate(blocks)])
