"""Time and peak memory of `summarize` as the reviews grow, beside `predict` on the same file."""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import command_cost, print_table, split_of
from tfsent.data import read_texts

CORPORA = ("sentence/tsbh", "sentence/waimai", "english/restaurants", "english/apps")


def _rows(data: Path, work: Path, counts: list[int]) -> Iterator[list[str]]:
    checkout, path = Path(__file__).parents[1], work / "reviews.csv"
    for corpus in CORPORA:
        texts = read_texts(split_of(data / corpus, "train"))
        length = f"{sum(map(len, texts)) / len(texts):.0f}"
        for count in counts:
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["date", "text"])
                for row, text in enumerate(islice(cycle(texts), count)):
                    writer.writerow([f"2024-{row % 12 + 1:02}-{row % 28 + 1:02}", text])
            ours = command_cost(
                checkout, "summarize", path, "--by", "date", "--report", work / "r.html"
            )
            peer = command_cost(checkout, "predict", "--input", path, "-o", work / "answers.csv")
            yield [corpus, length, f"{count:,}", *ours, f"{float(ours[0]) / float(peer[0]):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sentence/ and english/")
    parser.add_argument("--reviews", type=int, nargs="+", default=[20_000, 100_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        print_table(
            ["corpus", "characters a review", "reviews", "seconds", "peak MB", "times `predict`"],
            _rows(arguments.data.resolve(), Path(work), arguments.reviews),
        )


if __name__ == "__main__":
    main()
