"""ATAE-ALBERT-BiGRU, for English aspects."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.data import Dataset
from tfsent.graph.builder import ModelBuilder
from tfsent.graph.weights import Precision
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.runtime.windows import halve
from tfsent.text.aspect_tokenizers import PieceTokenizer
from tfsent.training.options import FIT_OPTIONS, TrainOptions

_SHARED = {"hidden": 128, "batch_size": 16, "weight_decay": 0.01}
_STUDENT = {
    "passes": 4,
    "edits": 4,
    "epochs": 1,
    "batch_size": 32,
    "learning_rate": 2e-4,
    "sparsity": 0.1,
    "pruning_epochs": 0.08,
    "qat_epochs": 0.06,
}


class AlbertBigru(Family):
    name = "albert-bigru"
    architectures = (name,)
    presets = {
        "small": _SHARED | _STUDENT,
        # Its passes come from ALBERT's own configuration.
        "paper": _SHARED | {"epochs": 4, "learning_rate": 2e-5, "sparsity": 0, "qat_epochs": 0.15},
    }
    per_aspect = True

    def own_options(self, recipe: Recipe) -> set[str]:
        return {"albert", *FIT_OPTIONS, *["teacher"] * (recipe.preset == "small")}

    def train(
        self,
        recipe: Recipe,
        train: Dataset,
        dev: Dataset,
        options: TrainOptions,
        folder: Path | None,
    ) -> Run:
        from .training import train_model

        return train_model(recipe, train, dev, options, folder)

    def load_encoder(self, content: bytes) -> Encoder:
        return PieceTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.albert_bigru import add_signatures

        return add_signatures(model, run, precision, lean)

    def score(self, run: Run, texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        assert isinstance(run.encoder, PieceTokenizer) and aspects is not None
        scores = super().score(run, texts, aspects)
        for row, (text, aspect) in enumerate(zip(texts, aspects, strict=True)):
            if not run.encoder.fits(text, aspect):
                halves = halve(text, aspect)
                scores[row] = run.decoder.combine(self.score(run, halves, [aspect] * len(halves)))
        return scores


FAMILY = AlbertBigru()
