"""The bundled aspect model's F1, size and time: python -m benchmarks.spans DATA."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

import tfsent
from benchmarks.common import interleaved, print_table, seconds
from tfsent.data import read_dataset
from tfsent.runtime.classifier import BUNDLED_ASPECTS

SETS = {
    "Chinese": ("zh-laptops", "zh-makeup", "zh-restaurants"),
    "English": ("en-restaurants", "en-laptops", "en-mams", "en-shopping"),
}
_TIMED_TEXTS, _ROUNDS = 500, 9


def accuracy(model: Path, files: dict[str, Path]) -> None:
    rows = []
    for language, names in SETS.items():
        results = [tfsent.evaluate(files[name], model) for name in names]
        figures = [
            [x.exact.precision, x.exact.recall, x.exact.f1, x.overlapping.f1, x.unlabelled.f1]
            for x in results
        ]
        named = zip([*names, f"{language} mean"], [*figures, np.mean(figures, 0)], strict=True)
        rows += [[name, *(f"{100 * each:.1f}" for each in row)] for name, row in named]
    print_table(["set", "precision", "recall", "F1", "overlapping", "place alone"], rows)


def speed(model: Path, files: dict[str, Path]) -> None:
    """A text a call, as an app would."""
    calls = {"find": tfsent.load(model).find, "predict": tfsent.load().predict}
    rows = []
    for name, path in files.items():
        texts = read_dataset(path).texts[:_TIMED_TEXTS]
        peers = {k: partial(seconds, lambda f=f, x=texts: [*map(f, x)]) for k, f in calls.items()}
        found, predicted = interleaved(peers, _ROUNDS).values()
        micros = (f"{1e6 * np.median(each) / len(texts):.0f}" for each in (found, predicted))
        rows.append([name, *micros, f"{np.median(found / predicted):.2f}"])
    print_table(["set", "aspects, µs", "sentence model, µs", "ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    parser.add_argument("--model", type=Path, default=BUNDLED_ASPECTS)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=("accuracy", "speed"))
    arguments = parser.parse_args()
    folder, names = arguments.data / "opinions", [x for each in SETS.values() for x in each]
    files = {name: folder / name / f"{arguments.split}.jsonl.xz" for name in names}
    print(f"{arguments.model.stat().st_size:,} bytes\n")
    for measure in (accuracy, speed):
        if arguments.only in (None, measure.__name__):
            measure(arguments.model, files)


if __name__ == "__main__":
    main()
