"""Default `train` on other labels and languages, then the int8 file, beside a linear SVM."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tfsent
from benchmarks.common import interleaved, median_call_us, print_table, split_of
from benchmarks.peers import LinearSvm
from tfsent.converters.export import export
from tfsent.data import Dataset, ReadOptions, align, read_dataset
from tfsent.reporting.descriptions import size_text

TASKS = (
    "zh-intents",
    "zh-news",
    "zh-offensive",
    "zh-emotions",
    "en-banking",
    "en-questions",
    "en-spam",
)
OTHER_LANGUAGES = ("de-reviews", "ja-reviews")
SPAM_SHARE = 0.02


def _trained(train: Dataset) -> tuple[tfsent.Classifier, float]:
    start = time.perf_counter()
    run = tfsent.train(train)
    taken = time.perf_counter() - start
    return tfsent.Classifier(export(run, "int8")), taken


def _slowness(model: tfsent.Classifier, texts: list[str]) -> float:
    calls = {"ours": model.predict, "bundled": tfsent.load().predict}
    times = interleaved(
        {k: lambda call=call: median_call_us(call, texts[:300]) for k, call in calls.items()}, 5
    )
    return float(np.median(times["ours"] / times["bundled"]))


def _rows(tasks: Path, part: str) -> Iterator[list[str]]:
    accuracies = []
    for name in (*TASKS, *OTHER_LANGUAGES):
        train = read_dataset(split_of(tasks / name, part))
        test = align(read_dataset(split_of(tasks / name, "test")), train.labels)
        model, taken = _trained(train)
        accuracies.append([tfsent.evaluate(test, model).accuracy, LinearSvm(train).accuracy(test)])
        costs = [
            size_text(len(model.content)),
            f"{taken:.0f}",
            f"{_slowness(model, test.texts):.2f}",
        ]
        yield [name, f"{len(train):,}", *(f"{100 * x:.1f}" for x in accuracies[-1]), *costs]
        if name == TASKS[-1]:
            yield [
                "mean of these",
                "",
                *(f"{100 * x:.1f}" for x in np.mean(accuracies, axis=0)),
                "",
                "",
                "",
            ]


def _special(tasks: Path) -> None:
    several = ReadOptions(multi_label=True)
    train, test = (
        read_dataset(split_of(tasks / "en-emotions-multi", x), several) for x in ("train", "test")
    )
    model, taken = _trained(train)
    result = tfsent.evaluate(test, model)
    print(
        f"en-emotions-multi: macro F1 {result.macro_f1:.3f}, micro F1 {result.micro_f1:.3f},"
        f" {size_text(len(model.content))}, {taken:.0f} s"
    )

    train, test = (read_dataset(split_of(tasks / "en-spam", x)) for x in ("train", "test"))
    is_spam = train.classes == train.labels.index("spam")
    kept = ~is_spam | (is_spam.cumsum() <= SPAM_SHARE * (~is_spam).sum() / (1 - SPAM_SHARE))
    spam = tfsent.evaluate(test, _trained(train.take(np.flatnonzero(kept)))[0]).per_class["spam"]
    print(
        f"en-spam cut to {SPAM_SHARE:.0%} spam: recall {spam.recall:.1%},"
        f" precision {spam.precision:.1%}"
    )


def main() -> None:
    parts = ["train", "few", "special"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds tasks/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    for part in arguments.only:
        if part == "special":
            _special(arguments.data / "tasks")
        else:
            header = [
                f"from `{part}`",
                "rows",
                "tfsent",
                "SVM",
                "file",
                "s to train",
                "time against the bundled model",
            ]
            print_table(header, _rows(arguments.data / "tasks", part))


if __name__ == "__main__":
    main()
