"""A model file, ready to answer."""

import struct
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, overload

import numpy as np

from tfsent.errors import TfsentError
from tfsent.files import PathLike
from tfsent.runtime import windows
from tfsent.runtime.checksum import check_seal
from tfsent.runtime.contract import ModelInfo
from tfsent.runtime.decoding import Decoder, decoder_for
from tfsent.runtime.engine import Engine, pack, pack_one
from tfsent.runtime.influence import Influence, influences
from tfsent.runtime.prediction import Prediction, Predictions
from tfsent.runtime.sharing import share_out
from tfsent.runtime.terms import Tags, Term, find_in_windows

BUNDLED_MODEL = Path(__file__).parents[1] / "bundled" / "model.tflite"
BUNDLED_ASPECTS = BUNDLED_MODEL.with_name("aspects.tflite")
DAMAGE = (
    ValueError,
    RuntimeError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    struct.error,
    MemoryError,
)
"""What the interpreter, or reading its answers, raises for a damaged file."""


class Classifier:
    """Safe to share between threads, and to pickle."""

    def __init__(self, content: bytes, name: str = "The model", threads: int | None = None) -> None:
        self.content = content
        self.threads = threads
        self._name = name
        check_seal(content, name)
        try:
            engine = Engine(content)
            stored = engine.runner("info")(np.zeros(1, np.int32))[0]
            info = self.info = ModelInfo.from_json(stored.tobytes(), name)
            self.labels = tuple(info.labels)
            self.decoder = decoder_for(info.labels, info.thresholds, info.least_verdict)
            self._signatures = [f"text_{length}" for length in info.lengths]
            self._width = info.lengths[-1]
            named = [*self._signatures, *(f"batch_{length}" for length in info.batches)]
            if not set(named) <= set(engine.signatures):
                raise KeyError(named)
        except DAMAGE as error:
            raise self.damaged() from error
        # Each caller takes an engine out and puts it back; `pop` and `append` are atomic.
        self._idle = [engine]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.content, "The model", self.threads)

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
        `threshold`, the answer is `unsure`. With `explain`, each answer has an `explanation`.
        """
        decoder = self.decoder if threshold is None else self.decoder.at(threshold)
        if not isinstance(text, str):
            texts = _listed(text, "Text")
            if aspect is None and self.info.aspect_length:
                return Predictions(
                    self.predict(each, threshold=threshold, explain=explain) for each in texts
                )
            return self._predict_many(texts, aspect, decoder, explain)
        if aspect is None and not self.info.aspect_length and not explain:
            return Prediction(text, decoder, self._score_text(text).tolist())
        if isinstance(aspect, str) or (aspect is None and not self.info.aspect_length):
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
        texts = [text] if isinstance(text, str) else _listed(text, "Text")
        found = find_in_windows(self._tag_windows, self.labels, texts, self._width)
        return found[0] if isinstance(text, str) else found

    def answer(self, text: str, aspect: str | None = None) -> Any:
        """`find` or `predict`, whichever the model is for."""
        finds = self.info.task == "spans" and aspect is None
        return self.find(text) if finds else self.predict(text, aspect)

    def require_spans(self) -> None:
        if self.info.task != "spans":
            raise TfsentError(
                f"{self._name} finds no terms: its task is {self.info.task}. Give a model trained"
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
        texts, aspects = checked_rows(bool(self.info.aspect_length), texts, aspects)
        check_categories(self.info.categories, aspects)
        try:
            return windows.score_in_windows(
                self._score_windows, self.decoder, texts, aspects, self._width
            )
        except DAMAGE as error:
            raise self.damaged() from error

    def unread(self, scores: np.ndarray) -> np.ndarray:
        """Which rows of `probabilities` are of text that it cannot read: they score as "" does."""
        if self.info.aspect_length:
            return np.zeros(len(scores), bool)
        return np.isclose(scores, self._score_text(""), rtol=1e-5, atol=0).all(axis=1)

    def default_aspects(self) -> list[str]:
        if not self.info.categories:
            check_aspects(bool(self.info.aspect_length), 0, None)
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

    @cached_property
    def signatures(self) -> list[str]:
        self._idle.append(engine := self._take_engine())
        return list(engine.signatures)

    @cached_property
    def outputs(self) -> list[str]:
        self._idle.append(engine := self._take_engine())
        return engine.signatures[self._signatures[0]]["outputs"]

    def damaged(self) -> TfsentError:
        """A file of format 1 has no checksum, so its damage shows as whatever it causes."""
        return TfsentError(
            f"{self._name} is not a whole tfsent model. It may be damaged, cut short, or made by"
            " another tool or a newer tfsent. Make it again with `tfsent convert`."
        )

    def _predict_many(
        self, texts: list[str], aspect: Any, decoder: Decoder, explain: bool
    ) -> Predictions[Prediction]:
        aspects = [aspect] * len(texts) if isinstance(aspect, str) else aspect
        aspects = None if aspects is None else list(aspects)
        rows = self.probabilities(texts, aspects).tolist()
        asked = aspects or repeat(None)
        reasons = map(self.influences, texts, asked) if explain else repeat(None)
        return Predictions(map(Prediction, texts, repeat(decoder), rows, asked, reasons))

    def _take_engine(self) -> Engine:
        try:
            return self._idle.pop()
        except IndexError:
            return Engine(self.content)

    def _run(self, signature: str, *inputs: np.ndarray) -> list[np.ndarray]:
        engine = self._take_engine()
        try:
            return engine.runner(signature)(*inputs)
        except DAMAGE as error:
            raise self.damaged() from error
        finally:
            self._idle.append(engine)

    def _score_text(self, text: str) -> np.ndarray:
        if len(text) > self._width:
            return self.probabilities([text])[0]
        lengths = self.info.lengths
        index = bisect_left(lengths, len(text))
        return self._run(self._signatures[index], pack_one(text, lengths[index]))[0]

    def _score_with_aspect(self, text: str, aspect: str) -> np.ndarray:
        lengths, packed = self.info.lengths, pack_one(aspect, self.info.aspect_length)
        for index in range(bisect_left(lengths, len(text)), len(lengths)):
            outputs = self._run(self._signatures[index], pack_one(text, lengths[index]), packed)
            if all(output[0] for output in outputs if output.dtype == np.int32):  # `fits`
                return next(output for output in outputs if output.dtype == np.float32)
        scores = [self._score_with_aspect(half, aspect) for half in windows.halve(text, aspect)]
        return self.decoder.combine(np.array(scores))

    def _score_windows(self, texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        scores = np.empty((len(texts), len(self.labels)), np.float32)

        def score(length: int, rows: list[int]) -> None:
            if aspects is not None:
                scores[rows[0]] = self._score_with_aspect(texts[rows[0]], aspects[rows[0]])
            elif len(rows) == 1:
                scores[rows[0]] = self._score_text(texts[rows[0]])
            else:
                packed = pack([texts[row] for row in rows], length, len(rows))
                scores[rows] = self._run(f"batch_{length}", packed)[0]

        share_out(texts, self.info.batches, self.threads, score)
        return scores

    def _tag_text(self, text: str) -> Tags:
        lengths = self.info.lengths
        index = bisect_left(lengths, len(text))
        return _as_tags(self._run(self._signatures[index], pack_one(text, lengths[index])))

    def _tag_windows(self, texts: Sequence[str]) -> list[Tags]:
        if len(texts) == 1:
            return [self._tag_text(texts[0])]
        tags: list[Any] = [None] * len(texts)

        def tag(length: int, rows: list[int]) -> None:
            if len(rows) == 1:
                tags[rows[0]] = self._tag_text(texts[rows[0]])
                return
            packed = pack([texts[row] for row in rows], length, len(rows))
            batch = _as_tags(self._run(f"batch_{length}", packed))
            for row, *own in zip(rows, *batch, strict=True):
                tags[row] = own

        share_out(texts, self.info.batches, self.threads, tag)
        return tags


def _as_tags(outputs: list[np.ndarray]) -> Tags:
    first, second = outputs
    return (first, second) if first.ndim < second.ndim else (second, first)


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


def check_aspects(wanted: bool, count: int, aspects: Sequence[str] | None) -> None:
    if aspects is None and wanted:
        raise TfsentError("This model answers per aspect. Name one with --aspect (`aspect=`).")
    if aspects is not None and not wanted:
        raise TfsentError(
            "This model reads whole sentences and takes no aspect. Leave the aspect out"
            " (--ignore-aspects for a file), or train a model on aspect data."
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
