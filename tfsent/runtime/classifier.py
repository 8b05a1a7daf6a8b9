"""A model file, ready to answer."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import batched, repeat
from pathlib import Path
from typing import Any, overload

import numpy as np

from tfsent.errors import TfsentError
from tfsent.files import PathLike
from tfsent.runtime import windows
from tfsent.runtime.decoding import Decoder
from tfsent.runtime.engine import pack_one
from tfsent.runtime.influence import Influence, influences
from tfsent.runtime.mentions import is_mentioned
from tfsent.runtime.model_file import DAMAGE, ModelFile
from tfsent.runtime.prediction import Prediction, Predictions
from tfsent.runtime.terms import Term, find_in_windows

BUNDLED_MODEL = Path(__file__).parents[1] / "bundled" / "model.tflite"
BUNDLED_ASPECTS = BUNDLED_MODEL.with_name("aspects.tflite")
_TEXTS_AT_ONCE = 8192
"""Their tags are held together, at up to 8 KB a window."""


class Classifier(ModelFile):
    """Safe to share between threads, and to pickle."""

    def __repr__(self) -> str:
        return f"Classifier(task={self.info.task!r}, labels={self.labels})"

    @overload
    def predict(  # type: ignore[overload-overlap]
        self,
        text: str,
        aspect: str | None = None,
        *,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Prediction: ...
    @overload
    def predict(
        self,
        text: str,
        aspect: Iterable[str],
        *,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Predictions[Prediction]: ...
    @overload
    def predict(
        self,
        text: Iterable[str],
        aspect: str | Iterable[str] | None = None,
        *,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Predictions[Prediction]: ...
    def predict(
        self,
        text: str | Iterable[str],
        aspect: str | Iterable[str] | None = None,
        *,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Prediction | Predictions[Any]:
        """A `Prediction` for a text, or a list of them for a list.

        A list of aspects goes with a list of texts, one each, or with one text, for an answer
        each. A model trained on categories and given no aspect answers for all of them. Below
        `threshold`, the answer is `unsure`, and for a term that the text lacks, `not mentioned`.
        With `explain`, each answer has an `explanation`.
        """
        decoder = self.decoder if threshold is None else self.decoder.at(threshold)
        if not isinstance(text, str):
            texts = _listed(text, "Text")
            if aspect is None and self.info.takes_aspects:
                return Predictions(
                    self.predict(each, threshold=threshold, explain=explain) for each in texts
                )
            return self._predict_many(texts, aspect, decoder, explain)
        plain = aspect is None and not self.info.takes_aspects
        if plain and not explain and len(text) <= self._width:
            return Prediction(text, decoder, self._score_text(text).tolist())
        if isinstance(aspect, str) or plain:
            return self._predict_many([text], aspect, decoder, explain)[0]
        aspects = self.default_aspects() if aspect is None else list(aspect)
        return self._predict_many([text] * len(aspects), aspects, decoder, explain)

    @overload
    def find(self, text: str) -> list[Term]: ...  # type: ignore[overload-overlap]
    @overload
    def find(self, text: Iterable[str]) -> list[list[Term]]: ...
    def find(self, text: str | Iterable[str]) -> list[Term] | list[list[Term]]:
        """The aspect terms of a text, in order, or a list of them for each text of a list."""
        self.require_spans()
        if isinstance(text, str):
            return find_in_windows(self._tag_windows, self.labels, [text], self._width)[0]
        return [
            terms
            for texts in batched(_listed(text, "Text"), _TEXTS_AT_ONCE, strict=False)
            for terms in find_in_windows(self._tag_windows, self.labels, texts, self._width)
        ]

    def answer(self, text: str, aspect: str | None = None) -> Any:
        """`find` or `predict`, whichever the model is for."""
        finds = self.info.finds_terms and aspect is None
        return self.find(text) if finds else self.predict(text, aspect)

    def require_spans(self) -> None:
        if not self.info.finds_terms:
            raise TfsentError(
                f"{self.name} finds no terms: its task is {self.info.task}. Give a model trained"
                " with --spans, or none for the bundled one."
            )

    def influences(self, text: str, aspect: str | None = None) -> list[Influence]:
        """The words that pushed toward the top label or against it, strongest first."""

        def score(texts: list[str]) -> np.ndarray:
            return self.probabilities(texts, None if aspect is None else [aspect] * len(texts))

        return influences(score, self.decoder, text, aspect, self._width)

    def probabilities(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> np.ndarray:
        """float32[texts, labels], with the columns in the order of `labels`."""
        texts, aspects = checked_rows(self.info.takes_aspects, texts, aspects)
        check_categories(self.info.categories, aspects)
        try:
            return windows.score_in_windows(
                self._score_windows, self.decoder, texts, aspects, self._width
            )
        except DAMAGE as error:
            raise self.damaged() from error

    def unread(self, scores: np.ndarray) -> np.ndarray:
        """Which rows of `probabilities` are of text that it cannot read: they score as "" does."""
        if self.info.takes_aspects:
            return np.zeros(len(scores), bool)
        return np.isclose(scores, self._score_text(""), rtol=1e-5, atol=0).all(axis=1)

    def default_aspects(self) -> list[str]:
        if self.info.finds_terms:
            raise TfsentError(
                "This model finds aspects. List them with `tfsent aspects` (`find`), or name one"
                " with --aspect (`aspect=`)."
            )
        if not self.info.categories:
            check_aspects(self.info.takes_aspects, 0, None)
        return self.info.categories

    def explain(self, text: str) -> list[float]:
        """The GGRU gate of the word at each character, or nothing for a model without gates."""
        if "explain" not in self.signatures:
            return []
        pieces = (text[start : start + self._width] for start in range(0, len(text), self._width))
        return [
            gate
            for piece in pieces
            for gate in self._run("explain", pack_one(piece, self._width))[0][: len(piece)].tolist()
        ]

    def _predict_many(
        self, texts: list[str], aspect: Any, decoder: Decoder, explain: bool
    ) -> Predictions[Prediction]:
        aspects = [aspect] * len(texts) if isinstance(aspect, str) else aspect
        aspects = None if aspects is None else list(aspects)
        rows = self.probabilities(texts, aspects).tolist()
        asked = aspects or repeat(None)
        reasons = map(self.influences, texts, asked) if explain else repeat(None)
        absent = unmentioned(self.info.categories, texts, aspects).tolist()
        return Predictions(map(Prediction, texts, repeat(decoder), rows, asked, reasons, absent))


def load(
    path: PathLike | None = None, threads: int | None = None, *, task: str = "sentence"
) -> Classifier:
    """A `.tflite`, or the bundled model for `task`, which is `sentence` or `aspects`.

    Lists are scored on `threads` cores, by default all.
    """
    bundled = {"sentence": BUNDLED_MODEL, "aspects": BUNDLED_ASPECTS}
    if task not in bundled:
        raise TfsentError(f"No bundled model has the task {task!r}. Give one of {list(bundled)}.")
    file = bundled[task] if path is None else Path(path)
    if file.is_dir():
        raise TfsentError(f"{file} is a folder. Make a model of a run with `tfsent convert`.")
    try:
        model = Classifier(file.read_bytes(), str(file), threads)
    except OSError as error:
        raise TfsentError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    if task == "aspects":
        model.require_spans()
    return model


def checked_rows(per_aspect: bool, texts: Any, aspects: Any) -> tuple[list[str], list[str] | None]:
    texts, aspects = _listed(texts, "Text"), None if aspects is None else _listed(aspects, "Aspect")
    check_aspects(per_aspect, len(texts), aspects)
    return texts, aspects


def unmentioned(
    categories: Sequence[str], texts: Sequence[str], aspects: Sequence[str] | None
) -> np.ndarray:
    """bool[texts]: where the text lacks the term. A category need not be named to be spoken of."""
    if aspects is None or categories:
        return np.zeros(len(texts), bool)
    return ~np.fromiter(map(is_mentioned, texts, aspects), bool, len(texts))


def check_aspects(wanted: bool, count: int, aspects: Sequence[str] | None) -> None:
    if aspects is None and wanted:
        raise TfsentError("This model answers per aspect. Name one with --aspect (`aspect=`).")
    if aspects is not None and not wanted:
        raise TfsentError(
            "This model reads whole sentences and takes no aspect. Leave the aspect out"
            " (--ignore-aspects for a file), or train a model on aspect data. For terms, there is"
            ' a bundled one: no -m, or `load(task="aspects")`.'
        )
    if aspects is not None and len(aspects) != count:
        raise TfsentError(f"There are {count} texts and {len(aspects)} aspects. Give one each.")


def check_categories(known: Sequence[str], aspects: Sequence[str] | None) -> None:
    if unknown := unknown_categories(known, aspects):
        raise TfsentError(
            f"This model was not trained on the category {min(unknown)!r:.60}."
            f" It knows: {', '.join(known)}."
        )


def unknown_categories(known: Sequence[str], aspects: Sequence[str] | None) -> set[str]:
    """A model of terms has no categories, and takes any aspect."""

    def plain(name: str) -> str:
        return unicodedata.normalize("NFKC", name).casefold().strip()

    spellings = set(map(plain, known))
    return {each for each in set(aspects or ()) if plain(each) not in spellings} if known else set()


def _listed(given: Any, kind: str) -> list[str]:
    """A plain list, since a pandas Series is indexed by its labels rather than by position."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise TfsentError(f"Give a list of strings, not {type(given).__name__}.")
    listed = list(given)
    if not all(issubclass(each, str) for each in set(map(type, listed))):
        row = next(row for row, text in enumerate(listed) if not isinstance(text, str))
        raise TfsentError(f"{kind} {row} is {listed[row]!r:.40}. Give a string, empty if need be.")
    return listed
