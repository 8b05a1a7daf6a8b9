"""Makes a sentence model smaller in the file, with no training and no data but its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tfsent.errors import TfsentError
from tfsent.layers.backend import keras
from tfsent.layers.inputs import Inputs
from tfsent.layers.scoring import outputs_of
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.recipe import require
from tfsent.runs.run import Run
from tfsent.runtime.contract import WINDOW
from tfsent.text.languages import LANGUAGES, in_languages
from tfsent.text.lexicon import FIRST_ID, UNKNOWN, Lexicon, split_units

_RIDGE = 1e-3


def with_language(run: Run, language: str) -> Run:
    require(language in LANGUAGES, "--language", language, " or ".join(LANGUAGES))
    if run.task.per_aspect or run.recipe.encoder:
        model = "an aspect model" if run.task.per_aspect else "an encoder"
        raise TfsentError(f"--language does not apply to {model}. Leave it out.")
    kept = run.lexicon.keeping(in_languages(run.lexicon.ids, {language}))
    if not any(map(LANGUAGES[language].search, kept.units)):
        raise TfsentError(f"This model knows no word of --language {language}. Leave it out.")
    dev = run.dev
    if dev and (
        rows := [row for row, text in enumerate(dev.texts) if in_languages([text], {language})]
    ):
        dev = dev.take(rows)
    return replace(run.with_lexicon(kept), recipe=run.recipe.but(language=language), dev=dev)


def by_usefulness(run: Run) -> list[str]:
    """The lexicon's entries, by how often each is met times how much its loss moves the answer.

    Every word comes after its units, so that any first part of the list is a whole lexicon.
    """
    lexicon = run.lexicon
    # A common unit beside each keeps the model from abstaining on an unknown one.
    common = " " + lexicon.entries[min(lexicon.first_content, len(lexicon) - 1)]

    def logits(model: Run, entries: Sequence[str]) -> np.ndarray:
        logs = np.log(model.probabilities([entry + common for entry in entries]) + 1e-9)
        return logs - logs.mean(axis=1, keepdims=True)

    unknown = [lexicon.entries[UNKNOWN]] * len(lexicon.units)
    without = logits(run.with_lexicon(lexicon.keeping(lexicon.units)), [*unknown, *lexicon.words])
    change = ((logits(run, list(lexicon.ids)) - without) ** 2).sum(axis=1)
    worth = _frequencies(lexicon)
    worth[FIRST_ID:] *= change + 0.1 * change.mean() + 1e-9
    for word in lexicon.words:
        parts = [lexicon.ids[unit] for unit in split_units(word)]
        worth[parts] = np.maximum(worth[parts], worth[lexicon.ids[word]])
    # Rounded, so that another processor's arithmetic gives the same order.
    ranks = np.rint(16 * np.log(worth + 1e-12))
    return sorted(lexicon.ids, key=lambda entry: -ranks[lexicon.ids[entry]])


def embedding_axes(run: Run, readers: Sequence[str], size: int) -> tuple[np.ndarray, np.ndarray]:
    """Maps to `size` columns and back, that best keep what the kernels `readers` make of a row."""
    table = run.weights[EMBEDDINGS].astype(np.float64)
    kernels = (
        np.moveaxis(run.weights[name], -2, 0).reshape(table.shape[1], -1) for name in readers
    )
    reading = np.concatenate(list(kernels), axis=1).astype(np.float64)
    weighted = table * _frequencies(run.lexicon)[:, None] ** 0.25
    made = reading.T @ (weighted.T @ weighted) @ reading
    axes = np.linalg.eigh(made)[1][:, ::-1][:, :size]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    down = np.pad(reading @ axes, ((0, 0), (0, size - axes.shape[1])))
    # One int8 scale serves the whole table, so each column gets about the same range.
    down /= np.sqrt(np.abs(table @ down).max(axis=0) + 1e-9)
    up = np.linalg.lstsq(weighted @ down, weighted, rcond=1e-6)[0]
    return down.astype(np.float32), up.astype(np.float32)


def refitted(small: Run, whole: Run) -> Run:
    """`small` with the classifier that comes nearest to `whole`'s logits, by least squares."""
    texts = [text[:WINDOW] for text in (whole.dev.texts if whole.dev else ())]
    inputs = Inputs(whole.encoder.encode([*texts, *list(whole.lexicon.ids)[::4]]))

    def at_classifier(run: Run, side: str) -> np.ndarray:
        model = run.build()
        probe = keras.Model(model.input, getattr(model.get_layer("classifier"), side))
        return outputs_of(probe)(inputs).astype(np.float64)

    features = np.pad(at_classifier(small, "input"), ((0, 0), (0, 1)), constant_values=1)
    gram = features.T @ features
    gram += _RIDGE * np.diag(gram).mean() * np.eye(len(gram))
    solved = np.linalg.solve(gram, features.T @ at_classifier(whole, "output")).astype(np.float32)
    head = {"classifier/kernel": solved[:-1], "classifier/bias": solved[-1]}
    return replace(small, weights=small.weights | head)


def _frequencies(lexicon: Lexicon) -> np.ndarray:
    frequencies = np.array([0, 1, *lexicon.units.values(), *lexicon.words.values()], np.float64)
    for word, count in lexicon.words.items():
        frequencies[[lexicon.ids[unit] for unit in split_units(word)]] += count
    return frequencies
