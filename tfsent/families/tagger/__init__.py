"""Finds terms: gated convolutions over the sentence model's units, and a tag for each."""

from pathlib import Path
from typing import Any

from tfsent.data import Dataset
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Precision
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.tasks import Task
from tfsent.text.places import PlaceTokenizer
from tfsent.training.options import FIT_OPTIONS, TrainOptions


class Tagger(Family):
    name = "tagger"
    architectures = ("tagger",)
    presets = {
        "small": {
            "task": "spans",
            "embedding": 64,
            "hidden": 64,
            "passes": 7,
            "most_units": 12_000,
            "most_words": 8000,
            "dropout": 0.2,
            "epochs": 12,
            "batch_size": 32,
            "learning_rate": 4e-3,
        }
    }
    most_positions = 32_000

    def gives(self, task: Task, arch: str | None = None) -> bool:
        return task.finds_terms

    def own_options(self, recipe: Recipe) -> set[str]:
        return {"base", "from_scratch", *FIT_OPTIONS}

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
        return PlaceTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.tagger import TaggerGraph

        return TaggerGraph(run, precision).add_signatures(model, lean)

    def write_flat(self, codepoints: Tensor, run: Run, precision: Precision) -> dict[str, Tensor]:
        from tfsent.converters.tagger import TaggerGraph

        return TaggerGraph(run, precision).outputs(codepoints)


FAMILY = Tagger()
