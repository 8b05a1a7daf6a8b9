"""Every speed and size figure, each beside its peer in the same run. Run it on an idle machine."""

import argparse
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

import tfsent
from benchmarks.common import (
    interleaved,
    median_call_us,
    print_table,
    seconds,
    with_spread,
)
from benchmarks.floor import floor_rows
from benchmarks.java import java_median_us
from benchmarks.peers import FastText, SnowNlp
from benchmarks.stock import StockClassifier, StockTokenizer, stock_file, stock_model
from tfsent.converters.export import export
from tfsent.data import Dataset, read_dataset
from tfsent.families.starts import start_from_scratch
from tfsent.layers.backend import keras
from tfsent.layers.weights import read_weights
from tfsent.runs.recipe import preset_recipe
from tfsent.runs.run import Run
from tfsent.runtime.classifier import BUNDLED_MODEL, Classifier
from tfsent.training.step import Phase, make_step
from tfsent.training.trainer import Trainer, plain_learner

CORPORA = ("waimai", "tsbh")
TIMED_TEXTS, LISTED_TEXTS, FILE_ROWS, BATCH = 300, 10_000, 100_000, 100
TFSENT = str(Path(sys.executable).with_name("tfsent"))
Row = list[str]


def compared(what: str, peer: str, times: dict[str, np.ndarray], ours: str, digits: int) -> Row:
    """The ratio is taken within each round."""
    figures = (with_spread(times[name], digits) for name in (ours, peer))
    ratio = times[peer] / times[ours]
    return [what, next(figures), peer, next(figures), with_spread(ratio, 1 + (ratio.max() < 4))]


def process(*command: Any) -> Callable[[], float]:
    return partial(seconds, partial(subprocess.run, command, check=True, capture_output=True))


def untrained(preset: str, data: Dataset) -> Run:
    run = start_from_scratch(preset_recipe("mc-ggru", preset), data.texts, data.labels)
    run.weights.update(read_weights(run.build()))
    return run


class Benchmark:
    def __init__(self, data: Path, rounds: int) -> None:
        self.data, self.rounds = data, rounds

    def read(self, corpus: str, part: str = "test") -> Dataset:
        return read_dataset(self.data / "sentence" / corpus / f"{part}.csv")

    def texts(self, corpus: str, count: int) -> list[str]:
        texts = self.read(corpus).texts
        return [
            texts[at] for at in np.resize(np.random.default_rng(0).permutation(len(texts)), count)
        ]

    @cached_property
    def stock(self) -> bytes:
        return stock_file()

    def latency(self) -> Iterator[Row]:
        for corpus in CORPORA:
            train, texts = self.read(corpus, "train"), self.texts(corpus, TIMED_TEXTS)
            calls = {
                "bundled": tfsent.load().predict,
                "paper": Classifier(export(untrained("paper", train), "int8")).predict,
                "stock recipe": StockClassifier(self.stock, StockTokenizer(train.texts)),
                "SnowNLP": SnowNlp(),
                "fastText": FastText(train),
            }
            peers = {name: partial(median_call_us, call, texts) for name, call in calls.items()}
            times = interleaved(peers, self.rounds)
            for peer in ("stock recipe", "SnowNLP", "fastText"):
                yield compared(f"one {corpus} text, µs", peer, times, "bundled", 0)
            yield compared("the same, preset `paper`", "stock recipe", times, "paper", 0)

    def bulk(self) -> Iterator[Row]:
        model = tfsent.load()
        for corpus in CORPORA:
            texts, lines = self.texts(corpus, LISTED_TEXTS), self.texts(corpus, FILE_ROWS)
            with tempfile.TemporaryDirectory() as folder:
                source, target = Path(folder, "in.txt"), Path(folder, "out.csv")
                source.write_text("".join(" ".join(t.split()) + "\n" for t in lines), "utf-8")
                peers = {
                    "single calls": partial(seconds, partial(list_of, model.predict, texts)),
                    "list": partial(seconds, partial(model.predict, texts)),
                    "file": process(TFSENT, "predict", "--input", source, "-o", target),
                }
                times = interleaved(peers, self.rounds)
            for name in times:
                times[name] *= 1e6 / len(lines if name == "file" else texts)
            for name, what in (("list", f"a list of {corpus}"), ("file", "a file, whole process")):
                yield compared(f"{what}, µs a text", "single calls", times, name, 1)

    def command(self) -> Iterator[Row]:
        script = "from snownlp import SnowNLP; print(SnowNLP('很好').sentiments)"
        peers = {
            "ours": process(TFSENT, "predict", "很好"),
            "SnowNLP script": process(sys.executable, "-c", script),
        }
        times = interleaved(peers, self.rounds)
        yield compared('`tfsent predict "很好"`, s', "SnowNLP script", times, "ours", 2)

    def epoch(self) -> Iterator[Row]:
        """Neither side's tokenizing or tracing is timed."""
        train = self.read("tmall", "train")
        run = untrained("small", train)
        examples, rng = Trainer(run, train, train, None).examples, np.random.default_rng(0)
        step, _ = make_step(plain_learner(run), Phase("", 10**6, 1e-3), run.recipe, 1.0)

        def ours() -> None:
            for index, rows in enumerate(examples.inputs.batches(BATCH, rng)):
                batch = examples.inputs.padded(rows)
                step(index, batch, examples.targets[rows], examples.weights[rows])

        encoded = list_of(StockTokenizer(train.texts), train.texts)
        padded = {name: np.stack([row[name] for row in encoded]) for name in encoded[0]}
        stock = stock_model()
        stock.compile(keras.optimizers.legacy.Adam(), "categorical_crossentropy")
        fit = partial(stock.fit, padded, train.targets, BATCH, verbose=0)
        ours()
        fit(steps_per_epoch=2)
        peers = {"ours": partial(seconds, ours), "stock Keras model": partial(seconds, fit)}
        times = interleaved(peers, min(self.rounds, 3))
        yield compared("a training epoch on tmall, s", "stock Keras model", times, "ours", 1)

    def size(self) -> Iterator[Row]:
        for what, pack in (("the file", bytes), ("compressed", partial(zlib.compress, level=9))):
            ours, stock = (len(pack(x)) / 1e6 for x in (BUNDLED_MODEL.read_bytes(), self.stock))
            yield [
                f"{what}, MB",
                f"{ours:.2f}",
                "stock recipe",
                f"{stock:.2f}",
                f"{stock / ours:.1f}",
            ]

    def java(self) -> Iterator[Row]:
        for corpus in CORPORA:
            texts = self.texts(corpus, TIMED_TEXTS)
            peers = {
                "Java": partial(java_median_us, BUNDLED_MODEL, texts),
                "Python": partial(median_call_us, tfsent.load().predict, texts),
            }
            times = interleaved(peers, self.rounds)
            yield compared(f"one {corpus} text from Java, µs", "Python", times, "Java", 0)


def list_of(call: Callable[[str], Any], texts: list[str]) -> list[Any]:
    return [call(text) for text in texts]


def main() -> None:
    parts = ["latency", "bulk", "command", "epoch", "size", "java", "floor"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sentence/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.data, arguments.rounds)
    timed = (getattr(benchmark, part) for part in arguments.only if part != "floor")
    print_table(["what", "tfsent", "peer", "its figure", "ratio"], (r for t in timed for r in t()))
    if "floor" in arguments.only:
        texts = {corpus: benchmark.texts(corpus, TIMED_TEXTS) for corpus in CORPORA}
        print_table(["the median text", *CORPORA], floor_rows(list(texts.values())))


if __name__ == "__main__":
    main()
