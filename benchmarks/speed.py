"""Every speed and size figure, each beside its peer in the same run. Run it on an idle machine."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

import tfsent
from benchmarks import stock
from benchmarks.browser import browser_median_us
from benchmarks.common import (
    earlier_checkout,
    earlier_model,
    interleaved,
    median_call_us,
    print_table,
    seconds,
    split_of,
    with_spread,
)
from benchmarks.java import java_median_us
from benchmarks.peers import FastText
from tfsent.data import Dataset, read_dataset
from tfsent.runtime.classifier import BUNDLED_MODEL

CORPORA = {
    "waimai": "sentence/waimai",
    "tsbh": "sentence/tsbh",
    "tweets": "english/tweets",
    "apps": "english/apps",
}
TIMED_TEXTS, LISTED_TEXTS = 300, 10_000
EARLIER_FILE = "format 1's file"
TFSENT = str(Path(sys.executable).with_name("tfsent"))
Row = list[str]


def compared(what: str, peer: str, times: dict[str, np.ndarray], ours: str, digits: int) -> Row:
    """The ratio is taken within each round."""
    figures = (with_spread(times[name], digits) for name in (ours, peer))
    ratio = times[peer] / times[ours]
    return [what, next(figures), peer, next(figures), with_spread(ratio, 1 + (ratio.max() < 4))]


def process(*command: Any) -> Callable[[], float]:
    return partial(seconds, partial(subprocess.run, command, check=True, capture_output=True))


class Benchmark:
    def __init__(self, data: Path, rounds: int, earlier: Path) -> None:
        self.data, self.rounds = data, rounds
        self.files = {"ours": BUNDLED_MODEL, EARLIER_FILE: earlier}

    def read(self, corpus: str, part: str = "test") -> Dataset:
        return read_dataset(split_of(self.data / CORPORA[corpus], part))

    def texts(self, corpus: str, count: int) -> list[str]:
        texts = self.read(corpus).texts
        return [
            texts[at] for at in np.resize(np.random.default_rng(0).permutation(len(texts)), count)
        ]

    @cached_property
    def stock(self) -> dict[str, bytes]:
        sizes = {"stock, equal size": stock.EQUAL_SIZE, "stock, paper's size": stock.PAPER_SIZE}
        return {
            name: stock.stock_file(stock.stock_model(size, batch=1)) for name, size in sizes.items()
        }

    def latency(self) -> Iterator[Row]:
        for corpus in ("waimai", "tsbh", "apps"):
            train, texts = self.read(corpus, "train"), self.texts(corpus, TIMED_TEXTS)
            tokenize = stock.StockTokenizer(train.texts)
            calls = {
                name: stock.StockClassifier(file, tokenize) for name, file in self.stock.items()
            }
            calls |= {name: tfsent.load(path).predict for name, path in self.files.items()}
            calls["fastText"] = FastText(train)
            if corpus == "apps":
                calls["average word embedding"] = stock.AverageWordEmbedding(train)
            peers = {name: partial(median_call_us, call, texts) for name, call in calls.items()}
            times = interleaved(peers, self.rounds)
            for peer in (name for name in calls if name != "ours"):
                yield compared(f"one {corpus} text, µs", peer, times, "ours", 0)

    def loading(self) -> Iterator[Row]:
        def first_answer(path: Path) -> float:
            return 1e3 * np.median(
                [seconds(lambda: tfsent.load(path).predict("很好")) for _ in range(9)]
            )

        times = interleaved(
            {name: partial(first_answer, path) for name, path in self.files.items()}, self.rounds
        )
        yield compared("load and first answer, ms", EARLIER_FILE, times, "ours", 1)

    def lists(self) -> Iterator[Row]:
        for corpus in ("waimai", "tsbh", "tweets"):
            texts, models = (
                self.texts(corpus, LISTED_TEXTS),
                {k: tfsent.load(v) for k, v in self.files.items()},
            )
            peers = {
                name: partial(seconds, partial(each.predict, texts))
                for name, each in models.items()
            }
            times = {
                name: each * 1e6 / len(texts)
                for name, each in interleaved(peers, self.rounds).items()
            }
            yield compared(f"a list of {corpus}, µs a text", EARLIER_FILE, times, "ours", 1)

    def command(self) -> Iterator[Row]:
        script = "from snownlp import SnowNLP; print(SnowNLP('很好').sentiments)"
        peers = {
            "ours": process(TFSENT, "predict", "很好"),
            "SnowNLP script": process(sys.executable, "-c", script),
        }
        times = interleaved(peers, self.rounds)
        yield compared('`tfsent predict "很好"`, s', "SnowNLP script", times, "ours", 2)

    def size(self) -> Iterator[Row]:
        for name, file in self.stock.items():
            ours, theirs = BUNDLED_MODEL.stat().st_size / 1e6, len(file) / 1e6
            yield ["the file, MB", f"{ours:.2f}", name, f"{theirs:.2f}", f"{theirs / ours:.1f}"]

    def java(self) -> Iterator[Row]:
        return self._elsewhere("from Java", java_median_us)

    def browser(self) -> Iterator[Row]:
        return self._elsewhere("in Chromium", browser_median_us)

    def _elsewhere(
        self, where: str, median_us: Callable[[Path, list[str]], float]
    ) -> Iterator[Row]:
        for corpus in ("waimai", "tsbh"):
            texts = self.texts(corpus, TIMED_TEXTS)
            peers = {name: partial(median_us, path, texts) for name, path in self.files.items()}
            times = interleaved(peers, min(self.rounds, 3))
            yield compared(f"one {corpus} text {where}, µs", EARLIER_FILE, times, "ours", 0)


def main() -> None:
    parts = ["latency", "loading", "lists", "command", "size", "java", "browser"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sentence/ and english/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(
            arguments.data, arguments.rounds, earlier_model(earlier_checkout(Path(folder)))
        )
        rows = (row for part in arguments.only for row in getattr(benchmark, part)())
        print_table(["what", "tfsent", "peer", "its figure", "ratio"], rows)


if __name__ == "__main__":
    main()
