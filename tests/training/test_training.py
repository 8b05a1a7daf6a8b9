import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

import tfsent
from tfsent import TfsentError
from tfsent.api.profile import SAMPLE
from tfsent.data import read_dataset
from tfsent.families.vectors import fill_from_vectors
from tfsent.runs.folder import save_run, training_in
from tfsent.text.learning import learn_words
from tfsent.training import trainer
from tfsent.training.batches import Examples
from tfsent.training.calibration import best_temperature

QUICK = {"arch": "char-cnn", "prune": 0, "qat": False, "epochs": 4}


def same_weights(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)


def test_learns_prunes_and_ends_on_the_int8_grid(trained):
    stages = ["majority class", "linear path", "trained", "pruned", "quantized", "both paths"]
    assert list(trained.metrics["stages"]) == stages
    assert trained.metrics["dev_accuracy"] == 1 and trained.sparsity >= 0.4
    assert_on_the_grid(trained, 0.4)


def assert_on_the_grid(run, sparsity):
    for name, values in run.weights.items():
        if name.endswith(("kernel", "embeddings")):
            steps = values / np.abs(values).max() * 127
            np.testing.assert_allclose(steps, np.rint(steps), atol=1e-3, err_msg=name)
            assert np.mean(values == 0) >= sparsity - 0.01, name


def test_tfmot_prunes_and_quantizes_while_the_weights_go_on_learning(reviews, monkeypatch):
    """This family is not pruned or rounded at once afterwards, which would hide a missing phase."""
    fit, seen = trainer.Trainer.fit, {}

    def watched(self, run, phase, learner=None):
        wrappers = {type(layer).__name__ for layer in learner.model.layers} if learner else ()
        seen[phase.title] = wrappers, fit(self, run, phase, learner)
        return seen[phase.title][1]

    monkeypatch.setattr(trainer.Trainer, "fit", watched)
    run = tfsent.train(reviews, **QUICK | {"prune": 0.5, "qat": True})
    assert (
        "PruneLowMagnitude" in seen["Pruning"][0] and "QuantizeWrapperV2" in seen["Quantizing"][0]
    )
    assert_on_the_grid(run, 0.5)
    pruned, quantized = (seen[title][1][0].weights for title in ("Pruning", "Quantizing"))
    assert np.mean(pruned["conv_2/kernel"] == 0) == pytest.approx(0.5, abs=0.01)
    assert not quantized["conv_2/kernel"][pruned["conv_2/kernel"] == 0].any()
    assert not np.array_equal(pruned["conv_2/bias"], quantized["conv_2/bias"])


def test_the_callers_random_generators_are_left_alone(reviews, tmp_path):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]

    before = states()
    tfsent.convert(tfsent.train(reviews, **QUICK), tmp_path / "model.tflite")
    assert states() == before


def test_the_seed_decides_the_model(trained, reviews):
    again = tfsent.train(reviews, from_scratch=True, prune=0.4, epochs=6)
    assert same_weights(again.weights, trained.weights)
    first, second = (tfsent.train(reviews, seed=seed, **QUICK) for seed in (1, 2))
    assert not same_weights(first.weights, second.weights)


@pytest.mark.parametrize("choices", [{"arch": "ggru"}, {"arch": "char-cnn", "widths": (2,)}])
def test_each_half_goes_the_whole_way(reviews, tmp_path, choices):
    run = tfsent.train(reviews, epochs=6, **choices)
    assert tfsent.convert(run, tmp_path / "model.tflite", int8=True).parity.tflite_accuracy == 1


def test_the_l2_term_shrinks_the_weights(reviews):
    plain, held = (
        tfsent.train(reviews, l2=l2, **QUICK).weights["conv_2/kernel"] for l2 in (0, 0.1)
    )
    assert np.abs(held).mean() < np.abs(plain).mean() / 2


def test_probability_columns_are_learnt_as_probabilities(reviews, tmp_path):
    lines = [f"{text},{'0.3,0.7' if label == 'positive' else '0.9,0.1'}" for text, label in reviews]
    (path := tmp_path / "soft.csv").write_text(
        "\n".join(["text,negative,positive", *lines]), "utf-8"
    )
    run = tfsent.train(path, **{**QUICK, "epochs": 20})
    positive = run.probabilities(["房间和早餐很好", "房间和早餐很差"])[:, 1]
    assert positive == pytest.approx([0.7, 0.1], abs=0.07)


def test_fine_tuning_fits_new_labels_and_words(capsys):
    sample = read_dataset(SAMPLE)
    stars = {"negative": "1", "neutral": "3", "positive": "5"}
    rows = [
        (t + "，鲲鹏", "star" + stars[sample.labels[c]])
        for t, c in zip(sample.texts, sample.classes, strict=True)
    ]
    run = tfsent.train(rows[::3], dev=rows[1::3], epochs=2)
    stages = run.metrics["stages"]
    assert run.labels == ("star1", "star3", "star5")
    assert run.metrics["dev_accuracy"] >= stages["starting model"] > stages["majority class"] + 0.3
    assert "Starting from the bundled model" in capsys.readouterr().err
    assert "鲲鹏" in run.lexicon.words


def test_a_model_worse_than_its_start_is_not_returned(reviews):
    backwards = [
        (text, "positive" if label == "negative" else "negative") for text, label in reviews
    ]
    # Pruning always keeps its last weights, so nothing before the final guard can save this run.
    run = tfsent.train(backwards, dev=reviews[:50], epochs=1, learning_rate=0.2, qat=False)
    stages = run.metrics["stages"]
    assert stages["trained"] > 0.9, "the start competes with each epoch"
    assert stages["pruned"] < 0.5 and run.metrics["kept"] == "starting model"
    assert tfsent.evaluate(reviews[:50], run).accuracy == stages["starting model"] > 0.9


def test_english_starts_warm_and_leaves_chinese_out(capsys):
    verdicts = {"great": "positive", "lovely": "positive", "awful": "negative", "rude": "negative"}
    things = ["food", "staff", "room", "view", "bed", "bar", "pool", "desk"]
    rows = [
        (f"The {thing} was {word}.", label) for word, label in verdicts.items() for thing in things
    ]
    run = tfsent.train(rows, prune=0, qat=False, epochs=3)
    assert (
        "Starting from the bundled model" in capsys.readouterr().err and "好" not in run.lexicon.ids
    )
    unseen = ["EXCELLENT food", "a huge disappointment"]
    assert run.probabilities(unseen).argmax(axis=1).tolist() == [1, 0]


def test_a_second_training_in_one_folder_is_refused(reviews, tmp_path):
    with training_in(tmp_path / "run"), pytest.raises(TfsentError, match="Another training"):
        tfsent.train(reviews, tmp_path / "run", **QUICK)


def test_an_interrupted_training_keeps_the_old_run_and_resumes(
    trained, reviews, tmp_path, monkeypatch, capsys
):
    folder = shutil.copytree(trained.path, tmp_path / "run")
    (folder / "notes.txt").write_text("mine")
    save, steps = trainer.Checkpoint.save, []

    def save_then_stop(checkpoint, path):
        save(checkpoint, path)
        steps.append(checkpoint.step)
        if len(steps) == 9:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(trainer.Checkpoint, "save", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        tfsent.train(reviews, folder, **QUICK)
    assert same_weights(tfsent.load_run(folder).weights, trained.weights)

    assert tfsent.train(reviews, folder, **QUICK).metrics["dev_accuracy"] == 1
    assert "resuming at step 9" in capsys.readouterr().err and steps == list(
        range(1, steps[-1] + 1)
    )
    assert tfsent.load_run(folder).recipe.arch == "char-cnn"
    assert same_weights(tfsent.load_run(folder / "previous").weights, trained.weights)
    kinds = sorted(file.name.split("-")[0] for file in folder.iterdir())
    assert kinds == ["dev", "notes.txt", "previous", "run.json", "tokenizer", "weights"]


@pytest.mark.parametrize(
    ("rows", "choices", "message"),
    [
        ([(f"好{n}", "positive") for n in range(30)], {}, "another class"),
        ([("好", "positive"), ("差", "negative")], {}, "too few"),
        (None, {"prune": 1.5}, "--prune must be"),
        (None, {"arch": "bert"}, "--arch must be one of"),
        (None, {"arch": "light-bigru"}, "needs aspects"),
        (None, {"stop_words": "missing.txt"}, "stop words"),
    ],
)
def test_refuses_what_cannot_train_and_leaves_nothing(reviews, tmp_path, rows, choices, message):
    with pytest.raises(TfsentError, match=message):
        tfsent.train(rows or reviews, tmp_path / "run", **choices)
    assert not list(tmp_path.iterdir())


def test_refuses_a_folder_that_it_did_not_make(reviews, tmp_path):
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(TfsentError, match="not a tfsent run"):
        tfsent.train(reviews, tmp_path)
    assert (tmp_path / "run.json").read_text() == "{}"


def test_a_run_with_a_pickle_or_a_newer_format_is_refused(trained, tmp_path):
    folder = save_run(replace(trained, weights={"x": np.array([print], object)}), tmp_path).path
    with pytest.raises(TfsentError, match="damaged"):
        tfsent.load_run(folder)
    manifest = folder / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 9}))
    with pytest.raises(TfsentError, match="format 9"):
        tfsent.load_run(folder)


def test_the_temperature_that_made_the_labels_is_found():
    probabilities = np.random.default_rng(0).dirichlet([0.3] * 3, 500)
    softer = probabilities ** (1 / 2)
    assert best_temperature(probabilities, softer / softer.sum(1, keepdims=True)) == pytest.approx(
        2, rel=0.03
    )


@pytest.mark.parametrize("kind", ["word2vec", "word2vec without a header", "hugging face"])
def test_vectors_fill_units_and_the_words_made_of_them(tmp_path, kind):
    vectors = {"房": [1, 0], "间": [0, 1], "好": [-1, -1]}
    if kind == "hugging face":
        from safetensors.numpy import save_file

        source = tmp_path
        (source / "vocab.txt").write_text("\n".join(vectors), "utf-8")
        weights = {"bert.embeddings.word_embeddings.weight": np.float32(list(vectors.values()))}
        save_file(weights, source / "model.safetensors")
    else:
        lines = ["3 2"] * (kind == "word2vec") + [f"{w} {x} {y} " for w, (x, y) in vectors.items()]
        (source := tmp_path / "vectors.txt").write_text("\n".join(lines), "utf-8")
    lexicon = learn_words(["房间好", "差"], 9, 9)
    table = np.full((len(lexicon), 2), 7, np.float32)
    assert fill_from_vectors(table, lexicon, str(source)) == 4
    rows = {entry: table[row] / table[lexicon.ids["房"], 0] for entry, row in lexicon.ids.items()}
    assert [*rows["房间"], *rows["好"]] == pytest.approx([0.5, 0.5, -1, -1])
    assert table[lexicon.ids["差"]].tolist() == [7, 7]


def test_a_batch_of_long_texts_is_learnt_in_parts_that_weigh_as_much(trained):
    data = read_dataset([("很好" * 200, "positive"), ("很差" * 200, "negative")] * 50)
    examples, rows = Examples.of(data, trained.encoder), np.arange(100)
    assert len(list(examples.parts(rows, 50_000))) == 1
    parts = list(examples.parts(rows, 11_000))
    assert max(inputs["units"].size for inputs, _, _ in parts) <= 11_000
    assert np.array_equal(np.concatenate([targets for _, targets, _ in parts]), data.targets)
    assert sum(weights.mean() for _, _, weights in parts) == pytest.approx(1)
