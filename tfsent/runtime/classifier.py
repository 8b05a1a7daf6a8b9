"""A model file, ready to answer."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.errors import TfsentError
from tfsent.files import PathLike
from tfsent.runtime import windows
from tfsent.runtime.contract import ModelInfo
from tfsent.runtime.engine import Engine, pack, pack_one
from tfsent.runtime.prediction import Prediction, Predictions

BUNDLED_MODEL = Path(__file__).parents[1] / "bundled" / "model.tflite"
_CHARACTERS_PER_THREAD = 4000
_MOST_THREADS = 8


class Classifier:
    """Safe to share between threads, and to pickle."""

    def __init__(self, content: bytes, name: str = "The model", threads: int | None = None) -> None:
        self.content = content
        self.threads = threads
        try:
            engine = Engine(content)
            stored = engine.runner("info")(np.zeros(1, np.int32))[0]
            self.info = ModelInfo.from_json(stored.tobytes(), name)
        except (ValueError, RuntimeError, KeyError, TypeError) as error:
            raise TfsentError(
                f"{name} is not a whole tfsent model. It may be cut short, or made by another"
                " tool or a newer tfsent. Make it again with `tfsent convert`."
            ) from error
        self.labels = tuple(self.info.labels)
        self._signatures = [f"text_{length}" for length in self.info.lengths]
        # Each caller takes an engine out and puts it back; `pop` and `append` are atomic.
        self._idle = [engine]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.content, "The model", self.threads)

    def __repr__(self) -> str:
        return f"Classifier(task={self.info.task!r}, labels={self.labels})"

    def predict(self, text: str | Iterable[str], aspect: str | Iterable[str] | None = None) -> Any:
        """A `Prediction` for a text, or a list of them for a list.

        A list of aspects goes with a list of texts, one each, or with one text, for an answer
        each. A model trained on categories and given no aspect answers for all of them.
        """
        if not isinstance(text, str):
            return self._predict_many(text, aspect)
        if aspect is None and not self.info.aspect_length:
            return Prediction(text, self.labels, self._score_text(text).tolist())
        if isinstance(aspect, str):
            return self._predict_many([text], aspect)[0]
        aspects = self.default_aspects() if aspect is None else list(aspect)
        return self._predict_many([text] * len(aspects), aspects)

    def probabilities(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> np.ndarray:
        """float32[texts, labels], with the columns in the order of `labels`."""
        texts, aspects = checked_rows(bool(self.info.aspect_length), texts, aspects)
        width = self.info.lengths[-1]
        return windows.score_in_windows(self._score_windows, self.labels, texts, aspects, width)

    def default_aspects(self) -> list[str]:
        if not self.info.categories:
            check_aspects(bool(self.info.aspect_length), 0, None)
        return self.info.categories

    def explain(self, text: str) -> list[float]:
        """The GGRU gate of the word at each character, or nothing for a model without gates."""
        engine, width = self._take_engine(), self.info.lengths[-1]
        try:
            if "explain" not in engine.signatures:
                return []
            pieces = [text[start : start + width] for start in range(0, len(text), width)]
            run = engine.runner("explain")
            return [g for p in pieces for g in run(pack_one(p, width))[0][: len(p)].tolist()]
        finally:
            self._idle.append(engine)

    def _predict_many(self, given: Iterable[str], aspect: Any) -> Predictions:
        texts = _listed(given, "Text")
        if aspect is None and self.info.aspect_length:
            return Predictions(map(self.predict, texts))
        aspects = [aspect] * len(texts) if isinstance(aspect, str) else aspect
        aspects = None if aspects is None else list(aspects)
        rows = self.probabilities(texts, aspects).tolist()
        labels = [self.labels] * len(texts)
        return Predictions(map(Prediction, texts, labels, rows, aspects or [None] * len(texts)))

    def _take_engine(self) -> Engine:
        try:
            return self._idle.pop()
        except IndexError:
            return Engine(self.content)

    def _score_text(self, text: str) -> np.ndarray:
        lengths = self.info.lengths
        if len(text) > lengths[-1]:
            return self.probabilities([text])[0]
        index = bisect_left(lengths, len(text))
        engine = self._take_engine()
        try:
            return engine.runner(self._signatures[index])(pack_one(text, lengths[index]))[0]
        finally:
            self._idle.append(engine)

    def _score_with_aspect(self, text: str, aspect: str) -> np.ndarray:
        lengths, packed = self.info.lengths, pack_one(aspect, self.info.aspect_length)
        engine = self._take_engine()
        try:
            for index in range(bisect_left(lengths, len(text)), len(lengths)):
                run = engine.runner(self._signatures[index])
                outputs = run(pack_one(text, lengths[index]), packed)
                if all(output[0] for output in outputs if output.dtype == np.int32):  # `fits`
                    return next(output for output in outputs if output.dtype == np.float32)
        finally:
            self._idle.append(engine)
        scores = [self._score_with_aspect(half, aspect) for half in windows.halve(text, aspect)]
        return windows.combine(np.array(scores), self.labels)

    def _score_windows(self, texts: Sequence[str], aspects: Sequence[str] | None) -> np.ndarray:
        scores = np.empty((len(texts), len(self.labels)), np.float32)
        sizes = np.fromiter(map(len, texts), np.intp, len(texts))
        # Longest first: neighbours then share a signature and a loop count, and the last
        # jobs are short, so that the threads finish together.
        order = np.argsort(-sizes, kind="stable")
        jobs = iter(self._plan(order, sizes[order]))

        def work() -> None:
            for length, rows in jobs:
                if aspects is not None:
                    scores[rows[0]] = self._score_with_aspect(texts[rows[0]], aspects[rows[0]])
                elif len(rows) == 1:
                    scores[rows[0]] = self._score_text(texts[rows[0]])
                else:
                    scores[rows] = self._score_batch([texts[row] for row in rows], length)

        wanted = min(int(sizes.sum()) // _CHARACTERS_PER_THREAD, self.threads or _core_count())
        if wanted <= 1:
            work()
            return scores
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(wanted - 1) as pool:
            helpers = [pool.submit(work) for _ in range(wanted - 1)]
            work()
            for helper in helpers:
                helper.result()
        return scores

    def _plan(self, order: np.ndarray, sizes: np.ndarray) -> list[tuple[int, list[int]]]:
        """Full batches where the file has a signature for them, and single texts otherwise."""
        shapes = sorted((int(length), rows) for length, rows in self.info.batches.items())
        signature = np.searchsorted([length for length, _ in shapes], sizes)
        jobs: list[tuple[int, list[int]]] = []
        for index, (length, batch) in reversed(list(enumerate([*shapes, (0, 1)]))):
            rows = order[signature == index].tolist()
            whole = len(rows) - len(rows) % batch
            jobs += [(length, rows[start : start + batch]) for start in range(0, whole, batch)]
            jobs += [(length, [row]) for row in rows[whole:]]
        return jobs

    def _score_batch(self, texts: list[str], length: int) -> np.ndarray:
        engine = self._take_engine()
        try:
            return engine.runner(f"batch_{length}")(pack(texts, length, len(texts)))[0]
        finally:
            self._idle.append(engine)


def load(path: PathLike | None = None, threads: int | None = None) -> Classifier:
    """A `.tflite`, or the bundled model. Lists are scored on `threads` cores, by default all."""
    file = BUNDLED_MODEL if path is None else Path(path)
    if file.is_dir():
        raise TfsentError(f"{file} is a folder. Make a model of a run with `tfsent convert`.")
    try:
        return Classifier(file.read_bytes(), str(file), threads)
    except OSError as error:
        raise TfsentError(f"Cannot read {file}: {error.strerror}. Check the path.") from error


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


def _listed(given: Any, kind: str) -> list[str]:
    """A plain list, since a pandas Series is indexed by its labels rather than by position."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise TfsentError(f"Give a list of strings, not {type(given).__name__}.")
    listed = list(given)
    if not all(issubclass(each, str) for each in set(map(type, listed))):
        row = next(row for row, text in enumerate(listed) if not isinstance(text, str))
        raise TfsentError(f"{kind} {row} is {listed[row]!r:.40}. Give a string, empty if need be.")
    return listed


def _core_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST_THREADS)
