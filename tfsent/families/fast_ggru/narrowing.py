"""Narrower embeddings. The other layers are a thirtieth of the file, and stay."""

from dataclasses import replace

from tfsent.compression.shrinking import embedding_axes
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.run import Run

_READER = "phrases/kernel"


def narrowed(run: Run, share: float) -> Run:
    size = max(4, round(run.recipe.embedding * share))
    down, up = embedding_axes(run, [_READER], size)
    narrow = {EMBEDDINGS: run.weights[EMBEDDINGS] @ down, _READER: up @ run.weights[_READER]}
    return replace(run, recipe=run.recipe.but(embedding=size), weights=run.weights | narrow)
