"""The default: MC-GGRU with no search for words and no loop."""

from pathlib import Path
from typing import Any

from tfsent.data import Dataset
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Precision
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.tokenizer import PairTokenizer
from tfsent.training.options import FIT_OPTIONS, TrainOptions


class FastGgru(Family):
    name = "fast-ggru"
    architectures = ("mc-ggru",)
    presets = {
        "small": {
            "hidden": 32,
            "filters": 80,
            "widths": (3,),
            "most_units": 12_000,
            "most_words": 12_000,
        }
    }
    most_positions = 32_000

    def suits(self, data: Dataset, options: TrainOptions) -> bool:
        """Stop words are jieba's words, which only the paper's network reads."""
        return options.preset in self.presets and options.stop_words is None

    def own_options(self, recipe: Recipe) -> set[str]:
        return {"base", "from_scratch", "vectors", "widths", *FIT_OPTIONS}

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
        return PairTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.fast_ggru import FastGgruGraph

        return FastGgruGraph(run, precision).add_signatures(model, lean)

    def write_flat(self, codepoints: Tensor, run: Run, precision: Precision) -> dict[str, Tensor]:
        from tfsent.converters.fast_ggru import FastGgruGraph

        return FastGgruGraph(run, precision).outputs(codepoints)

    def narrowed(self, run: Run, share: float) -> Run:
        from .narrowing import narrowed

        return narrowed(run, share)


FAMILY = FastGgru()
