"""Every choice that makes a model. It is saved with the run and inside the model file."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from tfsent.errors import TfsentError
from tfsent.layers.encoder_config import EncoderConfig


@dataclass(frozen=True)
class Recipe:
    family: str
    arch: str
    preset: str = "small"
    task: str = "sentence"
    embedding: int = 48
    hidden: int = 64
    """The size of the recurrent state."""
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
    linear: float = 0.0
    """What the linear path's margins were multiplied by, or 0 if it has none."""
    unread: tuple[str, ...] = ()
    """The labels that it leans to on text that it cannot read. With none, it is unsure."""
    fades: bool = False
    """Whether it has learnt to tell languages that it cannot read."""
    least_verdict: float = 0.0
    """The probability that a window needs to overrule a majority of neutral ones."""
    language: str = ""
    """The one that was kept, if the other was left out."""
    max_size: int = 0
    """In bytes, if the model was shrunk to fit."""
    encoder: EncoderConfig | None = None
    passes: int = 0
    """The layers of a tagger or an encoder, or how often ALBERT's one is applied."""
    wide: tuple[str, ...] = ()
    """The encoder's matrices that an int8 file keeps as float16."""
    edits: float = 0
    """Edited or joined rows added for each row of aspect data."""

    def __post_init__(self) -> None:
        if isinstance(self.encoder, dict):
            object.__setattr__(self, "encoder", EncoderConfig(**self.encoder))
        object.__setattr__(self, "widths", tuple(sorted(set(self.widths))))
        for name in ("unread", "wide"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        require(0 <= self.sparsity < 1, "--prune", self.sparsity, "at least 0 and below 1")
        require(self.epochs >= 1, "--epochs", self.epochs, "at least 1")
        require(self.batch_size >= 1, "--batch-size", self.batch_size, "at least 1")
        require(0 < self.learning_rate < 1, "--learning-rate", self.learning_rate, "in (0, 1)")
        require(self.l2 >= 0, "--l2", self.l2, "at least 0")
        require(0 <= self.seed < 2**31, "--seed", self.seed, "from 0 to 2147483647")
        fit = bool(self.widths) and set(self.widths) <= set(range(1, 9))
        require(fit, "--widths", self.widths, "numbers from 1 to 8")

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Recipe":
        return cls(**{key.name: stored[key.name] for key in fields(cls) if key.name in stored})

    def but(self, **changes: Any) -> "Recipe":
        """A copy with the changes that are not None."""
        return replace(self, **{key: value for key, value in changes.items() if value is not None})


def require(holds: bool, flag: str, value: object, rule: str) -> None:
    if not holds:
        raise TfsentError(f"{flag} must be {rule}, not {value}.")
