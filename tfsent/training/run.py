"""A trained model in Keras form, with all that converting and checking it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.data import Dataset
from tfsent.models.recipe import Recipe
from tfsent.models.weights import Weights, is_matrix, write_weights
from tfsent.runtime.classifier import checked_rows
from tfsent.runtime.windows import combine, halve, score_in_windows
from tfsent.text.pair_tokenizers import PieceTokenizer
from tfsent.training.architectures import Encoder, build_model
from tfsent.training.batches import Inputs


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    recipe: Recipe
    labels: tuple[str, ...]
    encoder: Encoder
    weights: Weights = field(default_factory=dict)
    """Any that are missing start at random."""
    label_map: dict[str, str] = field(default_factory=dict)
    categories: tuple[str, ...] = ()
    dev: Dataset | None = None
    """A sample of the dev data, for the parity check."""
    metrics: dict[str, Any] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    """The training files, relative to `path` once saved. They never reach a model file."""
    path: Path | None = None

    def build(self) -> Any:
        """A new Keras model with these weights."""
        from tfsent.models.backend import keras

        keras.utils.set_random_seed(self.recipe.seed)
        # TensorFlow orders its sums by op name, so the same model needs the same names.
        keras.backend.reset_uids()
        model = build_model(self.recipe, self.encoder, self.labels)
        write_weights(model, self.weights)
        return model

    def probabilities(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> np.ndarray:
        """What Keras answers, read in the same windows as a model file reads them."""
        texts, aspects = checked_rows(self.recipe.task == "aspect", texts, aspects)
        return score_in_windows(self._score_windows, self.labels, texts, aspects)

    def _score_windows(self, texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        scores = self._score(Inputs(self.encoder.encode(texts, aspects)))
        if aspects and isinstance(self.encoder, PieceTokenizer):
            for row, (text, aspect) in enumerate(zip(texts, aspects, strict=True)):
                if not self.encoder.fits(text, aspect):
                    halves = halve(text, aspect)
                    parts = self._score_windows(halves, [aspect] * len(halves))
                    scores[row] = combine(parts, self.labels)
        return scores

    @cached_property
    def _score(self) -> Callable[[Inputs], np.ndarray]:
        from tfsent.training.scoring import scorer

        return scorer(self.build())

    @property
    def source_paths(self) -> list[Path]:
        return [((self.path or Path()) / source).resolve() for source in self.sources]

    @property
    def parameters(self) -> int:
        return sum(values.size for values in self.weights.values())

    @property
    def sparsity(self) -> float:
        """The share of zeros in the matrices."""
        matrices = [values for name, values in self.weights.items() if is_matrix(name)]
        return 1 - sum(map(np.count_nonzero, matrices)) / sum(each.size for each in matrices)

    def __repr__(self) -> str:
        return f"Run({self.recipe.arch!r}, labels={self.labels}, metrics={self.metrics})"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{escape(stage)}</td><td>{accuracy:.1%}</td></tr>"
            for stage, accuracy in self.metrics.get("stages", {}).items()
        )
        head = f"<tr><th>{escape(self.recipe.arch)}</th><th>dev accuracy</th></tr>"
        return f"<table>{head}{rows}</table>"
