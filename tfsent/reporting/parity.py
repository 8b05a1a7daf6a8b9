"""Whether a model file answers as the Keras model that it came from."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tfsent.runtime.decoding import Decoder, decoder_for

FLOAT32_TOLERANCE = 1e-4
LEAST_AGREEMENT = 0.99
MOST_ACCURACY_LOST = 0.003
MOST_MEAN_DIFFERENCE = 0.03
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

    @property
    def passed(self) -> bool:
        return not self.failures

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "passed": self.passed}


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
