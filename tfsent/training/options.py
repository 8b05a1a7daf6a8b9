"""What a user can choose about training. None leaves the choice to the preset."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tfsent.errors import TfsentError
from tfsent.files import PathLike
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run

FIT_OPTIONS = ("epochs", "batch_size", "learning_rate", "l2")
"""Those of every model that is fitted in steps."""
FAMILY_OPTIONS = (
    "from_scratch",
    "vectors",
    "stop_words",
    "widths",
    "albert",
    "teacher",
    *FIT_OPTIONS,
)
"""The options that only some models take."""


@dataclass(frozen=True)
class TrainOptions:
    arch: str | None = None
    preset: str = "small"
    base: Run | None = None
    encoder: str | None = None
    """A Hugging Face folder or name, where `--base` is no run."""
    from_scratch: bool = False
    vectors: str | None = None
    stop_words: PathLike | None = None
    prune: float | None = None
    qat: bool = True
    seed: int = 0
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    l2: float | None = None
    widths: tuple[int, ...] | None = None
    albert: str | None = None
    """A folder, or a name on the Hugging Face hub."""
    teacher: Run | str | None = None
    """A run to learn from, or an encoder's folder or name."""
    may_learn_dev: bool = False
    """Whether dev was cut from the training data, so that it may be learnt in the end."""
    only_rehearsed: tuple[str, ...] = ()
    """The labels of `base` that the new rows lack."""

    def applied_to(self, recipe: Recipe) -> Recipe:
        return recipe.but(
            sparsity=self.prune,
            qat=self.qat,
            seed=self.seed,
            epochs=self.epochs,
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            l2=self.l2,
            widths=self.widths,
        )

    def refuse(self, names: Iterable[str], model: str) -> None:
        """An option that would have no effect is an error."""
        for name in self.given(names):
            raise TfsentError(
                f"--{name.replace('_', '-')} does not apply to {model}. Leave it out."
            )

    def given(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if getattr(self, name) != getattr(TrainOptions(), name)]

    def read_stop_words(self) -> list[str]:
        if self.stop_words is None:
            return []
        try:
            return Path(self.stop_words).read_text(encoding="utf-8-sig").split()
        except (OSError, UnicodeError) as error:
            raise TfsentError(
                f"Cannot read the stop words in {self.stop_words} ({error}). Give a UTF-8 file."
            ) from error
