"""A pretrained encoder under a head: a plain one for any task, or ATAE-ALBERT-BiGRU's."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.data import Dataset
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Precision
from tfsent.layers.inputs import Inputs
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe, require
from tfsent.runs.run import Run
from tfsent.runtime.windows import halve
from tfsent.tasks import Task
from tfsent.text.subwords import SubwordTokenizer
from tfsent.training.options import FIT_OPTIONS, TrainOptions

ALBERT_BIGRU, ENCODER = "albert-bigru", "encoder"
_SHARED = {"hidden": 128, "batch_size": 16, "weight_decay": 0.01}
_STUDENT = {
    "passes": 6,
    "edits": 2,
    "epochs": 1,
    "learning_rate": 1e-4,
    "sparsity": 0.1,
    "pruning_epochs": 0.08,
    "qat_epochs": 0.06,
}
_ENCODER = _SHARED | {"epochs": 3, "sparsity": 0, "pruning_epochs": 0.5, "qat_epochs": 0.05}


class Transformer(Family):
    name = "transformer"
    architectures = (ALBERT_BIGRU, ENCODER)
    presets = {
        "small": _SHARED | _STUDENT,
        # Its passes come from ALBERT's own configuration.
        "paper": _SHARED | {"epochs": 2, "learning_rate": 2e-5, "sparsity": 0, "qat_epochs": 0.15},
    }
    most_positions = 6000

    def gives(self, task: Task, arch: str | None = None) -> bool:
        return arch == ENCODER or task.per_aspect

    def recipe(self, arch: str | None = None, preset: str = "small") -> Recipe:
        if arch != ENCODER:
            return super().recipe(arch, preset)
        require(preset == "small", "--preset", preset, "left out with an encoder as --base")
        return Recipe(self.name, ENCODER, **_ENCODER)  # type: ignore[arg-type]

    def own_options(self, recipe: Recipe) -> set[str]:
        if recipe.arch == ENCODER:
            return {"base", *FIT_OPTIONS}
        return {"albert", *FIT_OPTIONS, *["teacher"] * (recipe.preset == "small")}

    def train(
        self,
        recipe: Recipe,
        train: Dataset,
        dev: Dataset,
        options: TrainOptions,
        folder: Path | None,
    ) -> Run:
        from . import albert_bigru, tuning

        method = tuning if recipe.arch == ENCODER else albert_bigru
        return method.train_model(recipe, train, dev, options, folder)

    def load_encoder(self, content: bytes) -> Encoder:
        return SubwordTokenizer.from_bytes(content)

    def build(self, run: Run) -> Any:
        from .network import build

        return build(run)

    def write(
        self, model: ModelBuilder, run: Run, precision: Precision, lean: bool
    ) -> dict[str, Any]:
        from tfsent.converters.transformer import TransformerGraph

        return TransformerGraph(run, precision).add_signatures(model, lean)

    def write_flat(self, codepoints: Tensor, run: Run, precision: Precision) -> dict[str, Tensor]:
        from tfsent.converters.transformer import TransformerGraph

        return TransformerGraph(run, precision).flat_outputs(codepoints)

    def characters(self, run: Run) -> Iterable[str]:
        return tokenizer_of(run).word_pieces.characters()

    def window(self, run: Run) -> int:
        return tokenizer_of(run).lengths(run.task)[-1]

    def score(self, run: Run, texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        """Text with more tokens than the encoder has positions is read in parts."""
        if aspects is None:
            parts = [tokenizer_of(run).windows(text) for text in texts]
            inputs = tokenizer_of(run).inputs([ids for each in parts for ids in each])
            scores = np.split(run.scorer(Inputs(inputs)), np.cumsum([*map(len, parts)]))[:-1]
            combined = [each[0] if len(each) == 1 else run.decoder.combine(each) for each in scores]
            return np.array(combined, np.float32).reshape(len(texts), len(run.labels))
        answers = super().score(run, texts, aspects)
        for row, (text, aspect) in enumerate(zip(texts, aspects, strict=True)):
            if not tokenizer_of(run).fits(text, aspect):
                halves = halve(text, aspect)
                answers[row] = run.decoder.combine(self.score(run, halves, [aspect] * len(halves)))
        return answers


def tokenizer_of(run: Run) -> SubwordTokenizer:
    assert isinstance(run.encoder, SubwordTokenizer)
    return run.encoder


FAMILY = Transformer()
