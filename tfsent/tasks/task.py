"""What every task provides. Unless it says otherwise, a text has one label."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from tfsent.data import Dataset
from tfsent.runtime.decoding import Decoder
from tfsent.tasks.metrics import score


class Task:
    name: ClassVar[str]
    """As a recipe and a model file store it."""
    head: ClassVar[str] = "softmax"
    """A key of `tfsent.layers.heads.HEADS`."""
    figure: ClassVar[str] = "accuracy"
    """The name of the first thing that `merit` gives."""
    per_aspect: ClassVar[bool] = False
    multi_label: ClassVar[bool] = False
    finds_terms: ClassVar[bool] = False

    def fits(self, data: Dataset) -> bool:
        shape = data.aspects is not None, data.multi_label, data.spans is not None
        return shape == (self.per_aspect, self.multi_label, self.finds_terms)

    def answers(self, model: Any, data: Dataset) -> Any:
        """What a run or a model file says of the data, as `merit` and `evaluate` take it."""
        return model.probabilities(data.texts, data.aspects)

    def merit(self, dev: Dataset, probabilities: Any, /) -> tuple[float, float]:
        """What training maximizes on dev, then the likelihood, to settle a tie."""
        likelihood = (dev.targets * np.log(probabilities + 1e-9)).sum(axis=1).mean()
        return float((probabilities.argmax(axis=1) == dev.classes).mean()), float(likelihood)

    def thresholds(
        self, labels: Sequence[str], dev: tuple[Dataset, np.ndarray] | None = None
    ) -> tuple[float, ...]:
        """The score that each label needs, tuned on dev rows and their scores if given."""
        return ()

    def evaluate(self, dataset: Dataset, decoder: Decoder, probabilities: Any, /) -> Any:
        return score(dataset, decoder.labels, probabilities)
