"""ALBERT the usual way: `sentencepiece`, every pass, 128 tokens, the converter's dynamic int8."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tfsent.layers.albert import Gelu
from tfsent.layers.backend import keras, tf
from tfsent.layers.balanced import ChannelScale
from tfsent.quiet import quiet_stderr
from tfsent.runs.run import Run
from tfsent.text import roles

TOKENS = 128


def reference_ids(sp: Any, text: str) -> list[int]:
    """ALBERT's published preprocessing, and then SentencePiece."""
    text = " ".join(text.split()).replace("``", '"').replace("''", '"')
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    pieces = []
    for piece in sp.encode(text.lower(), out_type=str):
        if piece.endswith(",") and piece[-2:-1].isdigit():
            pieces += [*sp.encode(piece[:-1].replace("▁", ""), out_type=str), ","]
        else:
            pieces.append(piece)
    return [sp.piece_to_id(piece) for piece in pieces]


def stock_encoder(run: Any) -> Callable[[str, str], np.ndarray]:
    """For timing only. It stops before the head, which favours it."""
    recipe = run.recipe.but(passes=run.recipe.albert.num_hidden_layers)
    full = Run(run.family, recipe, run.labels, run.encoder, run.weights).build()
    states = keras.Model(full.input, full.get_layer("narrow").output)
    inputs = {name: keras.Input([TOKENS], 1, name, "int32") for name in full.input}
    model = keras.models.clone_model(states, inputs, _stock_layer)
    converter = tf.lite.TFLiteConverter.from_concrete_functions(
        [
            tf.function(model).get_concrete_function(
                {x: tf.TensorSpec([1, TOKENS], tf.int32, x) for x in inputs}
            )
        ],
        model,
    )
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    with quiet_stderr():
        interpreter = Interpreter(model_content=converter.convert(), num_threads=1)
        interpreter.allocate_tensors()
    call, sp = interpreter.get_signature_runner(), run.encoder.pieces.processor
    start, separator = sp.piece_to_id("[CLS]"), sp.piece_to_id("[SEP]")

    def answer(text: str, aspect: str) -> np.ndarray:
        first = [start, *reference_ids(sp, text), separator]
        second = [*reference_ids(sp, aspect), separator]
        columns = first + second, [roles.TEXT] * len(first) + [roles.ASPECT] * len(second)
        ids, parts = (np.array([(x + [0] * TOKENS)[:TOKENS]], np.int32) for x in columns)
        return call(ids=ids, roles=parts)

    return answer


def _stock_layer(layer: Any) -> Any:
    if isinstance(layer, ChannelScale):
        return keras.layers.Identity()
    if isinstance(layer, Gelu):
        return keras.layers.Lambda(lambda x: tf.nn.gelu(x, layer.approximate))
    return layer
