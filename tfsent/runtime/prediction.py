"""Answers, and how they show in a notebook."""

from dataclasses import asdict
from html import escape
from typing import Any

from tfsent.runtime.contract import NOT_MENTIONED
from tfsent.runtime.decoding import Decoder
from tfsent.runtime.influence import Influence, summary


def as_cell(answer: str | list[str]) -> str:
    return answer if isinstance(answer, str) else ",".join(answer)


class Prediction:
    """One answer. `scores` maps each label to its probability."""

    # Bulk scoring makes millions of these, so the scores are only decoded when asked for.
    __slots__ = ("_decoder", "_probabilities", "_unmentioned", "aspect", "explanation", "text")

    def __init__(
        self,
        text: str,
        decoder: Decoder,
        probabilities: list[float],
        aspect: str | None = None,
        explanation: list[Influence] | None = None,
        unmentioned: bool = False,
    ) -> None:
        self.text = text
        self.aspect = aspect
        self.explanation = explanation
        self._decoder = decoder
        self._probabilities = probabilities
        self._unmentioned = unmentioned

    def _answer(self) -> Any:
        return NOT_MENTIONED if self._unmentioned else self._decoder.answer(self._probabilities)

    @property
    def label(self) -> str:
        """The label, `unsure` or `not mentioned`. With several labels a text, `labels` joined."""
        return as_cell(self._answer())

    @property
    def labels(self) -> list[str]:
        """The labels given, most probable first: none if the model is unsure."""
        answer = self._answer()
        return answer if isinstance(answer, list) else [answer] * (answer in self._decoder.labels)

    @property
    def scores(self) -> dict[str, float]:
        return dict(zip(self._decoder.labels, self._probabilities, strict=True))

    def as_dict(self) -> dict[str, Any]:
        aspect = {} if self.aspect is None else {"aspect": self.aspect}
        answer = {self._decoder.key: self._answer()}
        fields = {"text": self.text, **aspect, **answer, "scores": self.scores}
        if self.explanation is not None:
            fields["explanation"] = list(map(asdict, self.explanation))
        return fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prediction) and self.as_dict() == other.as_dict()

    def __repr__(self) -> str:
        scores = {label: round(score, 3) for label, score in self.scores.items()}
        aspect = "" if self.aspect is None else f"aspect={self.aspect!r}, "
        return f"Prediction({aspect}label={self.label!r}, scores={scores})"

    def _repr_html_(self) -> str:
        return Predictions([self])._repr_html_()


class Predictions[T](list[T]):
    """A list of answers that a notebook shows as a table."""

    _SHOWN = 50

    def _repr_html_(self) -> str:
        rows = []
        shown: list[Any] = self[: self._SHOWN]
        for answer in shown:
            for one in answer if isinstance(answer, list) else [answer]:
                fields = one.as_dict()
                scores = {label: f"{score:.3f}" for label, score in fields.pop("scores").items()}
                if one.explanation is not None:
                    fields["explanation"] = summary(one.explanation)
                rows.append([*fields.items(), *scores.items()])
        head = "".join(f"<th>{escape(name)}</th>" for name, _ in (rows[0] if rows else []))
        body = "".join(
            "<tr>" + "".join(f"<td>{escape(as_cell(cell)[:200])}</td>" for _, cell in row) + "</tr>"
            for row in rows
        )
        more = f"<p>{len(self) - self._SHOWN} more</p>" if len(self) > self._SHOWN else ""
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table>{more}'
