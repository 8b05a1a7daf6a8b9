"""A Hugging Face encoder, and its classifier if it has one, as weights for the Keras one."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from tfsent.converters.hub_tokenizers import load_vocabulary
from tfsent.errors import TfsentError
from tfsent.hub import model_file, optional_file, read_json
from tfsent.layers.encoder_config import EncoderConfig
from tfsent.layers.weights import Weights
from tfsent.text import roles
from tfsent.text.subwords import MOST_POSITIONS, SubwordTokenizer

_WHAT_WORKS = "Use a BERT, DistilBERT, MiniLM or ALBERT"
_ACTIVATIONS = ("gelu", "gelu_new", "gelu_fast", "gelu_pytorch_tanh")
_DISTILBERT_NAMES = {
    "dim": "hidden_size",
    "hidden_dim": "intermediate_size",
    "n_heads": "num_attention_heads",
    "n_layers": "num_hidden_layers",
    "activation": "hidden_act",
}
_PARTS = ("project", "merge", "attention_norm", "expand", "contract", "output_norm")


@dataclass(frozen=True)
class _Layout:
    """What a checkpoint calls things."""

    layer: str
    parts: str
    """In the order of `_PARTS`."""
    projections: tuple[str, ...] = ("query", "key", "value")
    pooler: str = "pooler.dense"
    pooling: str = "tanh"


_LAYOUTS = {
    "bert": _Layout(
        "encoder.layer.{}.",
        "attention.self.{} attention.output.dense attention.output.LayerNorm"
        " intermediate.dense output.dense output.LayerNorm",
    ),
    "distilbert": _Layout(
        "transformer.layer.{}.",
        "attention.{} attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
        ("q_lin", "k_lin", "v_lin"),
        "pre_classifier",
        "relu",
    ),
    "albert": _Layout(
        "encoder.albert_layer_groups.0.albert_layers.0.",
        "attention.{} attention.dense attention.LayerNorm ffn ffn_output full_layer_layer_norm",
        pooler="pooler",
    ),
}


@dataclass(frozen=True)
class Pretrained:
    source: str
    described: dict[str, Any]
    """Its `config.json`."""
    config: EncoderConfig
    tokenizer: SubwordTokenizer
    weights: Weights

    @property
    def classifies(self) -> bool:
        return bool(self.config.pooler)

    def without_head(self) -> "Pretrained":
        kept = {
            k: v for k, v in self.weights.items() if not k.startswith(("pooler/", "classifier/"))
        }
        return replace(self, config=replace(self.config, pooler=""), weights=kept)


def load_pretrained(source: str) -> Pretrained:
    """`source` is a folder, or a model's name on the hub."""
    described = read_json(model_file(source, "config.json"))
    # The oldest configs name no type. If this is wrong, the weights will have other names.
    described.setdefault("model_type", "albert" if "embedding_size" in described else "bert")
    config = _config(source, described)
    positions = min(config.max_position_embeddings, MOST_POSITIONS)
    tokenizer = SubwordTokenizer(load_vocabulary(source), positions)
    if len(tokenizer.vocabulary) > config.vocab_size:
        raise TfsentError(f"{source} has more tokens than embeddings. Use its own tokenizer.")
    stored, layout = _read_safetensors(source), _LAYOUTS[described["model_type"]]
    classes = described.get("architectures") or ["ForSequenceClassification"]
    if "classifier.weight" in stored and classes[0].endswith("ForSequenceClassification"):
        config = replace(config, pooler=layout.pooling)
    try:
        weights = _weights(stored, config, layout)
    except KeyError as error:
        raise TfsentError(
            f"The weights of {source} lack {error}. {_WHAT_WORKS} as Transformers saves it."
        ) from error
    shapes = {
        "pieces/embeddings": (config.vocab_size, config.embedding_size),
        "positions/embeddings": (config.max_position_embeddings, config.embedding_size),
        f"expand{config.suffix(0)}/kernel": (config.hidden_size, config.intermediate_size),
    }
    deeper = layout.layer.format(config.num_hidden_layers)
    is_deeper = not config.shared and any(name.startswith(deeper) for name in stored)
    if is_deeper or any(weights[name].shape != shape for name, shape in shapes.items()):
        raise TfsentError(f"The weights in {source} do not match its config.json. Copy both again.")
    return Pretrained(source, described, config, tokenizer, weights)


def _config(source: str, described: dict[str, Any]) -> EncoderConfig:
    if (kind := described["model_type"]) not in _LAYOUTS:
        raise TfsentError(f"{source} is a {kind} model, which tfsent cannot read. {_WHAT_WORKS}.")
    given = {_DISTILBERT_NAMES.get(name, name): value for name, value in described.items()}
    if kind != "albert":
        given = {"hidden_act": "gelu"} | given | {"embedding_size": given.get("hidden_size")}
    given |= {"shared": kind == "albert", "pooler": ""}
    try:
        config = EncoderConfig(
            **{x.name: given[x.name] for x in fields(EncoderConfig) if x.name in given}
        )
    except TypeError as error:
        raise TfsentError(
            f"The config.json of {source} describes no encoder. {_WHAT_WORKS}."
        ) from error
    oddities = {
        f"the activation {config.hidden_act}": config.hidden_act not in _ACTIVATIONS,
        "several groups of layers": given.get("num_hidden_groups", 1) > 1
        or given.get("inner_group_num", 1) > 1,
        "relative positions": given.get("position_embedding_type", "absolute") != "absolute",
        "a decoder's attention": given.get("is_decoder"),
        "pruned heads": given.get("pruned_heads"),
        "code of its own": given.get("auto_map"),
        "quantized weights": given.get("quantization_config"),
    }
    for oddity in filter(oddities.get, oddities):
        raise TfsentError(
            f"{source} has {oddity}, which tfsent cannot read. {_WHAT_WORKS} without."
        )
    return config


def _read_safetensors(source: str) -> Weights:
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    if whole := optional_file(source, "model.safetensors"):
        files = [whole]
    elif shards := read_json(optional_file(source, "model.safetensors.index.json")):
        files = [model_file(source, name) for name in {*shards["weight_map"].values()}]
    else:
        raise TfsentError(
            f"{source} has no model.safetensors. tfsent reads no other weights, since a .bin file"
            " can run code. Load the model in Transformers and save it with `save_pretrained`."
        )
    stored: Weights = {}
    for file in files:
        try:
            stored |= load_file(file)
        except SafetensorError as error:
            raise TfsentError(f"Cannot read {file} ({error}). Download it again.") from error

    def plain(name: str) -> str:
        first, _, rest = name.partition(".")
        name = rest if first in _LAYOUTS else name
        return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")

    return {plain(name): values for name, values in stored.items()}


def _weights(stored: Weights, config: EncoderConfig, layout: _Layout) -> Weights:
    layers = {"embedding_norm": ["embeddings.LayerNorm"]}
    if config.shared:
        layers["widen"] = ["encoder.embedding_hidden_mapping_in"]
    if config.pooler:
        layers |= {"pooler": [layout.pooler], "classifier": ["classifier"]}
    for index in range(config.num_hidden_layers):
        for ours, theirs in zip(_PARTS, layout.parts.split(), strict=True):
            spellings = dict.fromkeys(map(theirs.format, layout.projections))
            layers[ours + config.suffix(index)] = [
                layout.layer.format(index) + x for x in spellings
            ]

    # DistilBERT has no segments, and some encoders have one.
    segments = stored.get("embeddings.token_type_embeddings.weight")
    segments = np.zeros((1, config.embedding_size)) if segments is None else segments
    second = roles.mask(roles.ASPECT, roles.END).astype(int) * (len(segments) > 1)
    weights = {
        "pieces/embeddings": stored["embeddings.word_embeddings.weight"],
        "positions/embeddings": stored["embeddings.position_embeddings.weight"],
        "segments/embeddings": segments[second],
    }
    for layer, parts in layers.items():
        names = ("gamma", "beta") if "norm" in layer else ("kernel", "bias")
        for name, theirs in zip(names, ("weight", "bias"), strict=True):
            weights[f"{layer}/{name}"] = np.concatenate([stored[f"{x}.{theirs}"] for x in parts]).T
    return {name: np.ascontiguousarray(values, np.float32) for name, values in weights.items()}
