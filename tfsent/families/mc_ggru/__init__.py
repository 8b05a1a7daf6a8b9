"""MC-GGRU as published, on jieba's words, and its two halves."""

from pathlib import Path
from typing import Any

from tfsent.data import Dataset
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Precision
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.tokenizer import RouteTokenizer
from tfsent.training.options import FIT_OPTIONS, TrainOptions


class McGgru(Family):
    name = "mc-ggru"
    architectures = ("mc-ggru", "ggru", "char-cnn")
    presets = {
        "small": {},
        "paper": {
            "embedding": 300,
            "hidden": 256,
            "filters": 256,
            "dense": 256,
            "most_words": 20_000,
            "dropout": 0.5,
            "epochs": 8,
            "learning_rate": 2e-3,
        },
    }

    def own_options(self, recipe: Recipe) -> set[str]:
        halves = {"ggru": {"stop_words"}, "char-cnn": {"widths"}}
        return {"from_scratch", "vectors", *FIT_OPTIONS} | halves.get(
            recipe.arch, {"stop_words", "widths"}
        )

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
        return RouteTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.mc_ggru import McGgruGraph

        return McGgruGraph(run, precision).add_signatures(model, lean)

    def write_flat(self, codepoints: Tensor, run: Run, precision: Precision) -> dict[str, Tensor]:
        from tfsent.converters.mc_ggru import McGgruGraph

        return McGgruGraph(run, precision).outputs(codepoints)

    def narrowed(self, run: Run, share: float) -> Run:
        from .narrowing import narrowed

        return narrowed(run, share)


FAMILY = McGgru()
