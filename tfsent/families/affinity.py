"""What kind of data this is, which decides what training starts from."""

from collections.abc import Container

import numpy as np

from tfsent.data import Dataset
from tfsent.reporting.labelled import bundled_polarity
from tfsent.runtime.contract import SENTIMENTS
from tfsent.text.learning import coverage

FEW_ROWS = 1800
"""A tenth of fewer rows is too little to choose by."""
_LEAST_COVERAGE = 0.7
_LEAST_READ, _LEAST_EXPLAINED = 0.7, 0.4
_JUDGED_ROWS = 2000


def is_covered(texts: list[str], entries: Container[str]) -> bool:
    """Whether a start knows enough of these texts' words to be of use."""
    return coverage(texts, entries.__contains__) >= _LEAST_COVERAGE


def is_sentiment(data: Dataset) -> bool:
    """Whether the bundled model reads the texts, and the labels are sentiments in effect."""
    sample = data.take(np.random.default_rng(0).permutation(len(data))[:_JUDGED_ROWS])
    polarity = bundled_polarity(sample.texts)
    is_read = ~np.isnan(polarity)
    if is_read.mean() < _LEAST_READ:
        return False
    if set(data.labels) <= set(SENTIMENTS):
        return True
    polarity, members = polarity[is_read], sample.members[is_read].astype(float)
    weights, _, classes, _ = np.linalg.lstsq(members, polarity)
    # The share of the polarity's variance that the labels explain, beyond what chance would.
    unexplained = ((polarity - members @ weights) ** 2).sum() / max(1, len(polarity) - classes)
    return bool(1 - unexplained / (polarity.var() + 1e-9) >= _LEAST_EXPLAINED)
