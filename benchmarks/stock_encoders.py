"""Encoders the usual ways: a tokenizer outside the model, and a converter's dynamic int8."""

import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tfsent.layers.backend import keras, tf
from tfsent.layers.balanced import ChannelScale
from tfsent.layers.transformer import Gelu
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


def stock_albert(run: Any) -> Callable[[str, str], Any]:
    """Every pass, for timing only. It stops before the head, which favours it."""
    recipe = run.recipe.but(passes=run.recipe.encoder.num_hidden_layers)
    full = Run(run.family, recipe, run.labels, run.encoder, run.weights).build()
    call = _converted(keras.Model(full.input, full.get_layer("narrow").output))
    sp, (start, separator) = run.encoder.vocabulary.processor, run.encoder.vocabulary.markers

    def answer(text: str, aspect: str) -> Any:
        first = [start, *reference_ids(sp, text), separator]
        second = [*reference_ids(sp, aspect), separator]
        return call(first + second, [roles.TEXT] * len(first) + [roles.ASPECT] * len(second))

    return answer


def stock_classifier(run: Run, tokenizer: Any) -> Callable[[str], Any]:
    call = _converted(run.build())

    def answer(text: str) -> Any:
        ids = tokenizer.encode(text).ids
        return call(ids, [roles.TEXT] * len(ids))

    return answer


def onnx_classifier(name: str, tokenizer: Any, work: Path) -> Callable[[str], Any]:
    """ONNX Runtime's dynamic int8, on one thread, at each text's true length."""
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForSequenceClassification

    whole, small = work / "float32.onnx", work / "int8.onnx"
    if not small.exists():
        model = AutoModelForSequenceClassification.from_pretrained(name).eval()
        ids = torch.ones((1, 9), dtype=torch.int64)
        axes = {"ids": {1: "tokens"}}
        torch.onnx.export(model, ids, whole, input_names=["ids"], dynamic_axes=axes, dynamo=False)
        quantize_dynamic(whole, small)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(small, options)
    return lambda text: session.run(None, {"ids": np.array([tokenizer.encode(text).ids])})


def _converted(source: Any) -> Callable[[list[int], list[int]], Any]:
    """Through TensorFlow's converter, padded to `TOKENS`."""
    inputs = {name: keras.Input([TOKENS], 1, name, "int32") for name in source.input}
    model = keras.models.clone_model(source, inputs, _stock_layer)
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
    call = interpreter.get_signature_runner()

    def answer(*columns: list[int]) -> Any:
        ids, parts = (np.array([(x + [0] * TOKENS)[:TOKENS]], np.int32) for x in columns)
        return call(ids=ids, roles=parts)

    return answer


def _stock_layer(layer: Any) -> Any:
    if isinstance(layer, ChannelScale):
        return keras.layers.Identity()
    if isinstance(layer, Gelu):
        return keras.layers.Lambda(lambda x: tf.nn.gelu(x, layer.approximate))
    return layer
