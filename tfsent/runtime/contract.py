"""What every model file says about itself. docs/model-file.md is the prose version."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from tfsent.errors import TfsentError

FORMAT = 3
NEGATIVE, NEUTRAL, POSITIVE = SENTIMENTS = ("negative", "neutral", "positive")
NOT_MENTIONED = "not mentioned"
NO_VERDICT = (NEUTRAL, NOT_MENTIONED)
UNSURE = "unsure"
"""An answer, never a label."""
WINDOW = 512
ASPECT_LENGTH = 64


@dataclass(frozen=True)
class ModelInfo:
    task: str
    """`sentence`, `multi-label`, `aspect` or `spans`."""
    labels: list[str]
    lengths: list[int]
    """The N of each `text_N` signature, in rising order."""
    precision: str
    min_runtime: str
    batches: dict[str, int] = field(default_factory=dict)
    """How many texts each `batch_N` signature takes, by N."""
    aspect_length: int = 0
    categories: list[str] = field(default_factory=list)
    thresholds: list[float] = field(default_factory=list)
    """With several labels a text, the score that each needs."""
    least_verdict: float = 0.0
    """The probability that a window needs to overrule a majority of neutral ones."""
    label_map: dict[str, str] = field(default_factory=dict)
    recipe: dict[str, Any] = field(default_factory=dict)
    layout: str = "signatures"
    """`flat` or `mediapipe` for a file of one graph."""
    format: int = FORMAT

    @property
    def finds_terms(self) -> bool:
        return self.task == "spans"

    @property
    def takes_aspects(self) -> bool:
        """Whether `predict` answers for an aspect rather than for the whole text."""
        return bool(self.aspect_length) or self.task == "spans"

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, content: bytes, name: str) -> "ModelInfo":
        stored = json.loads(content)
        check_format(stored["format"], name)
        return cls(**{key.name: stored[key.name] for key in fields(cls) if key.name in stored})


def check_format(version: int, name: str) -> None:
    if version > FORMAT:
        raise TfsentError(
            f"{name} has format {version}, and this tfsent reads up to {FORMAT}. Upgrade tfsent."
        )
