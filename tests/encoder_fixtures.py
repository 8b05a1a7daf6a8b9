"""Tiny random encoders, and aspect data whose labels follow from a rule."""

import io
import json
import random

import numpy as np
import pytest

THINGS = ["food", "service", "wine", "staff", "music"]
OPINIONS = {"positive": ["great", "lovely"], "negative": ["awful", "slow"]}
_WIDTH, _EMBEDDING, _INNER = 32, 16, 48
_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"
TOKENS = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"[].,!'#房间很好差ᄒÉ", "##ᅡ", "##ᆫ", *_LETTERS],
    *(f"##{letter}" for letter in _LETTERS),
    *[*THINGS, "great", "lovely", "awful", "slow", "the", "The", "was", "day", "##ing", "##ly"],
]
_SHARED = "albert.encoder.albert_layer_groups.0.albert_layers.0."
_ALBERT_SHAPES = {
    "albert.embeddings.word_embeddings": (80, _EMBEDDING),
    "albert.embeddings.position_embeddings": (512, _EMBEDDING),
    "albert.embeddings.token_type_embeddings": (2, _EMBEDDING),
    "albert.embeddings.LayerNorm": (_EMBEDDING,),
    "albert.encoder.embedding_hidden_mapping_in": (_WIDTH, _EMBEDDING),
    **{f"{_SHARED}attention.{x}": (_WIDTH, _WIDTH) for x in ("query", "key", "value", "dense")},
    f"{_SHARED}attention.LayerNorm": (_WIDTH,),
    f"{_SHARED}ffn": (_INNER, _WIDTH),
    f"{_SHARED}ffn_output": (_WIDTH, _INNER),
    f"{_SHARED}full_layer_layer_norm": (_WIDTH,),
}


@pytest.fixture(scope="session")
def english_rows():
    rng, rows = random.Random(0), []
    for number in range(60):
        label, thing = rng.choice(list(OPINIONS)), rng.choice(THINGS)
        rows.append(
            (f"The {thing} was {rng.choice(OPINIONS[label])}, on day {number}.", thing, label)
        )
    return rows


@pytest.fixture(scope="session")
def tiny_albert(tmp_path_factory, english_rows):
    sentencepiece = pytest.importorskip("sentencepiece")
    from safetensors.numpy import save_file

    folder, model = tmp_path_factory.mktemp("albert"), io.BytesIO()
    lines = [text.lower() for text, _, _ in english_rows] + ["but it's quick; jazz, b x h!"] * 3
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=80,
        hard_vocab_limit=False,
        character_coverage=1.0,
        control_symbols=["[CLS]", "[SEP]", "[MASK]"],
        user_defined_symbols=['"', ".", "-"],
        pad_id=0,
        unk_id=1,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    (folder / "spiece.model").write_bytes(model.getvalue())
    config = {
        "vocab_size": 80,
        "embedding_size": _EMBEDDING,
        "hidden_size": _WIDTH,
        "intermediate_size": _INNER,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
        "max_position_embeddings": 512,
    }
    (folder / "config.json").write_text(json.dumps(config))
    save_file(_random_weights(_ALBERT_SHAPES), folder / "model.safetensors")
    return folder


@pytest.fixture(scope="session")
def make_bert(tmp_path_factory):
    """Makes a folder as Transformers saves one, with a head if it is given labels."""
    from safetensors.numpy import save_file

    def make(labels=(), positions=512, **config):
        folder = tmp_path_factory.mktemp("bert")
        (folder / "vocab.txt").write_text("\n".join(TOKENS), encoding="utf-8")
        layer = {
            **{f"attention.self.{x}": (_WIDTH, _WIDTH) for x in ("query", "key", "value")},
            "attention.output.dense": (_WIDTH, _WIDTH),
            "attention.output.LayerNorm": (_WIDTH,),
            "intermediate.dense": (_INNER, _WIDTH),
            "output.dense": (_WIDTH, _INNER),
            "output.LayerNorm": (_WIDTH,),
        }
        shapes = {
            "embeddings.word_embeddings": (len(TOKENS), _WIDTH),
            "embeddings.position_embeddings": (positions, _WIDTH),
            "embeddings.token_type_embeddings": (2, _WIDTH),
            "embeddings.LayerNorm": (_WIDTH,),
            **{f"encoder.layer.0.{name}": shape for name, shape in layer.items()},
            "pooler.dense": (_WIDTH, _WIDTH),
        }
        shapes |= {"classifier": (len(labels), _WIDTH)} if labels else {}
        save_file(_random_weights(shapes), folder / "model.safetensors")
        usual = {
            "model_type": "bert",
            "architectures": ["BertForSequenceClassification" if labels else "BertModel"],
            "id2label": dict(enumerate(labels)),
            "vocab_size": len(TOKENS),
            "hidden_size": _WIDTH,
            "intermediate_size": _INNER,
            "num_attention_heads": 2,
            "num_hidden_layers": 1,
            "max_position_embeddings": positions,
        }
        (folder / "config.json").write_text(json.dumps(usual | config))
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_bert(make_bert):
    return make_bert()


def _random_weights(shapes):
    rng, weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = rng.normal(len(shape) == 1, 0.15, shape)
        weights[f"{name}.bias"] = rng.normal(0, 0.05, shape[0])
    return {name: values.astype(np.float32) for name, values in weights.items()}
