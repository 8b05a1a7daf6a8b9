"""Whether a model file answers as the Keras model that it came from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tfsent.data import Dataset
from tfsent.runtime.classifier import Classifier
from tfsent.runtime.decoding import Decoder, decoder_for
from tfsent.runtime.terms import Term
from tfsent.tasks.span_metrics import score_spans

FLOAT32_TOLERANCE = 1e-4
LEAST_AGREEMENT = 0.99
MOST_ACCURACY_LOST = 0.003
MOST_MEAN_DIFFERENCE = 0.03
TERM_ALLOWANCE = 0.02
"""More terms than labels may differ, since a term can also flip at its start or its end."""
MOST_F1_LOST = 0.01
_SMALL_SAMPLE = 1000
_TIE = 0.02


@dataclass(frozen=True)
class Parity:
    texts: int
    agreement: float
    """The share of texts that get the same label."""
    max_difference: float
    mean_difference: float
    """Of each text's largest difference in probability."""
    keras_accuracy: float | None
    tflite_accuracy: float | None
    failures: tuple[str, ...]
    terms: int | None = None
    """From a span model, how many Keras finds. `agreement` is then of terms, and accuracy is F1."""

    @property
    def passed(self) -> bool:
        return not self.failures

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "passed": self.passed}


def parity_of(
    run: Any,
    model: Classifier,
    texts: Sequence[str],
    aspects: Sequence[str] | None,
    labelled: Dataset | None,
    least_agreement: float = LEAST_AGREEMENT,
) -> Parity:
    """Of a run and a file of any task. `labelled` is the same texts, on the model's labels."""
    precision = model.info.precision
    if model.info.layout != "signatures":  # An app passes a file of one graph only what fits.
        texts = [text[: model.info.lengths[-1]] for text in texts]
    if model.info.layout == "mediapipe":  # Its tokenizer changes a few texts, so none is exact.
        precision = "int8"
    if model.info.finds_terms:
        found = run.find(texts), model.find(texts)
        return compare_terms(*found, precision, labelled, least_agreement)
    keras, tflite = (each.probabilities(texts, aspects) for each in (run, model))
    truth = None if labelled is None else labelled.members
    return compare(keras, tflite, precision, truth, run.decoder, least_agreement)


def compare(
    keras: np.ndarray,
    tflite: np.ndarray,
    precision: str,
    truth: np.ndarray | None = None,
    decoder: Decoder | None = None,
    least_agreement: float = LEAST_AGREEMENT,
) -> Parity:
    """Compare two arrays of probabilities. `truth` marks the right labels, if they are known."""
    count = len(keras)
    decoder = decoder or decoder_for([""] * keras.shape[1])
    differences = np.nan_to_num(np.abs(keras - tflite).max(axis=1), nan=1.0)
    expected, answered = decoder.chosen(keras), decoder.chosen(tflite)
    same = (expected == answered).all(axis=1)
    # One flipped tie is a whole point of a hundred texts, so a small sample is forgiven its
    # ties and one text more. The mean difference still catches damage there.
    small = count < _SMALL_SAMPLE
    # With a threshold for each label, ties are as many times as common, so they never count.
    flipped = ~same & (differences > (_TIE if small or decoder.several else -1))

    failures = _too_different(differences, precision)
    if flipped.sum() - small > (1 - least_agreement) * count + 1e-9:
        failures.append(f"{same.mean():.1%} of labels agree, under {least_agreement:.0%}")
    accuracies: list[float | None] = [None, None]
    if truth is not None:
        right = [(answers == truth).all(axis=1) for answers in (expected, answered)]
        accuracies = [float(each.mean()) for each in right]
        lost = int(right[0][flipped].sum()) - int(right[1][flipped].sum())
        most_lost = MOST_ACCURACY_LOST + LEAST_AGREEMENT - least_agreement
        if lost - small > most_lost * count + 1e-9:
            failures.append(
                f"accuracy falls from {right[0].mean():.1%} to {right[1].mean():.1%},"
                f" by over {100 * most_lost:.2g} points"
            )
    spread = float(differences.max()), float(differences.mean())
    return Parity(count, float(same.mean()), *spread, accuracies[0], accuracies[1], tuple(failures))


def compare_terms(
    keras: Sequence[Sequence[Term]],
    tflite: Sequence[Sequence[Term]],
    precision: str,
    labelled: Dataset | None = None,
    least_agreement: float = LEAST_AGREEMENT,
) -> Parity:
    """A term agrees if both give it the same place and label."""
    expected, answered = (
        {(row, x.start, x.end): x for row, terms in enumerate(found) for x in terms}
        for found in (keras, tflite)
    )
    pairs = [(expected[place], answered[place]) for place in expected.keys() & answered.keys()]
    gaps = [max(abs(a.scores[x] - b.scores[x]) for x in a.scores) for a, b in pairs]
    differences = np.nan_to_num(np.array(gaps or [0.0]), nan=1.0)
    count = (len(expected) + len(answered)) / 2
    flipped = count - sum(a.label == b.label for a, b in pairs)
    agreement = 1 - flipped / max(count, 1)
    # How near a tie a boundary was does not show, so a small sample is forgiven two terms.
    forgiven = 2 * (count < _SMALL_SAMPLE and precision != "float32")
    least = least_agreement - TERM_ALLOWANCE * (precision != "float32")

    failures = _too_different(differences, precision)
    if flipped - forgiven > (1 - least) * count + 1e-9:
        failures.append(f"{agreement:.1%} of terms agree, under {least:.0%}")
    scores: list[float | None] = [None, None]
    if labelled is not None:
        before, after = (score_spans(labelled, labelled.labels, x).exact for x in (keras, tflite))
        scores = [before.f1, after.f1]
        most_lost = MOST_F1_LOST + LEAST_AGREEMENT - least_agreement
        if before.f1 - after.f1 > most_lost + forgiven / max(before.support, 1):
            failures.append(
                f"F1 falls from {before.f1:.1%} to {after.f1:.1%},"
                f" by over {100 * most_lost:.2g} points"
            )
    spread = float(differences.max()), float(differences.mean())
    return Parity(
        len(keras), agreement, *spread, scores[0], scores[1], tuple(failures), len(expected)
    )


def _too_different(differences: np.ndarray, precision: str) -> list[str]:
    failures = []
    if precision == "float32" and differences.max() > FLOAT32_TOLERANCE:
        failures.append(
            f"probabilities differ by up to {differences.max():.2g}, over {FLOAT32_TOLERANCE:g}"
        )
    if differences.mean() > MOST_MEAN_DIFFERENCE:
        failures.append(
            f"probabilities differ by {differences.mean():.3f} on average,"
            f" over {MOST_MEAN_DIFFERENCE:g}"
        )
    return failures
