import json
import random

import numpy as np
import pytest

from tfsent.data import describe, read_dataset, split_dev
from tfsent.errors import TfsentError


def test_split_is_stratified_capped_and_seeded():
    dataset = read_dataset([(f"text {n}", int(n % 5 == 0)) for n in range(1000)])
    train, dev = split_dev(dataset, seed=1)
    assert (len(train), np.bincount(dev.classes).tolist()) == (900, [80, 20])
    assert split_dev(dataset, seed=1)[1].texts == dev.texts != split_dev(dataset, seed=2)[1].texts
    assert len(split_dev(dataset, seed=1, most=50)[1]) == 50


@pytest.mark.parametrize("seed", range(20))
def test_no_text_is_on_both_sides_and_no_class_leaves_train(seed):
    draw = random.Random(seed)
    rows = [
        (draw.choice(["text ", "TEXT  "]) + str(draw.randrange(60)), "x", draw.choice("aab"))
        for _ in range(100)
    ]
    dataset = read_dataset([*rows, ("text 0", "y", "rare")])
    train, dev = split_dev(dataset, seed)
    assert len(dev) > 0 and len(train) + len(dev) == len(dataset)
    assert not {t.split()[1] for t in train.texts} & {t.split()[1] for t in dev.texts}
    assert set(train.classes) == {0, 1, 2}


def test_too_few_rows():
    with pytest.raises(TfsentError, match="too few"):
        split_dev(read_dataset([("a", 0), ("a", 0), ("b", 1)]), seed=0)


def test_describe():
    train = read_dataset([("aa", 0), ("aa", 1), ("AA", 1), ("bbbb", 1), ("", 0)])
    summary = describe(train, read_dataset([("bbbb", 1), ("c", 0)]))
    assert (summary.repeats, summary.conflicts, summary.dev_overlap) == (2, 1, 1)
    assert (summary.lengths["max"], summary.skipped) == (4, {"no text": 1})
    written = json.loads(json.dumps(summary.as_dict()))
    assert (written["examples"], written["labels"]) == (4, {"negative": 1, "positive": 3})
