"""Every choice that makes a model. It is saved with the run and inside the model file."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from tfsent.errors import TfsentError
from tfsent.models.albert_config import AlbertConfig
from tfsent.models.aspect_presets import ASPECT_PRESETS

SENTENCE_ARCHITECTURES = ("mc-ggru", "ggru", "char-cnn")
ASPECT_ARCHITECTURES = ("albert-bigru", "light-bigru")


@dataclass(frozen=True)
class Recipe:
    arch: str = "mc-ggru"
    preset: str = "small"
    embedding: int = 48
    hidden: int = 64
    filters: int = 64
    widths: tuple[int, ...] = (2, 3, 4)
    dense: int = 64
    most_units: int = 4500
    most_words: int = 12_000
    dropout: float = 0.1
    l2: float = 0.0
    epochs: int = 6
    batch_size: int = 100
    learning_rate: float = 6e-3
    weight_decay: float = 0.03
    temperature: float = 2.0
    """Softens a teacher's probabilities. Hard labels ignore it."""
    sparsity: float = 0.3
    pruning_epochs: float = 1.0
    qat: bool = True
    qat_epochs: float = 0.3
    seed: int = 0
    max_size: int = 0
    """In bytes, if the model was shrunk to fit."""
    albert: AlbertConfig | None = None
    passes: int = 0
    """How often ALBERT's shared layer is applied."""
    edits: float = 0
    """Edited or joined rows added for each row of aspect data."""

    def __post_init__(self) -> None:
        if isinstance(self.albert, dict):
            object.__setattr__(self, "albert", AlbertConfig(**self.albert))
        object.__setattr__(self, "widths", tuple(sorted(set(self.widths))))
        _require(0 <= self.sparsity < 1, "--prune", self.sparsity, "at least 0 and below 1")
        _require(self.epochs >= 1, "--epochs", self.epochs, "at least 1")
        _require(self.batch_size >= 1, "--batch-size", self.batch_size, "at least 1")
        _require(0 < self.learning_rate < 1, "--learning-rate", self.learning_rate, "in (0, 1)")
        _require(self.l2 >= 0, "--l2", self.l2, "at least 0")
        _require(0 <= self.seed < 2**31, "--seed", self.seed, "from 0 to 2147483647")
        fit = bool(self.widths) and set(self.widths) <= set(range(1, 9))
        _require(fit, "--widths", self.widths, "numbers from 1 to 8")

    @property
    def task(self) -> str:
        return "aspect" if self.arch in ASPECT_ARCHITECTURES else "sentence"

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Recipe":
        return cls(**{key.name: stored[key.name] for key in fields(cls) if key.name in stored})

    def but(self, **changes: Any) -> "Recipe":
        """A copy with the changes that are not None."""
        return replace(self, **{key: value for key, value in changes.items() if value is not None})


_SENTENCE_PRESETS: dict[str, dict[str, Any]] = {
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
PRESETS = dict.fromkeys(SENTENCE_ARCHITECTURES, _SENTENCE_PRESETS) | ASPECT_PRESETS
"""By architecture and preset, what differs from the defaults of `Recipe`."""


def preset_recipe(arch: str, preset: str) -> Recipe:
    _require(arch in PRESETS, "--arch", arch, "one of " + ", ".join(PRESETS))
    _require(preset in PRESETS[arch], "--preset", preset, " or ".join(PRESETS[arch]))
    return Recipe(arch, preset, **PRESETS[arch][preset])


def _require(holds: bool, flag: str, value: object, rule: str) -> None:
    if not holds:
        raise TfsentError(f"{flag} must be {rule}, not {value}.")
