"""A trained model in Keras form, with all that converting and checking it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.layers.inputs import Inputs
from tfsent.layers.tags import PLACES, read_tags
from tfsent.layers.weights import EMBEDDINGS, LINEAR, Weights, is_matrix, write_weights
from tfsent.runs.family import Encoder, Family
from tfsent.runs.recipe import Recipe
from tfsent.runtime.classifier import checked_rows
from tfsent.runtime.decoding import Decoder, decoder_for
from tfsent.runtime.terms import Tags, Term, find_in_windows
from tfsent.runtime.windows import score_in_windows
from tfsent.tasks import TASKS, Task
from tfsent.text.lexicon import PADDING, UNKNOWN, Lexicon
from tfsent.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tfsent.layers.heads import Head

_LEAN = 2.0
"""How far the logit of an `unread` label stands above the others."""


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    family: Family
    recipe: Recipe
    labels: tuple[str, ...]
    encoder: Encoder
    weights: Weights = field(default_factory=dict)
    """Any that are missing start at random."""
    label_map: dict[str, str] = field(default_factory=dict)
    categories: tuple[str, ...] = ()
    thresholds: tuple[float, ...] = ()
    """With several labels a text, the score that each needs."""
    dev: Dataset | None = None
    """A sample of the dev data, for the parity check."""
    metrics: dict[str, Any] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    """The training files, relative to `path` once saved. They never reach a model file."""
    path: Path | None = None

    @property
    def task(self) -> Task:
        return TASKS[self.recipe.task]

    @property
    def head(self) -> "Head":
        from tfsent.layers.heads import HEADS

        return HEADS[self.task.head]

    @cached_property
    def decoder(self) -> Decoder:
        return decoder_for(
            self.labels,
            self.thresholds or self.task.thresholds(self.labels),
            self.recipe.least_verdict,
        )

    @property
    def unread_logits(self) -> np.ndarray:
        return (self.head.silence + _LEAN * np.isin(self.labels, self.recipe.unread)).astype("f")

    @property
    def lexicon(self) -> Lexicon:
        return self.encoder.lexicon  # type: ignore[attr-defined]

    def with_lexicon(self, lexicon: Lexicon) -> "Run":
        """Rows follow their entries, and a new entry starts as it was read before."""
        old, encoder = self.lexicon, self.encoder
        assert isinstance(encoder, Tokenizer)
        rows = np.array([PADDING, UNKNOWN, *(old.ids.get(entry, PADDING) for entry in lexicon.ids)])
        tables = {
            name: self.weights[name][rows] for name in self.weights.keys() & {EMBEDDINGS, LINEAR}
        }
        for entry in lexicon.ids.keys() - old.ids.keys():
            for name, table in tables.items():
                table[lexicon.ids[entry]] = encoder.stand_in(entry, self.weights[name])
        return replace(self, encoder=type(encoder)(lexicon), weights=self.weights | tables)

    def build(self) -> Any:
        """A new Keras model with these weights."""
        from tfsent.layers.building import built

        model = built(lambda: self.family.build(self), self.recipe.seed)
        write_weights(model, self.weights)
        return model

    def probabilities(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> np.ndarray:
        """What Keras answers, read in the same windows as a model file reads them."""
        if self.task.finds_terms:
            raise TfsentError("This run finds terms. Call find in place of probabilities.")
        texts, aspects = checked_rows(self.task.per_aspect, texts, aspects)
        score, width = partial(self.family.score, self), self.family.window(self)
        return score_in_windows(score, self.decoder, texts, aspects, width)

    def find(self, texts: Sequence[str]) -> list[list[Term]]:
        """The terms that Keras finds, in the same windows as a model file reads."""
        if not self.task.finds_terms:
            raise TfsentError("This run finds no terms. Train one with --spans.")
        texts, _ = checked_rows(False, texts, None)
        return find_in_windows(self.tag, self.labels, texts, self.family.window(self))

    def tag(self, texts: Sequence[str]) -> list[Tags]:
        """A span file's outputs, for texts that each fit one window."""
        encoded = self.encoder.encode(texts)
        places = [encoded.pop(name) for name in PLACES]
        rows = zip(self.scorer(Inputs(encoded)), *places, texts, strict=True)
        return [
            read_tags(x[: len(ends)], starts, ends, len(text)) for x, starts, ends, text in rows
        ]

    def scored_by(self, scorer: Callable[[Inputs], np.ndarray]) -> "Run":
        """A copy that answers with a model in training, whatever its own weights are."""
        copy = replace(self)
        vars(copy)["scorer"] = scorer
        return copy

    @cached_property
    def scorer(self) -> Callable[[Inputs], np.ndarray]:
        from tfsent.layers.scoring import scorer

        return scorer(self.build(), self.head)

    @property
    def source_paths(self) -> list[Path]:
        return [((self.path or Path()) / source).resolve() for source in self.sources]

    @property
    def parameters(self) -> int:
        return sum(values.size for values in self.weights.values())

    @property
    def sparsity(self) -> float:
        """The share of zeros in the matrices."""
        matrices = [values for name, values in self.weights.items() if is_matrix(name)]
        return 1 - sum(map(np.count_nonzero, matrices)) / sum(each.size for each in matrices)

    def __repr__(self) -> str:
        return f"Run({self.recipe.arch!r}, labels={self.labels}, metrics={self.metrics})"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{escape(stage)}</td><td>{accuracy:.1%}</td></tr>"
            for stage, accuracy in self.metrics.get("stages", {}).items()
        )
        head = f"<tr><th>{escape(self.recipe.arch)}</th><th>dev {self.task.figure}</th></tr>"
        return f"<table>{head}{rows}</table>"
