"""Answers, and how they show in a notebook."""

from collections.abc import Sequence
from html import escape
from typing import Any


class Prediction:
    """One answer. `scores` maps each label to its probability."""

    # Bulk scoring makes millions of these, so the scores are only named when asked for.
    __slots__ = ("_labels", "_probabilities", "aspect", "text")

    def __init__(
        self,
        text: str,
        labels: Sequence[str],
        probabilities: list[float],
        aspect: str | None = None,
    ) -> None:
        self.text = text
        self.aspect = aspect
        self._labels = labels
        self._probabilities = probabilities

    @property
    def label(self) -> str:
        return self._labels[self._probabilities.index(max(self._probabilities))]

    @property
    def scores(self) -> dict[str, float]:
        return dict(zip(self._labels, self._probabilities, strict=True))

    def as_dict(self) -> dict[str, Any]:
        aspect = {} if self.aspect is None else {"aspect": self.aspect}
        return {"text": self.text, **aspect, "label": self.label, "scores": self.scores}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prediction) and self.as_dict() == other.as_dict()

    def __repr__(self) -> str:
        scores = {label: round(score, 3) for label, score in self.scores.items()}
        aspect = "" if self.aspect is None else f"aspect={self.aspect!r}, "
        return f"Prediction({aspect}label={self.label!r}, scores={scores})"

    def _repr_html_(self) -> str:
        return Predictions([self])._repr_html_()


class Predictions(list[Any]):
    """A list of answers that a notebook shows as a table."""

    _SHOWN = 50

    def _repr_html_(self) -> str:
        rows = []
        for answer in self[: self._SHOWN]:
            for one in answer if isinstance(answer, list) else [answer]:
                fields = one.as_dict()
                scores = {label: f"{score:.3f}" for label, score in fields.pop("scores").items()}
                rows.append([*fields.items(), *scores.items()])
        head = "".join(f"<th>{escape(name)}</th>" for name, _ in (rows[0] if rows else []))
        body = "".join(
            "<tr>" + "".join(f"<td>{escape(cell[:200])}</td>" for _, cell in row) + "</tr>"
            for row in rows
        )
        more = f"<p>{len(self) - self._SHOWN} more</p>" if len(self) > self._SHOWN else ""
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table>{more}'
