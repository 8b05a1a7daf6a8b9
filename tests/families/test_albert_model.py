import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("tf_keras")

from tfsent.converters.export import export
from tfsent.converters.huggingface import load_pretrained
from tfsent.errors import TfsentError
from tfsent.families.transformer import FAMILY
from tfsent.families.transformer.importing import as_start
from tfsent.families.transformer.levelling import levelled
from tfsent.layers.backend import keras
from tfsent.layers.inputs import Inputs
from tfsent.layers.weights import read_weights
from tfsent.runtime.classifier import Classifier
from tfsent.text import roles

TEXTS = ["The food was great, but the service was slow.", "Awful wine", "", "1.2." * 20]
ASPECTS = ["service", "wine", "food", ""]


def untrained(source):
    recipe = FAMILY.recipe().but(task="aspect", hidden=8)
    return as_start(load_pretrained(str(source)), recipe, ("a", "b", "c"))


def batch_of(run, count):
    return Inputs(run.encoder.encode(TEXTS, ASPECTS)).padded(np.arange(count))


@pytest.fixture(scope="module")
def run(tiny_albert):
    start = untrained(tiny_albert)
    return replace(start, weights=read_weights(start.build()))


def test_hidden_states_are_those_of_transformers():
    torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
    run = untrained("albert/albert-base-v2")
    model, batch = run.build(), batch_of(run, 2)
    ours = keras.Model(model.input, model.get_layer("output_norm").get_output_at(-1))(batch)
    is_real = batch["roles"] != roles.PADDING
    with torch.no_grad():
        theirs = transformers.AlbertModel.from_pretrained("albert/albert-base-v2").eval()(
            input_ids=torch.tensor(batch["ids"]).long(),
            attention_mask=torch.tensor(is_real).long(),
            token_type_ids=torch.tensor(batch["roles"] >= roles.ASPECT).long(),
        )
    assert np.abs(ours.numpy() - theirs.last_hidden_state.numpy())[is_real].max() < 1e-4


def test_the_file_answers_as_keras_does_whatever_the_length(run):
    dense, long = "…" * 300, "the music was lovely " * 40 + "but the staff was slow"
    texts, aspects = [*TEXTS, dense, long, long], [*ASPECTS, "food", "staff", "price"]
    assert not run.encoder.fits(dense, "food")
    answers = Classifier(export(run, "float32")).probabilities(texts, aspects)
    np.testing.assert_allclose(answers, run.probabilities(texts, aspects), atol=1e-5)


def test_a_signature_with_too_few_slots_gives_no_answer(run):
    from ai_edge_litert.interpreter import Interpreter

    call = Interpreter(model_content=export(run, "int8")).get_signature_runner("text_512")
    for text, fits in (("ok", 1), ("…" * 300, 0)):
        codepoints = np.array([text], "U512").view(np.int32)
        answer = call(codepoints=codepoints, aspect=np.array(["food"], "U64").view(np.int32))
        assert answer["fits"].tolist() == [fits]
        assert answer["probabilities"].sum() == pytest.approx(fits)


def test_more_passes_store_no_more_weights(run):
    deep = replace(run, recipe=run.recipe.but(passes=9))
    shared = run.weights["expand/kernel"].T.tobytes()
    assert export(deep, "float32").count(shared) == 1


def test_balancing_keeps_the_answers_and_rescues_int8(run):
    weights = {name: values.copy() for name, values in run.weights.items()}
    # One channel a thousand times too large, which the next layer scales back.
    weights["embedding_norm/gamma"][0] *= 1000
    weights["widen/kernel"][0] /= 1000
    spiky = replace(run, weights=weights)
    expected, balanced = spiky.probabilities(TEXTS, ASPECTS), levelled(spiky, TEXTS, ASPECTS)

    def error(run, precision):
        answers = Classifier(export(run, precision, lean=True)).probabilities(TEXTS, ASPECTS)
        return np.abs(answers - expected).max()

    assert error(balanced, "float32") < 1e-4
    assert error(balanced, "int8") < error(spiky, "int8") / 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", "{}", "describes no encoder"),
        ("config.json", {"num_hidden_groups": 2}, "several groups"),
        ("config.json", {"hidden_size": 64}, "config.json"),
        ("model.safetensors", "cut", "Cannot read"),
        ("spiece.model", "cut", "is damaged"),
        ("spiece.model", None, "or spiece.model"),
    ],
)
def test_a_folder_that_is_no_albert_is_explained(tiny_albert, tmp_path, name, content, message):
    file = shutil.copytree(tiny_albert, tmp_path / "albert") / name
    if content is None:
        file.unlink()
    elif isinstance(content, dict):
        file.write_text(json.dumps(json.loads(file.read_text()) | content))
    else:
        file.write_text(content)
    with pytest.raises(TfsentError, match=message):
        load_pretrained(str(file.parent))
