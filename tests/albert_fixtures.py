"""A tiny random ALBERT, and aspect data whose labels follow from a rule."""

import io
import json
import random

import numpy as np
import pytest

THINGS = ["food", "service", "wine", "staff", "music"]
OPINIONS = {"positive": ["great", "lovely"], "negative": ["awful", "slow"]}
_WIDTH, _EMBEDDING, _INNER = 32, 16, 48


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
    save_file(_random_weights(), folder / "model.safetensors")
    return folder


def _random_weights():
    shared = "encoder.albert_layer_groups.0.albert_layers.0."
    shapes = {
        "embeddings.word_embeddings": (80, _EMBEDDING),
        "embeddings.position_embeddings": (512, _EMBEDDING),
        "embeddings.token_type_embeddings": (2, _EMBEDDING),
        "embeddings.LayerNorm": (_EMBEDDING,),
        "encoder.embedding_hidden_mapping_in": (_WIDTH, _EMBEDDING),
        **{f"{shared}attention.{x}": (_WIDTH, _WIDTH) for x in ("query", "key", "value", "dense")},
        f"{shared}attention.LayerNorm": (_WIDTH,),
        f"{shared}ffn": (_INNER, _WIDTH),
        f"{shared}ffn_output": (_WIDTH, _INNER),
        f"{shared}full_layer_layer_norm": (_WIDTH,),
    }
    rng, weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        weights[f"albert.{name}.weight"] = rng.normal(len(shape) == 1, 0.15, shape)
        weights[f"albert.{name}.bias"] = rng.normal(0, 0.05, shape[0])
    return {name: values.astype(np.float32) for name, values in weights.items()}
