"""What every family of models provides. The families themselves are in `tfsent.families`."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import numpy as np

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.layers.inputs import Inputs
from tfsent.runs.recipe import Recipe, require
from tfsent.runtime.contract import WINDOW
from tfsent.tasks import Task

if TYPE_CHECKING:
    from tfsent.graph.builder import ModelBuilder, Tensor
    from tfsent.graph.weights import Precision
    from tfsent.runs.run import Run
    from tfsent.training.options import TrainOptions


class Encoder(Protocol):
    """Turns text into a model's inputs, by running the ops that the model file holds."""

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        """By input name, an unpadded int32 vector for each text. Each text fits one window.

        For spans it adds the `PLACES` of `layers/tags.py`, which are no input of the model.
        """

    def to_bytes(self) -> bytes: ...


class Family(ABC):
    """Its methods import their work late, so that the light install can still open a run."""

    name: ClassVar[str]
    architectures: ClassVar[tuple[str, ...]]
    """The values of `--arch` that it answers to, its default first."""
    presets: ClassVar[dict[str, dict[str, Any]]]
    """By preset, what differs from the defaults of `Recipe`."""
    per_aspect: ClassVar[bool] = False
    """Whether it reads an aspect beside the text."""
    most_positions: ClassVar[int] = sys.maxsize
    """A padded batch with more is learnt in parts, so that long texts do not set the memory."""

    def recipe(self, arch: str | None = None, preset: str = "small") -> Recipe:
        require(preset in self.presets, "--preset", preset, " or ".join(self.presets))
        return Recipe(self.name, arch or self.architectures[0], preset, **self.presets[preset])

    def gives(self, task: Task, arch: str | None = None) -> bool:
        """Unless it says otherwise, every task with one answer for what it reads."""
        return task.per_aspect == self.per_aspect and not task.finds_terms

    def suits(self, data: Dataset, options: "TrainOptions") -> bool:
        """Whether to choose it over the families after it in the registry."""
        return True

    @abstractmethod
    def own_options(self, recipe: Recipe) -> set[str]:
        """Of the training options that only some models take, those that this one does.

        With `base` among them, its `train` goes on from `options.base`. Otherwise that run is
        simply fine-tuned.
        """

    @abstractmethod
    def train(
        self,
        recipe: Recipe,
        train: Dataset,
        dev: Dataset,
        options: "TrainOptions",
        folder: Path | None,
    ) -> "Run":
        """From a preset's recipe to a compressed run. `folder` is for checkpoints."""

    @abstractmethod
    def load_encoder(self, content: bytes) -> Encoder: ...

    @abstractmethod
    def build(self, run: "Run") -> Any:
        """A functional Keras model from zero-padded inputs to logits."""

    @abstractmethod
    def write(
        self, model: "ModelBuilder", run: "Run", precision: "Precision", lean: bool
    ) -> dict[str, Any]:
        """Add every signature but `info`. Give the fields of `ModelInfo` that describe them."""

    def write_flat(
        self, codepoints: "Tensor", run: "Run", precision: "Precision"
    ) -> dict[str, "Tensor"]:
        """The outputs of `text_N`, from int32[N] for any N up to its window, with no loop."""
        raise TfsentError(
            f"{run.recipe.arch} cannot be written as one graph. Convert it without --length and"
            " --mediapipe."
        )

    def characters(self, run: "Run") -> Iterable[str]:
        """Each one that its tokenizer tells from an unknown one, variants included."""
        return {*"".join(run.lexicon.units), *run.lexicon.folds}

    def window(self, run: "Run") -> int:
        """The code points that its longest signature takes."""
        return WINDOW

    def score(self, run: "Run", texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        """What Keras answers for texts that each fit one window."""
        return run.scorer(Inputs(run.encoder.encode(texts, aspects)))

    def narrowed(self, run: "Run", share: float) -> "Run | None":
        """With that share of its width and no training, if it can shrink."""
        return None
