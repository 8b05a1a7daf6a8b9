"""Readies an encoder for int8: levels its outliers, and finds the layers that still suffer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tfsent.layers.balanced import balanced, int8_error, layer_inputs
from tfsent.layers.encoder_config import DENSE_LAYERS, TABLES
from tfsent.layers.inputs import Inputs
from tfsent.runs.run import Run

_TEXTS, _BATCH, _CHARACTERS = 64, 4, 300


def levelled(run: Run, texts: Sequence[str], aspects: Sequence[str] | None) -> Run:
    """The same answers, from kernels that int8 can hold."""
    return replace(run, weights=balanced(run.weights, _inputs(run, texts, aspects)))


def needs_levelling(run: Run) -> bool:
    """Training levels an encoder, so this holds only for one that came with its head."""
    return bool(run.recipe.encoder) and not any(x.endswith("_in/scale") for x in run.weights)


def for_int8(run: Run) -> Iterator[Run]:
    """Levelled; then with twice as many of its worst matrices as float16 each time; at last all."""
    assert run.dev
    if needs_levelling(run):
        run = levelled(run, run.dev.texts, run.dev.aspects)
    yield run
    assert run.dev
    inputs = _inputs(run, run.dev.texts, run.dev.aspects)
    worst = sorted(inputs, key=lambda name: -int8_error(run.weights, name, inputs[name]))
    worst.insert(0, "classifier")  # It takes next to no room.
    for count in (2**power for power in range(1, (len(worst) - 1).bit_length())):
        yield replace(run, recipe=run.recipe.but(wide=worst[:count]))
    yield replace(run, recipe=run.recipe.but(wide=[*worst, *TABLES]))


def _inputs(run: Run, texts: Sequence[str], aspects: Sequence[str] | None) -> dict[str, np.ndarray]:
    rows = np.random.default_rng(run.recipe.seed).permutation(len(texts))[:_TEXTS]
    sample = [texts[row][:_CHARACTERS] for row in rows]
    encoded = run.encoder.encode(sample, aspects and [aspects[row] for row in rows])
    inputs = Inputs({name: encoded[name] for name in ("ids", "roles")})
    names = [
        name.removesuffix("/kernel")
        for name in run.weights
        if name.endswith("/kernel")
        and name.startswith((*DENSE_LAYERS, "widen", "narrow", "pooler"))
    ]
    return layer_inputs(run.build(), names, map(inputs.padded, inputs.batches(_BATCH)))
