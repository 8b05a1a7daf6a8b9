"""What a user can choose about training. None leaves the choice to the preset."""

from dataclasses import dataclass
from pathlib import Path

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.evaluation.labelled import is_chinese
from tfsent.files import PathLike
from tfsent.models.recipe import Recipe, preset_recipe


@dataclass(frozen=True)
class TrainOptions:
    arch: str | None = None
    preset: str = "small"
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
    albert: str = "albert/albert-base-v2"
    """A folder, or a name on the Hugging Face hub."""
    teacher: PathLike | None = None
    """An `albert-bigru` run for preset `small` to learn from, which spares training one."""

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

    def architecture_for(self, data: Dataset) -> str:
        """The one asked for if it suits the data, or else the default for such data."""
        if data.aspects is None:
            arch = self.arch or "mc-ggru"
        else:
            arch = self.arch or (
                "light-bigru" if is_chinese("".join(data.texts[:1000])) else "albert-bigru"
            )
        per_aspect = self.applied_to(preset_recipe(arch, self.preset)).task == "aspect"
        if per_aspect and data.aspects is None:
            raise TfsentError(f"{arch} needs aspects, and the data has none. See --aspect-column.")
        if not per_aspect and data.aspects is not None:
            raise TfsentError(
                f"{arch} takes no aspects. Leave --arch out, or add --ignore-aspects."
            )
        return arch

    def read_stop_words(self) -> list[str]:
        if self.stop_words is None:
            return []
        try:
            return Path(self.stop_words).read_text(encoding="utf-8-sig").split()
        except (OSError, UnicodeError) as error:
            raise TfsentError(
                f"Cannot read the stop words in {self.stop_words} ({error}). Give a UTF-8 file."
            ) from error
