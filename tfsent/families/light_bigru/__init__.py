"""The ATAE-BiGRU head on a sentence model's embeddings, for Chinese aspects."""

from pathlib import Path
from typing import Any

from tfsent.data import Dataset
from tfsent.graph.builder import ModelBuilder
from tfsent.graph.weights import Precision
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.aspect_tokenizers import MentionTokenizer
from tfsent.text.folding import is_chinese
from tfsent.training.options import FIT_OPTIONS, TrainOptions

_SMALL = {
    "hidden": 64,
    "edits": 50,
    "epochs": 1,
    "batch_size": 64,
    "learning_rate": 8e-3,
    "dropout": 0.05,
    "sparsity": 0.2,
    "pruning_epochs": 0.15,
    "qat_epochs": 0.05,
}


class LightBigru(Family):
    name = "light-bigru"
    architectures = (name,)
    presets = {"small": _SMALL, "paper": _SMALL | {"hidden": 128}}
    per_aspect = True

    def suits(self, data: Dataset, options: TrainOptions) -> bool:
        return is_chinese("".join(data.texts[:1000]))

    def own_options(self, recipe: Recipe) -> set[str]:
        return {"from_scratch", "vectors", *FIT_OPTIONS}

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
        return MentionTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.light_bigru import add_signatures

        return add_signatures(model, run, precision, lean)


FAMILY = LightBigru()
