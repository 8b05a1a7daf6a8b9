"""Sets, on dev, how sure the bundled model is, and how readily it says neutral."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scripts.bundled.corpus import NEGATIVE, NEUTRAL, POSITIVE, Corpus
from tfsent.console import say
from tfsent.converters.export import export
from tfsent.data import Dataset, concatenate
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier
from tfsent.runtime.windows import cut
from tfsent.training.calibration import best_temperature, with_temperature

_POLES = [NEGATIVE, POSITIVE]
_ROWS_PER_SET = 900
_LONG_TEXTS, _LONG_TEXT = 150, 4000
_VERDICTS_TRIED = np.arange(0.5, 0.99, 0.02).round(2)


def calibrated(run: Run, corpora: Sequence[Corpus]) -> Run:
    polar = concatenate(
        [_rows(dev, _POLES, _ROWS_PER_SET) for each in corpora for dev in each.dev.values()]
    )
    temperature = best_temperature(
        _file(run).probabilities(polar.texts)[:, _POLES], polar.targets[:, _POLES]
    )
    run = with_temperature(run, temperature)
    offset = max(_neutral_offset(_file(run), corpus) for corpus in corpora)
    run = with_temperature(run, 1, offset * (np.arange(3) == NEUTRAL))
    least = _least_verdict(_file(run), corpora)
    say(f"Temperature {temperature:.2f}, neutral offset {offset:.2f}, least verdict {least:.2f}")
    return replace(run, recipe=run.recipe.but(least_verdict=least))


def _neutral_offset(model: Classifier, corpus: Corpus) -> float:
    """The least that, added to the neutral logit, calls enough of the neutral rows neutral."""
    logits = np.log(model.probabilities(_rows(corpus.neutral_dev, [NEUTRAL]).texts) + 1e-30)
    shortfall = logits[:, _POLES].max(axis=1) - logits[:, NEUTRAL]
    return float(np.quantile(shortfall, corpus.language.neutral_recall))


def _least_verdict(model: Classifier, corpora: Sequence[Corpus]) -> float:
    """Best at leaving a long neutral text neutral, and at hearing one complaint at its end."""
    rng, cases = random.Random(0), []
    for corpus in corpora:
        filler = [
            x.text
            for x in model.predict(_rows(corpus.neutral_dev, [NEUTRAL]).texts)
            if x.label == model.labels[NEUTRAL]
        ]
        complaints = _rows(concatenate(list(corpus.dev.values())), [NEGATIVE]).texts
        for _ in range(_LONG_TEXTS):
            text = " ".join(rng.choices(filler, k=_LONG_TEXT // 10))[:_LONG_TEXT]
            for wanted, whole in ((NEUTRAL, text), (NEGATIVE, f"{text}. {rng.choice(complaints)}")):
                cases.append((wanted, model.probabilities(cut(whole))))

    def right(least: float) -> int:
        decoder = replace(model.decoder, least_verdict=least)
        return sum(decoder.combine(windows).argmax() == wanted for wanted, windows in cases)

    return float(max(_VERDICTS_TRIED, key=right))


def _rows(data: Dataset, classes: list[int], most: int | None = None) -> Dataset:
    return data.take(np.flatnonzero(np.isin(data.classes, classes))[:most])


def _file(run: Run) -> Classifier:
    return Classifier(export(run, "int8"))
