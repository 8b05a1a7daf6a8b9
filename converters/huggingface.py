"""A Hugging Face ALBERT, as weights for the Keras one."""

import json
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from tfsent.errors import TfsentError
from tfsent.hub import model_file
from tfsent.layers.albert_config import AlbertConfig
from tfsent.layers.weights import Weights
from tfsent.text import roles
from tfsent.text.piece_ops import SLOTS
from tfsent.text.pieces import Pieces

_ACTIVATIONS = ("gelu", "gelu_new", "gelu_fast", "gelu_pytorch_tanh")
_SHARED = "encoder.albert_layer_groups.0.albert_layers.0."
_LAYERS = {
    "embedding_norm": ["embeddings.LayerNorm"],
    "widen": ["encoder.embedding_hidden_mapping_in"],
    "project": [f"{_SHARED}attention.{part}" for part in ("query", "key", "value")],
    "merge": [f"{_SHARED}attention.dense"],
    "attention_norm": [f"{_SHARED}attention.LayerNorm"],
    "expand": [f"{_SHARED}ffn"],
    "contract": [f"{_SHARED}ffn_output"],
    "output_norm": [f"{_SHARED}full_layer_layer_norm"],
}


@dataclass(frozen=True)
class Albert:
    config: AlbertConfig
    pieces: Pieces
    weights: Weights


def load_albert(source: str) -> Albert:
    """`source` is a folder, or a model's name on the hub."""
    config = _read_config(model_file(source, "config.json"))
    pieces = Pieces.load(model_file(source, "spiece.model"))
    if len(pieces) > config.vocab_size:
        raise TfsentError(f"{source} has more pieces than embeddings. Use its own spiece.model.")
    weights = _read_weights(model_file(source, "model.safetensors"))
    shapes = {
        "pieces/embeddings": (config.vocab_size, config.embedding_size),
        "positions/embeddings": (config.max_position_embeddings, config.embedding_size),
        "expand/kernel": (config.hidden_size, config.intermediate_size),
    }
    if any(weights[name].shape != shape for name, shape in shapes.items()):
        raise TfsentError(f"The weights in {source} do not match its config.json. Copy both again.")
    return Albert(config, pieces, weights)


def _read_config(path: Path) -> AlbertConfig:
    try:
        given = json.loads(path.read_text(encoding="utf-8"))
        known = {
            field.name: given[field.name] for field in fields(AlbertConfig) if field.name in given
        }
        config = AlbertConfig(**known)
    except (ValueError, TypeError) as error:
        raise TfsentError(f"{path} does not describe an ALBERT ({error}). Use one.") from error
    groups = given.get("num_hidden_groups", 1) * given.get("inner_group_num", 1)
    if groups != 1 or config.hidden_act not in _ACTIVATIONS:
        raise TfsentError(
            f"{path} has {groups} distinct layer(s) with {config.hidden_act}. Use an ALBERT with "
            "one shared layer and GELU, as all the published ones are."
        )
    if config.max_position_embeddings < max(SLOTS.values()):
        raise TfsentError(f"{path} allows too few tokens. Use an ALBERT with 512 positions.")
    return config


def _read_weights(path: Path) -> Weights:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    def read(name: str) -> np.ndarray:
        return stored[name].astype(np.float32)

    try:
        stored = {name.removeprefix("albert."): value for name, value in load_file(path).items()}
        segments = roles.mask(roles.ASPECT, roles.END).astype(int)
        weights = {
            "pieces/embeddings": read("embeddings.word_embeddings.weight"),
            "positions/embeddings": read("embeddings.position_embeddings.weight"),
            "segments/embeddings": read("embeddings.token_type_embeddings.weight")[segments],
        }
        for layer, parts in _LAYERS.items():
            ours = ("gamma", "beta") if layer.endswith("norm") else ("kernel", "bias")
            for name, theirs in zip(ours, ("weight", "bias"), strict=True):
                joined = np.concatenate([read(f"{part}.{theirs}") for part in parts])
                weights[f"{layer}/{name}"] = np.ascontiguousarray(joined.T)
        return weights
    except (SafetensorError, KeyError, TypeError) as error:
        raise TfsentError(
            f"Cannot read ALBERT's weights from {path} ({error}). Download the model again."
        ) from error
