import json
import random

import pytest
from saving import save, table

from tfsent.data import ReadOptions, describe, read_dataset, split_dev
from tfsent.errors import TfsentError

LABELS = ("box", "price", "speed")
ROWS = [
    ("slow and dear", ["speed", "price"]),
    ("too dear", ["price"]),
    ("dear and slow", ["price", "speed"]),
    ("crushed", ["box"]),
    ("came on Monday", []),
    ("so slow", ["speed"]),
]
MATRIX = [[int(label in labels) for label in LABELS] for _, labels in ROWS]
SEVERAL, ONE = ReadOptions(multi_label=True), ReadOptions(multi_label=False)


def in_a_cell(write):
    return table([(text, write(labels)) for text, labels in ROWS], "text", "labels")


def in_columns(no, yes):
    rows = [(t, *([no, yes][n] for n in row)) for (t, _), row in zip(ROWS, MATRIX, strict=True)]
    return table(rows, "text", *LABELS)


SAVED = {
    **{f"cell{n}.csv": in_a_cell(s.join) for n, s in enumerate([",", "; ", "|", "、", "/", " "])},
    "json_list.csv": in_a_cell(json.dumps),
    "python_list.csv": in_a_cell(repr),
    "lists.jsonl": "\n".join(json.dumps({"text": t, "labels": labels}) for t, labels in ROWS),
    "columns.csv": in_columns(0, 1),
    "ticks.csv": in_columns("", 1.0),
    "booleans.csv": in_columns(False, True),
    "fasttext.txt": "".join(f"{''.join(f'__label__{n} ' for n in ls)}{t}\n" for t, ls in ROWS),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_form_gives_one_matrix_and_needs_the_flag(tmp_path, name):
    dataset = read_dataset(path := save(tmp_path / name, SAVED[name]), SEVERAL)
    assert (dataset.multi_label, dataset.labels, dataset.targets.tolist()) == (True, LABELS, MATRIX)
    assert dataset.texts == [text for text, _ in ROWS]
    with pytest.raises(TfsentError, match="--multi-label"):
        read_dataset(path)


def test_overruled(tmp_path):
    dataset = read_dataset(save(tmp_path / "a.csv", SAVED["cell0.csv"]), ONE)
    assert not dataset.multi_label and "price,speed" in dataset.labels
    with pytest.raises(TfsentError, match="--label-column"):
        read_dataset(save(tmp_path / "a.csv", "text,a,b,c\nx,1,0,1\ny,0,1,1\nz,1,0,0\n"), ONE)


@pytest.mark.parametrize(
    "labels",
    [["Toys, games", "Books"], ["positive", "very positive"], ["sport/golf", "sport/judo"]],
)
def test_a_separator_in_a_name_is_no_sign(labels):
    assert set(read_dataset(zip("ab", labels, strict=True)).labels) == set(labels)


def test_one_hot_columns_are_classes_until_a_row_has_two(tmp_path):
    content = "text,ham,spam\n" + "fine,1,0\nwin,0,1\n" * 300
    assert read_dataset(save(tmp_path / "a.csv", content)).classes[:2].tolist() == [0, 1]
    with pytest.raises(TfsentError, match="--multi-label"):
        read_dataset(save(tmp_path / "a.csv", content + "both,1,1\n"))


def test_labels_are_merged_and_left_out():
    dataset = read_dataset(
        ROWS, ReadOptions(multi_label=True, labels={"speed": "price", "box": ""})
    )
    assert dataset.targets.T.tolist() == [[1, 1, 1, 0, 0, 1]]


def test_summary():
    summary = describe(read_dataset([*ROWS, ("too dear", ["price", "box"])], SEVERAL))
    assert summary.labels == {"box": 2, "price": 4, "speed": 3}
    assert (summary.without_label, summary.conflicts, summary.soft_labels) == (1, 1, False)


def test_split_holds_out_a_share_of_each_label():
    draw = random.Random(0)
    odds = {"a": 0.5, "b": 0.2, "c": 0.03}
    rows = [(f"text {n}", [k for k, p in odds.items() if draw.random() < p]) for n in range(2000)]
    dataset = read_dataset([*rows, ("once", ["a", "rare"])], SEVERAL)
    train, dev = split_dev(dataset, seed=0)
    shares = dev.targets.sum(axis=0) / dataset.targets.sum(axis=0)
    assert train.multi_label and 180 < len(dev) < 220
    assert shares.tolist() == pytest.approx([0.1, 0.1, 0.1, 0], abs=0.02)
