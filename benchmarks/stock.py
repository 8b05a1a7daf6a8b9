"""The stock recipe: MC-GGRU from stock Keras layers, jieba and the stock converter."""

import contextlib
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tfsent.data import Dataset
from tfsent.layers.backend import keras, tf
from tfsent.quiet import quiet_stderr
from tfsent.text.learning import segmenter

WORDS, CHARACTERS = 128, 192
WORD_ROWS, CHARACTER_ROWS = 20_000, 5_000
EQUAL_SIZE, PAPER_SIZE = (48, 64), (300, 256)
"""The width of the embeddings, and of the other layers."""


def stock_model(size: tuple[int, int], batch: int | None = None) -> Any:
    embedding, width = size
    layers = keras.layers
    words = keras.Input([WORDS], batch, "words", "int32")
    characters = keras.Input([CHARACTERS], batch, "characters", "int32")
    embedded = layers.Embedding(WORD_ROWS, embedding)(words)
    states, last = layers.GRU(width, return_sequences=True, return_state=True)(embedded)
    query = layers.Reshape([1, width])(layers.Dense(width, use_bias=False)(last))
    gates = layers.Activation("sigmoid")(layers.Dot(2)([states, query]))
    pooled = layers.GlobalAveragePooling1D()(layers.Concatenate()([states, gates * embedded]))
    letters = layers.Embedding(CHARACTER_ROWS, embedding)(characters)
    peaks = [
        layers.GlobalMaxPooling1D()(layers.Conv1D(width, taps, activation="relu")(letters))
        for taps in (2, 3, 4)
    ]
    halves = [layers.Dense(width, "relu")(pooled), layers.Dense(width)(layers.Concatenate()(peaks))]
    return keras.Model(
        [words, characters], layers.Dense(2, "softmax")(layers.Concatenate()(halves))
    )


def stock_file(model: Any) -> bytes:
    """Dynamic int8. The weights are random, which does not change the time."""
    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    with quiet_stderr(), contextlib.redirect_stdout(io.StringIO()):
        return converter.convert()


class StockTokenizer:
    def __init__(self, texts: Sequence[str]) -> None:
        words = Counter(word for text in texts for word in segmenter().cut(text))
        self._words = _numbered(words, WORD_ROWS)
        self._characters = _numbered(Counter("".join(texts)), CHARACTER_ROWS)

    def __call__(self, text: str) -> dict[str, np.ndarray]:
        return {
            "words": _padded(segmenter().lcut(text), self._words, WORDS),
            "characters": _padded(text, self._characters, CHARACTERS),
        }


class StockClassifier:
    def __init__(self, content: bytes, tokenize: Callable[[str], dict[str, np.ndarray]]) -> None:
        with quiet_stderr():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._tokenize = tokenize
        self._inputs = {d["shape"][1]: d["index"] for d in self._interpreter.get_input_details()}
        self._output = self._interpreter.get_output_details()[0]["index"]

    def __call__(self, text: str) -> np.ndarray:
        for ids in self._tokenize(text).values():
            self._interpreter.set_tensor(self._inputs[len(ids)], ids[None])
        self._interpreter.invoke()
        return self._interpreter.get_tensor(self._output)[0]


class AverageWordEmbedding:
    """MediaPipe Model Maker's architecture and defaults, with its tokenizer in Python."""

    _LENGTH, _ROWS, _WIDTH = 256, 10_000, 16
    _WORD = re.compile(r"[\w']+")

    def __init__(self, train: Dataset) -> None:
        words = Counter(word for text in train.texts for word in self._WORD.findall(text.lower()))
        self._ids, layers = _numbered(words, self._ROWS), keras.layers
        model = keras.Sequential(
            [
                keras.Input([self._LENGTH], dtype="int32"),
                layers.Embedding(self._ROWS, self._WIDTH),
                layers.GlobalAveragePooling1D(),
                layers.Dense(self._WIDTH, "relu"),
                layers.Dropout(0.2),
                layers.Dense(len(train.labels), "softmax"),
            ]
        )
        model.compile(keras.optimizers.legacy.Adam(), "categorical_crossentropy")
        ids = np.stack([self._tokenize(text)["words"] for text in train.texts])
        model.fit(ids, train.targets, batch_size=48, epochs=10, verbose=0)
        self.size = len(content := stock_file(model))
        self._classify = StockClassifier(content, self._tokenize)

    def __call__(self, text: str) -> int:
        return int(self._classify(text).argmax())

    def _tokenize(self, text: str) -> dict[str, np.ndarray]:
        return {"words": _padded(self._WORD.findall(text.lower()), self._ids, self._LENGTH)}


def _numbered(counts: Counter[str], rows: int) -> dict[str, int]:
    return {token: index for index, (token, _) in enumerate(counts.most_common(rows - 2), 2)}


def _padded(tokens: Sequence[str], ids: dict[str, int], length: int) -> np.ndarray:
    known = [ids.get(token, 1) for token in tokens[:length]]
    return np.array(known + [0] * (length - len(known)), np.int32)
