"""The stock recipe: paper-size MC-GGRU from stock Keras layers, jieba and the stock converter."""

import contextlib
import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tfsent.layers.backend import keras, tf
from tfsent.quiet import quiet_stderr
from tfsent.text.learning import segmenter

WORDS, CHARACTERS = 128, 192
WORD_ROWS, CHARACTER_ROWS = 20_000, 5_000


def stock_model(batch: int | None = None) -> Any:
    layers = keras.layers
    words = keras.Input([WORDS], batch, "words", "int32")
    characters = keras.Input([CHARACTERS], batch, "characters", "int32")
    embedded = layers.Embedding(WORD_ROWS, 300)(words)
    states, last = layers.GRU(256, return_sequences=True, return_state=True)(embedded)
    query = layers.Reshape([1, 256])(layers.Dense(256, use_bias=False)(last))
    gates = layers.Activation("sigmoid")(layers.Dot(2)([states, query]))
    pooled = layers.GlobalAveragePooling1D()(layers.Concatenate()([states, gates * embedded]))
    letters = layers.Embedding(CHARACTER_ROWS, 300)(characters)
    peaks = [
        layers.GlobalMaxPooling1D()(layers.Conv1D(256, width, activation="relu")(letters))
        for width in (2, 3, 4)
    ]
    halves = [layers.Dense(256, "relu")(pooled), layers.Dense(256)(layers.Concatenate()(peaks))]
    return keras.Model(
        [words, characters], layers.Dense(2, "softmax")(layers.Concatenate()(halves))
    )


def stock_file() -> bytes:
    """Dynamic int8. The weights are random, which does not change the time."""
    converter = tf.lite.TFLiteConverter.from_keras_model(stock_model(batch=1))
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
    def __init__(self, content: bytes, tokenize: StockTokenizer) -> None:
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


def _numbered(counts: Counter[str], rows: int) -> dict[str, int]:
    return {token: index for index, (token, _) in enumerate(counts.most_common(rows - 2), 2)}


def _padded(tokens: Sequence[str], ids: dict[str, int], length: int) -> np.ndarray:
    known = [ids.get(token, 1) for token in tokens[:length]]
    return np.array(known + [0] * (length - len(known)), np.int32)
