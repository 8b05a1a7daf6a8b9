"""`tfsent convert NAME`."""

import json
from pathlib import Path

import numpy as np
import pytest
from encoder_fixtures import TOKENS

pytest.importorskip("tf_keras")

from safetensors.numpy import load_file, save_file

import tfsent
from tfsent.converters.export import export
from tfsent.converters.huggingface import load_pretrained
from tfsent.families.transformer.importing import as_classifier, bundled_texts

TEXTS = ["The food was great!", "", "Awful wine [SEP] 房间很差", "slowly, " * 9, "the day " * 50]
FEW = [(text, "a") for text in TEXTS if text]
SHAPE = {"hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2}


def converted(folder, precision="float32", **options):
    return tfsent.Classifier(
        export(as_classifier(load_pretrained(str(folder)), **options), precision)
    )


@pytest.mark.parametrize("kind", ["Bert", "DistilBert", "Albert"])
def test_a_float32_file_answers_as_pytorch_does(kind, tiny_albert, tmp_path):
    torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
    if kind == "Albert":
        tokenizer = transformers.AlbertTokenizer.from_pretrained(tiny_albert)
    else:
        vocab = {token: index for index, token in enumerate(TOKENS)}
        tokenizer = transformers.BertTokenizer(vocab, do_lower_case=kind != "Bert")
    shape = SHAPE | {"embedding_size": 8, "num_hidden_layers": 2}
    if kind == "DistilBert":
        shape = {"dim": 16, "hidden_dim": 24, "n_heads": 2, "n_layers": 2}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(tokenizer), num_labels=3, initializer_range=0.4, **shape
    )
    torch.manual_seed(0)
    reference = getattr(transformers, f"{kind}ForSequenceClassification")(config).eval()
    for each in (reference, tokenizer):
        each.save_pretrained(tmp_path)
    batch = tokenizer(TEXTS, padding=True, return_tensors="pt", split_special_tokens=True)
    with torch.no_grad():
        expected = reference(batch.input_ids, batch.attention_mask).logits.softmax(1).numpy()
    assert np.ptp(expected, axis=0).max() > 0.02
    np.testing.assert_allclose(converted(tmp_path).probabilities(TEXTS), expected, atol=1e-4)


@pytest.mark.parametrize("labels", [("negative", "neutral", "positive"), ("spam",)])
def test_text_beyond_the_positions_is_read_in_windows(make_bert, labels):
    run = as_classifier(load_pretrained(str(make_bert(labels, positions=30))))
    filler = "the day " * 40
    texts = [filler + "great wine", filler + "awful 房间", *("food " * n for n in (28, 29, 900))]
    scores = tfsent.Classifier(export(run, "float32")).probabilities(texts)
    np.testing.assert_allclose(scores, run.probabilities(texts), atol=1e-5)
    assert np.abs(scores[0] - scores[1]).max() > 1e-4


def test_labels_and_their_kind_come_from_the_config(make_bert):
    assert converted(make_bert(("SPAM", "ham"))).labels == ("SPAM", "ham")
    several = converted(make_bert(("a", "b"), problem_type="multi_label_classification"))
    assert several.info.task == "multi-label"
    assert abs(several.probabilities(TEXTS).sum(axis=1) - 1).max() > 0.01
    assert converted(make_bert(("toxic",))).probabilities(TEXTS).max() < 0.99


def test_labels_can_be_named(make_bert, capsys):
    model = load_pretrained(str(make_bert(("LABEL_0", "LABEL_1"))))
    assert as_classifier(model).labels == ("LABEL_0", "LABEL_1")
    assert "--labels" in capsys.readouterr().err
    for names in ("ham, spam", "1=spam,0=ham", "LABEL_0=ham,LABEL_1=spam", ["ham", "spam"]):
        assert as_classifier(model, names).labels == ("ham", "spam")
    for names in ("ham", "ham,ham", "ham,", "0=ham,2=spam"):
        with pytest.raises(tfsent.TfsentError, match="different name for each"):
            as_classifier(model, names)


def test_the_command_writes_a_file_that_verifies(cli, make_bert, tmp_path):
    folder = make_bert(("LABEL_0", "LABEL_1"))
    result = cli("convert", folder, "--int8", "--labels", "ham,spam", without=["transformers"])
    assert "ham, spam" in result.stdout, result.stderr
    assert tfsent.verify(folder, tmp_path / "model.tflite", FEW).passed


def test_parity_text_is_in_the_tokenizers_language(make_bert):
    texts = bundled_texts(as_classifier(load_pretrained(str(make_bert(("a", "b"))))))
    assert len(texts) > 100 and all("，" not in text for text in texts)


def test_a_layer_that_int8_would_ruin_is_kept_wider(make_bert, tmp_path):
    folder = make_bert(("a", "b"))
    weights = load_file(folder / "model.safetensors")
    # Large weights that cancel: what decides the answer is under one int8 step.
    weights["classifier.weight"] = weights["classifier.weight"] * 5 + np.linspace(
        -900, 900, 32, dtype="f"
    )
    save_file(weights, folder / "model.safetensors")
    made = tfsent.convert(folder, tmp_path / "model.tflite", int8=True, data=FEW)
    assert made.parity.passed and made.wide[0] == "classifier" and len(made.wide) < 5


def test_a_file_of_one_graph_holds_wordpiece(make_bert, tmp_path):
    made = tfsent.convert(make_bert(("a", "b")), tmp_path / "flat.tflite", length=40, data=FEW)
    assert tfsent.load(made.path).info.layout == "flat" and made.parity.max_difference < 1e-4


BPE = {"model": {"type": "BPE", "vocab": {}, "merges": [], "continuing_subword_prefix": ""}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", {"model_type": "roberta"}, "a roberta model.*Use a BERT"),
        ("config.json", {"architectures": ["BertForMaskedLM"]}, "no trained head.*--base"),
        ("config.json", {"architectures": ["BertForTokenClassification"]}, "no trained head"),
        ("config.json", {"problem_type": "regression"}, "predicts a number"),
        ("config.json", {"position_embedding_type": "relative_key"}, "relative positions"),
        ("config.json", {"hidden_act": "relu"}, "activation relu"),
        ("config.json", {"hidden_size": 64}, "do not match its config.json"),
        ("config.json", {"num_hidden_layers": 2}, "lack .encoder.layer.1"),
        ("config.json", {"id2label": {"0": "a"}}, "2 outputs and 1 labels"),
        ("config.json", "{", "damaged"),
        ("model.safetensors", "cut", "Cannot read"),
        ("model.safetensors", None, "no model.safetensors.*save_pretrained"),
        ("vocab.txt", None, "no tokenizer.json, vocab.txt"),
        ("vocab.txt", "[UNK]\na", r"without \[CLS\]"),
        ("tokenizer_config.json", {"tokenizer_class": "BertJapaneseTokenizer"}, "BertJapanese"),
        ("tokenizer.json", BPE, "a BPE tokenizer.*WordPiece"),
        ("added_tokens.json", {"covid": 99}, "added to its vocabulary, such as 'covid'"),
    ],
)
def test_what_cannot_be_converted_is_refused_by_name(make_bert, tmp_path, name, content, message):
    file = make_bert(("a", "b")) / name
    if content is None:
        file.unlink()
    elif isinstance(content, dict):
        file.write_text(
            json.dumps((json.loads(file.read_text()) if file.exists() else {}) | content)
        )
    else:
        file.write_text(content)
    with pytest.raises(tfsent.TfsentError, match=message):
        tfsent.convert(file.parent, tmp_path / "model.tflite")
    assert not Path(tmp_path / "model.tflite").exists()
