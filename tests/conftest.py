import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from encoder_fixtures import english_rows, make_bert, tiny_albert, tiny_bert  # noqa: F401
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

THINGS = ["房间", "早餐", "服务", "位置", "手机", "屏幕", "外卖", "包装"]
VERDICTS = {
    "positive": ["很好", "非常满意", "真不错", "值得推荐", "太棒了"],
    "negative": ["很差", "非常失望", "真糟糕", "再也不来", "太烂了"],
}


@pytest.fixture(scope="session")
def reviews():
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.resize(list(VERDICTS), 200)).tolist()
    return [
        (f"{rng.choice(THINGS)}和{rng.choice(THINGS)}{rng.choice(VERDICTS[label])}", label)
        for label in labels
    ]


TOPICS = {
    "sport": ["football", "tennis", "goal", "coach", "stadium", "league"],
    "food": ["pizza", "soup", "recipe", "kitchen", "cheese", "dinner"],
    "money": ["bank", "loan", "salary", "tax", "credit", "budget"],
}
FILLER = ["the", "a", "about", "today", "we", "talk", "of", "some", "more", "and", "this", "new"]


@pytest.fixture(scope="session")
def topics():
    """Makes (text, label) rows. With `several`, a row has a list of up to two labels."""

    def make(count, names=tuple(TOPICS), several=False, seed=0):
        rng, rows = np.random.default_rng(seed), []
        for _ in range(count):
            labels = rng.choice(names, rng.integers(3) if several else 1, replace=False).tolist()
            words = [*rng.choice(FILLER, 6), *(rng.choice(TOPICS[label]) for label in labels)]
            rows.append((" ".join(rng.permutation(words)), labels if several else labels[0]))
        return rows

    return make


@pytest.fixture(scope="session")
def reviews_file(reviews, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "reviews.csv"
    path.write_text("text,label\n" + "".join(f"{t},{label}\n" for t, label in reviews), "utf-8")
    return path


@pytest.fixture(scope="session")
def trained(reviews_file, tmp_path_factory):
    """A run from scratch, through pruning and quantization-aware training."""
    import tfsent

    folder = tmp_path_factory.mktemp("trained") / "run"
    return tfsent.train(reviews_file, folder, from_scratch=True, prune=0.4, epochs=6)


@pytest.fixture(scope="session")
def int8_file(trained):
    import tfsent

    return Path(tfsent.convert(trained, trained.path.with_name("int8.tflite"), int8=True).path)


@pytest.fixture(scope="session")
def bundled():
    import tfsent

    return tfsent.load()


@pytest.fixture
def cli(tmp_path):
    """Runs the command in a new process, where importing a name in `without` fails."""

    def run(*arguments, without=(), stdin="", **options):
        code = f"import sys; sys.modules.update(dict.fromkeys({list(without)}))\n"
        code += "from tfsent.cli import main; main()"
        result = subprocess.run(
            [sys.executable, "-c", code, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "PYTHONUTF8": "1", "COLUMNS": "200", **options.pop("env", {})},
            **options,
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run
