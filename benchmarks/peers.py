"""Other classifiers. Each maps a text to its class and knows its size in bytes."""

import pickle
import tempfile
from pathlib import Path

import fasttext
import snownlp
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from tfsent.data import Dataset


class FastText:
    """On characters or words, and their bigrams, quantized as its manual advises."""

    def __init__(self, train: Dataset) -> None:
        rows = zip(train.texts, train.classes, strict=True)
        settings = {"wordNgrams": 2, "epoch": 25, "lr": 0.5, "dim": 32, "bucket": 500_000}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fasttext")
            path.write_text("".join(f"__label__{c} {_spaced(t)}\n" for t, c in rows), "utf-8")
            self._model = fasttext.train_supervised(str(path), thread=1, verbose=0, **settings)
            self._model.quantize(
                str(path), qnorm=True, retrain=True, cutoff=50_000, thread=1, verbose=0
            )
            self._model.save_model(str(path))
            self.size = path.stat().st_size

    def __call__(self, text: str) -> int:
        return int(self._model.predict(_spaced(text))[0][0].removeprefix("__label__"))


class LinearSvm:
    """On TF-IDF of one to three characters or, where there are spaces, of words and their parts."""

    def __init__(self, train: Dataset) -> None:
        kinds = (
            [("word", (1, 2)), ("char_wb", (2, 5))]
            if _has_spaces("".join(train.texts))
            else [("char", (1, 3))]
        )
        grams = make_union(
            *(TfidfVectorizer(analyzer=a, ngram_range=n, sublinear_tf=True) for a, n in kinds)
        )
        self._model = make_pipeline(grams, LinearSVC()).fit(train.texts, train.classes)
        self.size = len(pickle.dumps(self._model))

    def __call__(self, text: str) -> int:
        return self._model.predict([text])[0]

    def accuracy(self, test: Dataset) -> float:
        return self._model.score(test.texts, test.classes)


class SnowNlp:
    """As shipped. Its size is that of the segmenter and the classifier."""

    def __init__(self) -> None:
        package = Path(snownlp.__file__).parent
        self.size = sum(file.stat().st_size for file in package.glob("se[gn]*/*.marshal.3"))

    def __call__(self, text: str) -> int:
        return int(snownlp.SnowNLP(text).sentiments > 0.5)


def _spaced(text: str) -> str:
    return " ".join(text.lower().split() if text.isascii() else "".join(text.split()))


def _has_spaces(text: str) -> bool:
    return text.count(" ") > len(text) / 12
