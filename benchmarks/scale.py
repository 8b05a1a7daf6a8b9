"""Time and peak memory of whole commands as their input grows, beside the earlier code's."""

import argparse
import csv
import shutil
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import command_cost, earlier_checkout, print_table
from tfsent.data import read_dataset


def _rows(data: Path, work: Path) -> Iterator[list[str]]:
    checkouts = Path(__file__).parents[1], earlier_checkout(work / "earlier")

    def costs(*arguments: object) -> list[str]:
        shutil.rmtree(work / "run", ignore_errors=True)
        # The earlier code first, since it refuses a run of today's format.
        earlier = command_cost(checkouts[1], *arguments)
        return [*command_cost(checkouts[0], *arguments), *earlier]

    def repeated(corpus: str, count: int) -> Path:
        dataset = read_dataset(data / "sentence" / corpus / "train.csv")
        rows = islice(cycle(zip(dataset.texts, dataset.classes, strict=True)), count)
        with (path := work / "in.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "text", "label"])
            writer.writerows((index, *row) for index, row in enumerate(rows))
        return path

    for count, suffix in ((10**5, "csv"), (10**6, "csv"), (10**6, "jsonl")):
        cost = costs("predict", "--input", repeated("waimai", count), "-o", work / f"out.{suffix}")
        yield [f"`predict`, {count:,} waimai rows to {suffix}", *cost]
    tmall = read_dataset(data / "sentence/tmall/train.csv")
    for millions in (10,):
        text = "".join(islice(cycle("".join("".join(tmall.texts).split())), millions * 10**6))
        (path := work / "long.txt").write_text(text, "utf-8")
        yield [f"`predict`, one text of {millions} M characters", *costs("predict", "-i", path)]
    for count in (len(tmall), 10 * len(tmall)):
        cost = costs("train", repeated("tmall", count), "-o", work / "run")
        yield [f"`train`, {count:,} tmall rows", *cost]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sentence/")
    with tempfile.TemporaryDirectory() as work:
        print_table(
            ["command", "seconds", "peak MB", "format 1's commit, s", "MB"],
            _rows(parser.parse_args().data.resolve(), Path(work)),
        )


if __name__ == "__main__":
    main()
