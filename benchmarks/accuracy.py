"""The MC-GGRU paper's tables, and the bundled model on every set and beside its peers."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

import tfsent
from benchmarks.common import (
    SETS,
    earlier_checkout,
    earlier_model,
    median_call_us,
    multiply_adds,
    print_table,
)
from benchmarks.peers import FastText, LinearSvm, SnowNlp
from benchmarks.plot import Standing, draw
from benchmarks.word_vectors import write_word_vectors
from tfsent.data import Dataset, ReadOptions, read_dataset
from tfsent.reporting.descriptions import size_text
from tfsent.runs.recipe import Recipe

PUBLISHED = {"nlpcc2013": 79.41, "tsbh": 91.69, "tmall": 93.79}
WIDTHS = [(1, 2, 3), (2, 3, 4), (3, 4, 5), (1, 2, 3, 4), (2, 3, 4, 5), (1, 2, 3, 4, 5)]


class Benchmark:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def paper_model(self, corpus: str, arch: str, widths: tuple[int, ...] = Recipe.widths) -> dict:
        """Train and score one model, unless an earlier call left its result."""
        name = "-".join([corpus, arch, "".join(map(str, widths))])
        result, folder = self.work / f"{name}.json", self.data / "paper" / corpus
        if not result.exists():
            vectors = self.work / f"{corpus}-vectors.txt"
            if not vectors.exists():
                write_word_vectors(read_dataset(folder / "train.csv").texts, vectors)
            run = tfsent.train(
                folder / "train.csv",
                self.work / name,
                dev=folder / "dev.csv",
                arch=arch,
                preset="paper",
                vectors=str(vectors),
                widths=None if widths == Recipe.widths else widths,  # Not every model has filters.
            )
            file = tfsent.convert(run, self.work / f"{name}.tflite", int8=True)
            test = read_dataset(folder / "test.csv")
            figures = {
                "dev": 100 * run.metrics["dev_accuracy"],
                "test": 100 * tfsent.evaluate(test, file.path).accuracy,
                "parameters": run.parameters,
                "embeddings": run.weights["embedding/embeddings"].size,
                "flops": 2 * multiply_adds(run, test.texts),
                "size": file.size,
                "path": file.path,
            }
            result.write_text(json.dumps(figures))
        return json.loads(result.read_text())

    def table2(self) -> None:
        print("The paper's Table 2, int8, from scratch. These splits leak: repeats cross them.\n")
        rows = [
            [arch, *(f"{self.paper_model(corpus, arch)['test']:.2f}" for corpus in PUBLISHED)]
            for arch in ("mc-ggru", "ggru", "char-cnn")
        ]
        print_table(["model", *PUBLISHED], [["published MC-GGRU", *PUBLISHED.values()], *rows])

    def widths(self) -> None:
        results = {widths: self.paper_model("nlpcc2013", "mc-ggru", widths) for widths in WIDTHS}
        rows = [[key, f"{of['dev']:.2f}", f"{of['test']:.2f}"] for key, of in results.items()]
        print_table(["filter widths, nlpcc2013", "dev", "test"], rows)

    def costs(self) -> None:
        texts, rows = read_dataset(self.data / "paper/tsbh/test.csv").texts, []
        for arch in ("mc-ggru", "ggru", "char-cnn"):
            of = self.paper_model("tsbh", arch)
            latency = median_call_us(tfsent.load(of["path"]).predict, texts)
            counts = (of["parameters"], of["parameters"] - of["embeddings"], of["flops"])
            rows.append(
                [
                    arch,
                    *(f"{n / 1e6:.2f} M" for n in counts),
                    size_text(of["size"]),
                    f"{latency:,.0f}",
                ]
            )
        print_table(
            ["tsbh", "parameters", "less embeddings", "FLOPs a text", "file", "median µs"], rows
        )

    def clean(self) -> None:
        trains, tests = (
            [read_dataset(self.data / "sentence" / name / f"{part}.csv") for name in SETS]
            for part in ("train", "test")
        )
        small = tfsent.convert(None, self.work / "small.tflite", int8=True, max_size="500KB").path
        standings = [
            _our_standing("tfsent", tfsent.load(), tests),
            _our_standing("tfsent, --max-size", tfsent.load(small), tests),
            _standing("linear SVM", list(map(LinearSvm, trains)), tests),
            _standing("fastText", list(map(FastText, trains)), tests),
            _standing("SnowNLP", [SnowNlp()] * len(SETS), tests),
        ]
        rows = [
            [of.name, *_by_set(of.accuracies), f"{of.latency_us:,.0f}", size_text(of.size)]
            for of in standings
        ]
        print_table(["test accuracy, %", *SETS, "mean", "µs", "size"], rows)
        draw(standings, self.work / "accuracy.svg")

    def bundled(self) -> None:
        def made(name: str, **flags: Any) -> tfsent.Classifier:
            return tfsent.load(tfsent.convert(None, self.work / name, int8=True, **flags).path)

        ours, earlier = (
            tfsent.load(),
            tfsent.load(earlier_model(earlier_checkout(self.work / "earlier"))),
        )
        for group, language in (("sentence", "zh"), ("chinese", "zh"), ("english", "en")):
            tests = {
                x.parent.name: read_dataset(x)
                for x in sorted(self.data.glob(f"{group}/*/test.csv*"))
            }
            one = made("one.tflite", language=language)
            whole, single, before = (
                [tfsent.evaluate(x, m) for x in tests.values()] for m in (ours, one, earlier)
            )
            figures = {
                "positive against negative": [each.polar_accuracy for each in whole],
                f"the same, `--language {language}` ({size_text(len(one.content))})": [
                    each.polar_accuracy for each in single
                ],
                "the same, format 1's model": [each.polar_accuracy for each in before],
                "the label that `predict` gives": [each.accuracy for each in whole],
                "calibration error": [each.calibration_error for each in whole],
            }
            rows = [
                [name, *_by_set([100 * (x or 0) for x in row])] for name, row in figures.items()
            ]
            print_table([f"`{group}`, %", *tests, "mean"], rows)
        for name in ("general/dev.csv", "english/tweets/dev.csv.xz"):
            recall = tfsent.evaluate(self.data / name).per_class["neutral"].recall
            print(f"Neutral rows of {name} called neutral: {recall:.1%}")
        for name in ("behaviour.csv", "misread/sentences.csv"):
            cases = tfsent.evaluate(self.data / name)
            print(f"{name}: {round(cases.accuracy * cases.examples)} of {cases.examples}")

    def fine_tuning(self) -> None:
        plain, hotels = ReadOptions(ignore_aspects=True), self.data / "sentence/tsbh"
        unseen = [
            sorted(self.data.glob(f"aspect/chinese/*.{part}.txt")) for part in ("train", "test")
        ]
        pool, test = (read_dataset(paths, plain) for paths in unseen)
        few = pool.take(np.random.default_rng(0).permutation(len(pool))[:400])
        trials: list[tuple[str, Any, Any, bool]] = [
            ("tsbh", hotels / "train.csv", hotels / "test.csv", False),
            ("400 unseen rows", few, test, False),
            ("400 unseen rows, from scratch", few, test, True),
        ]
        rows = []
        for name, train, held_out, from_scratch in trials:
            run = tfsent.train(train, from_scratch=from_scratch)
            file = tfsent.convert(run, self.work / "tuned.tflite", int8=True).path
            rows.append([name, f"{100 * tfsent.evaluate(held_out, file).accuracy:.1f}"])
        print_table(["default `train` on", "test accuracy, %"], rows)


def _our_standing(name: str, model: tfsent.Classifier, tests: list[Dataset]) -> Standing:
    accuracies = [100 * (tfsent.evaluate(test, model).polar_accuracy or 0) for test in tests]
    return Standing(
        name, accuracies, _latency([model.predict] * len(tests), tests), len(model.content)
    )


def _standing(name: str, peers: list[Any], tests: list[Dataset]) -> Standing:
    accuracies = [
        100 * np.mean(np.array(list(map(peer, test.texts))) == test.classes)
        for peer, test in zip(peers, tests, strict=True)
    ]
    size = int(np.mean([peer.size for peer in peers]))
    return Standing(name, accuracies, _latency(peers, tests), size)


def _latency(calls: list[Any], tests: list[Dataset]) -> float:
    """The mean over the sets of the median call."""
    samples = (test.texts[:: len(test) // 200] for test in tests)
    return float(np.mean(list(map(median_call_us, calls, samples))))


def _by_set(values: list[float]) -> list[str]:
    return [*(f"{value:.1f}" for value in values), f"{np.mean(values):.2f}"]


def main() -> None:
    parts = ["bundled", "clean", "fine_tuning", "table2", "widths", "costs"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--work", type=Path, default=Path("build/accuracy"), help="keeps the runs")
    arguments = parser.parse_args()
    for part in arguments.only:
        getattr(Benchmark(arguments.data, arguments.work), part)()


if __name__ == "__main__":
    main()
