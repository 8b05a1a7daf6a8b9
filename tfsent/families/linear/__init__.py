"""The linear path by itself: the default where there are too few rows for a network."""

from pathlib import Path
from typing import Any

from tfsent.data import Dataset
from tfsent.families.affinity import FEW_ROWS, is_sentiment
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Precision
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.tokenizer import PairTokenizer
from tfsent.training.options import FAMILY_OPTIONS, TrainOptions


class Linear(Family):
    name = "linear"
    architectures = (name,)
    presets = {"small": {"most_units": 20_000, "most_words": 40_000, "sparsity": 0.1}}

    def suits(self, data: Dataset, options: TrainOptions) -> bool:
        if options.preset not in self.presets or options.given(FAMILY_OPTIONS) or data.is_soft:
            return False
        return len(data) < FEW_ROWS and not is_sentiment(data)

    def own_options(self, recipe: Recipe) -> set[str]:
        return {"base", "from_scratch"}

    def train(
        self,
        recipe: Recipe,
        train: Dataset,
        dev: Dataset,
        options: TrainOptions,
        folder: Path | None,
    ) -> Run:
        from .training import train_model

        return train_model(recipe, train, dev, options)

    def load_encoder(self, content: bytes) -> Encoder:
        return PairTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.linear import LinearGraph

        return LinearGraph(run, precision).add_signatures(model, lean)

    def write_flat(self, codepoints: Tensor, run: Run, precision: Precision) -> dict[str, Tensor]:
        from tfsent.converters.linear import LinearGraph

        return LinearGraph(run, precision).outputs(codepoints)

    def narrowed(self, run: Run, share: float) -> Run:
        """It has no width, and shrinks by its rows alone."""
        return run


FAMILY = Linear()
