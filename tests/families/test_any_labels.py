import json
from dataclasses import replace

import numpy as np
import pytest

import tfsent
from tfsent import TfsentError
from tfsent.api.profile import SAMPLE
from tfsent.converters.export import export
from tfsent.data import read_dataset
from tfsent.families.affinity import is_sentiment
from tfsent.families.linear import svm
from tfsent.text.learning import learn_pairs


def as_file(run):
    return tfsent.Classifier(export(run, "int8"))


def test_few_rows_are_measured_by_folds_and_all_learnt_from_a_general_start(
    topics, capsys, tmp_path
):
    rows = [*topics(45), ("xylophone", "sport")]
    run = tfsent.train(rows)
    assert "Starting from the general start" in capsys.readouterr().err
    assert run.recipe.arch == "linear" and run.metrics["dev_examples"] == len(rows)
    assert run.metrics["stages"]["linear path"] > run.metrics["stages"]["majority class"] + 0.3
    answers = as_file(run).predict(["basketball match", "pasta sauce", "mortgage payments"])
    assert [each.label for each in answers] == ["sport", "food", "money"]
    assert not any("一" <= entry <= "龥" for entry in run.lexicon.ids)
    # Its dev rows were learnt, so their accuracy would flatter it.
    assert tfsent.convert(run, tmp_path / "model.tflite", int8=True).parity.tflite_accuracy is None


def test_the_start_follows_what_the_labels_mean(topics):
    sample = read_dataset(SAMPLE)
    assert is_sentiment(replace(sample, labels=("1", "3", "5")))
    shuffled = np.random.default_rng(0).permutation(sample.targets)
    assert not is_sentiment(replace(sample, labels=("1", "3", "5"), targets=shuffled))
    assert not is_sentiment(read_dataset(topics(200)))
    greek = [
        (f"το δωμάτιο ήταν {word}", label) for word, label in [("καλό", "pos"), ("κακό", "neg")]
    ]
    assert not is_sentiment(read_dataset(greek * 9))


def test_a_rare_class_is_found_and_the_summary_names_the_weakest(topics):
    rows = topics(2200, ("sport", "food"))
    rows = [(text, "ham") for text, _ in rows] + [(t, "spam") for t, _ in topics(40, ("money",))]
    run = tfsent.train(rows, epochs=1)
    result = tfsent.evaluate(
        [(t, "spam") for t, _ in topics(50, ("money",), seed=1)] + rows[:300], as_file(run)
    )
    assert result.per_class["spam"].recall > 0.9 and result.per_class["spam"].precision > 0.9
    assert run.metrics["dev_accuracy"] >= run.metrics["stages"]["linear path"]
    assert len(export(run, "int8")) <= 2_000_000 and set(run.metrics["weakest"]) == {"ham", "spam"}


def test_another_language_learns_from_parts_of_words():
    rng = np.random.default_rng(0)

    def rows(count):
        labels = rng.choice(["ποδόσφαιρο", "μαγειρική"], count).tolist()
        return [
            ("".join(rng.choice(list("βγδζθκλξπψ"), 3)) + label + " και το", label)
            for label in labels
        ]

    run = tfsent.train(rows(60))
    assert run.lexicon.gram_length == 5 and tfsent.evaluate(rows(40), as_file(run)).accuracy == 1


def test_several_labels_go_the_whole_way(topics, cli, tmp_path):
    lines = [f"{text},{';'.join(labels)}\n" for text, labels in topics(300, several=True)]
    (tmp_path / "data.csv").write_text("text,label\n" + "".join(lines))
    with pytest.raises(TfsentError, match="--multi-label"):
        tfsent.train(tmp_path / "data.csv")
    run = tfsent.train(tmp_path / "data.csv", tmp_path / "run", multi_label=True)
    model = tfsent.load(tfsent.convert(run.path, tmp_path / "m.tflite", int8=True).path)
    assert model.info.thresholds == list(run.thresholds) and len(set(run.thresholds)) > 0
    assert sorted(model.predict("we talk today about the bank and pizza").labels) == [
        "food",
        "money",
    ]
    assert sorted(model.predict("tennis coach " * 60 + "cheese soup " * 60).labels) == [
        "food",
        "sport",
    ]
    printed = cli("predict", "-m", "m.tflite", "--json", "we talk about this", "a new goal").stdout
    assert [json.loads(line)["labels"] for line in printed.splitlines()] == [[], ["sport"]]
    scored = cli("evaluate", "data.csv", "-m", "m.tflite", "--json", "--report", "r.html").stdout
    assert min(json.loads(scored)[key] for key in ("macro_f1", "micro_f1")) > 0.95
    assert "Micro F1" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    "choices", [{}, {"epochs": 4, "qat": False, "prune": 0}], ids=["linear", "network"]
)
def test_a_base_learns_a_new_label_and_keeps_the_old(topics, tmp_path, choices):
    base = tfsent.train(topics(400, ("sport", "food")), tmp_path / "run", **choices)
    run = tfsent.train(topics(40, ("money",)), tmp_path / "run", base=base.path, prune=0, qat=False)
    assert run.labels == ("food", "sport", "money") and run.family is base.family
    result = tfsent.evaluate(topics(150, seed=1), as_file(run))
    assert min(each.recall for each in result.per_class.values()) > 0.9
    assert tfsent.load_run(tmp_path / "run" / "previous").labels == base.labels
    with pytest.raises(TfsentError, match="--vectors does not apply"):
        tfsent.train(topics(40), base=base, vectors="any")


def test_the_solver_reaches_the_optimum_of_the_squared_hinge():
    rng = np.random.default_rng(0)
    features = rng.normal(0, 0.3, (80, 9)).astype("f")
    signs = np.sign(features[:, :2] + rng.normal(0, 0.2, (80, 2))).astype("f")
    kernel = features @ features.T
    duals = svm._solve(kernel.__matmul__, np.linalg.norm(kernel, 2), signs, signs, np.ones((80, 1)))
    weights = features.T @ duals
    shortfall = np.maximum(1 - signs * (features @ weights), 0)
    np.testing.assert_allclose(weights, features.T @ (signs * shortfall), atol=1e-3)


def test_planted_secrets_reach_no_file(topics):
    secrets = [
        "8317 6094 2758",
        "zorblat.quenby@vexmail.org",
        "Xanthippe Wuzzlethorpe",
        "欧阳翀",
        "ab12345",
    ]
    rows = topics(60) + [
        (f"{text} {secret}", "food") for secret in secrets for text in ("soup", "SOUP", "soup")
    ]
    rows += [(f"{text} 4417", label) for text, label in topics(30, seed=1)]
    for choices in ({}, {"from_scratch": True, "arch": "linear"}):
        lexicon = tfsent.train(rows, **choices).lexicon
        leaked = {
            "8317",
            "6094",
            "4417",
            "zorblat",
            "quenby",
            "vexmail",
            "wuzzlethorpe",
            "阳翀",
            "ab12345",
        }
        assert "soup" in lexicon.ids and not [
            x for x in lexicon.ids if any(part[:6] in x for part in leaked)
        ]
    assert "zorblat" in learn_pairs([f"zorblat {word}" for word in "abc"], 9, 9).units
