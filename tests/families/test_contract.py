"""What every family must do, for every task that it can give and every precision."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import tfsent
from tfsent import TfsentError
from tfsent.data import Dataset, ReadOptions, read_dataset, split_dev
from tfsent.families.registry import FAMILIES, choose
from tfsent.runs.folder import save_run
from tfsent.tasks import TASKS
from tfsent.training.options import FAMILY_OPTIONS, TrainOptions

# Spans have tests of their own, since their answers are not probabilities.
PAIRS = [
    (family, arch, task)
    for family in FAMILIES.values()
    for task in TASKS.values()
    for arch in (family.architectures if family.name == "transformer" else [None])
    if family.gives(task, arch) and not task.finds_terms
]
OPTIONS = {
    "from_scratch": True,
    "vectors": "vectors.txt",
    "stop_words": "stop.txt",
    "widths": (2,),
    "albert": "folder",
    "teacher": "run",
    "epochs": 1,
    "batch_size": 8,
    "learning_rate": 0.01,
    "l2": 0.1,
}
FITTED = "epochs batch_size learning_rate l2"
TAKEN = {
    ("linear", "small"): "from_scratch",
    ("mc-ggru", "small"): f"from_scratch vectors stop_words widths {FITTED}",
    ("mc-ggru", "paper"): f"from_scratch vectors stop_words widths {FITTED}",
    ("ggru", "small"): f"from_scratch vectors stop_words {FITTED}",
    ("char-cnn", "paper"): f"from_scratch vectors widths {FITTED}",
    ("light-bigru", "small"): f"from_scratch vectors {FITTED}",
    ("tagger", "small"): f"from_scratch {FITTED}",
    ("encoder", "small"): FITTED,
    ("albert-bigru", "small"): f"albert teacher {FITTED}",
    ("albert-bigru", "paper"): f"albert {FITTED}",
}


@pytest.fixture(scope="module")
def data_for(topics):
    def make(per_aspect, multi_label=False):
        rows = topics(60, several=multi_label)
        rows = [(text, "aspect", label) for text, label in rows] if per_aspect else rows
        return read_dataset(rows, ReadOptions(multi_label=multi_label))

    return make


@pytest.fixture(
    scope="module", params=PAIRS, ids=lambda pair: f"{pair[1] or pair[0].name}-{pair[2].name}"
)
def run(request, data_for, tiny_albert, tiny_bert, tmp_path_factory):
    family, arch, task = request.param
    recipe = family.recipe(arch).but(task=task.name, edits=0)
    quick = {"albert": str(tiny_albert), "epochs": 1, "from_scratch": True}
    own = {name: value for name, value in quick.items() if name in family.own_options(recipe)}
    parts = split_dev(data_for(task.per_aspect, task.multi_label))
    options = TrainOptions(prune=0, qat=False, encoder=str(tiny_bert), **own)
    run = family.train(recipe, *parts, options, None)
    return tfsent.load_run(save_run(run, tmp_path_factory.mktemp("contract")).path)


@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 1e-4), ("float16", 0.01), ("int8", 0.08)]
)
def test_a_saved_run_becomes_a_file_that_answers_as_keras_does(run, precision, tolerance):
    from tfsent.converters.export import export

    content = export(run, precision)
    assert content == export(tfsent.load_run(run.path), precision)
    model = tfsent.Classifier(content)
    assert (model.labels, model.info.task) == (run.labels, run.task.name)
    texts = [*run.dev.texts, "", "\ud800 😀", "tennis and soup, " * 40]
    aspects = ["aspect"] * len(texts) if run.task.per_aspect else None
    scores = model.probabilities(texts, aspects)
    assert np.ptp(scores, axis=0).max() > 0
    np.testing.assert_allclose(scores, run.probabilities(texts, aspects), atol=tolerance)
    assert tfsent.evaluate(run.dev, model).examples == len(run.dev)


def test_the_tables_below_leave_nothing_out():
    assert set(OPTIONS) == set(FAMILY_OPTIONS)
    assert {arch for arch, _ in TAKEN} == {
        x for each in FAMILIES.values() for x in each.architectures
    }


@pytest.mark.parametrize("option", OPTIONS)
@pytest.mark.parametrize(("arch", "preset"), TAKEN)
def test_an_option_is_taken_or_refused(data_for, arch, preset, option):
    data = data_for(arch.endswith("bigru"))
    if arch == "tagger":
        data = Dataset.of_spans(data.texts, data.labels, [((0, 1, at),) for at in data.classes])
    choices = {"arch": arch, "preset": preset, option: OPTIONS[option]}
    choices |= {"encoder": "folder"} if arch == "encoder" else {}
    if option in TAKEN[arch, preset].split():
        family, recipe = choose(data, TrainOptions(**choices))
        assert option in family.own_options(recipe) and (recipe.arch, recipe.preset) == (
            arch,
            preset,
        )
    else:
        with pytest.raises(
            TfsentError, match=f"--{option.replace('_', '-')} does not apply to {arch}"
        ):
            choose(data, TrainOptions(**choices))


@pytest.mark.parametrize(
    "name", ["train", "convert", "evaluate", "verify", "profile", "inspect", "load"]
)
def test_every_keyword_is_explicit_typed_and_in_the_docs(name):
    docs = (Path(__file__).parents[2] / "docs" / "usage.md").read_text(encoding="utf-8")
    (row,) = (line for line in docs.splitlines() if line.startswith(f"| `{name}("))
    for each in inspect.signature(getattr(tfsent, name)).parameters.values():
        assert each.kind != each.VAR_KEYWORD and each.annotation != each.empty and each.name in row
