"""Model files and awkward texts for comparing other runtimes with this one."""

import csv
import functools
import os
import random
from pathlib import Path

import pytest

import tfsent
from tfsent.runtime.classifier import BUNDLED_MODEL

RUNS = Path(__file__).parents[1] / "fixtures" / "format1"
ODD_TEXTS = ["", " ", "😀", "👍🏽👨‍👩‍👧", "𠮷野家很好吃", "\U0010ffff", "ＯＫ，這個", "ﷺ" * 64]
ENGLISH = "The food was great, but the service was awful and slow; it's a quick jazz bar. "


@pytest.fixture(scope="session")
def tools():
    """The folder of other runtimes. Once a script has named it, a missing one is a failure."""
    if "TFSENT_TOOLS" not in os.environ:
        pytest.skip("run by .ci/portability.sh or android_demo/check.sh, which install the tools")
    return Path(os.environ["TFSENT_TOOLS"])


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    """`bundled` as shipped, or a name such as `albert-int8` as today's converter writes it."""

    @functools.cache
    def make(name):
        if name == "bundled":
            return BUNDLED_MODEL
        from tfsent.converters.export import export

        run, precision = name.split("-")
        path = tmp_path_factory.mktemp(name) / "model.tflite"
        path.write_bytes(export(tfsent.load_run(RUNS / run / "run"), precision))
        return path

    return make


@pytest.fixture(scope="session")
def sample():
    with BUNDLED_MODEL.with_name("sample.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def cases_for(sample):
    """(text, aspect or None): `count` reviews, odd texts, and both sides of every length limit."""

    def make(model, count):
        rng = random.Random(0)
        texts = [row["text"] for row in sample]
        prose = "😀".join(rng.sample(texts, 200))
        filler = "".join(row["text"] for row in sample if row["label"] == "neutral")
        sizes = [length + extra for length in model.info.lengths for extra in (0, 1)]
        chosen = [
            *rng.sample(texts, count),
            *ODD_TEXTS,
            *(source[:size] for size in sizes for source in (prose, ENGLISH * 7)),
            *(prose[:size] for size in (992, 993, 2000)),
            " " * 1200,
            " " * 600 + "还不错",  # A window with no verdict, and one with.
            filler[:1200] + "质量太差了，非常失望。" * 30,
            "".join(rng.choices("bxh!;, ", k=500)),  # Too many tokens for any ALBERT signature.
        ]
        if not model.info.aspect_length:
            return [(text, None) for text in chosen]
        return [
            (text, aspect)
            for text in chosen
            for start in [rng.randrange(len(text) + 1)]
            for aspect in (text[start : start + rng.choice([2, 5, 70])] or "food", "absent")
        ]

    return make
