"""Every figure in docs/aspects.md. A run already in the work folder is used, not trained again.

python -m benchmarks.aspects semeval SEMEVAL_FOLDER WORK_FOLDER
python -m benchmarks.aspects chinese CHINESE_FOLDER WORK_FOLDER
python -m benchmarks.aspects contrasts Restaurants_Test_Gold.xml WORK_FOLDER/restaurants-small-?
python -m benchmarks.aspects speed Restaurants_Test_Gold.xml WORK_FOLDER/restaurants-small-0
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import typer

import tfsent
from benchmarks.common import seconds
from benchmarks.stock_encoders import stock_albert
from tfsent.data import Dataset, ReadOptions, read_dataset
from tfsent.data.splits import text_key
from tfsent.families.clauses import joined_clauses
from tfsent.families.registry import load_run
from tfsent.families.transformer.contrasts import short_opinions
from tfsent.reporting.latency import measure
from tfsent.runs.folder import is_run
from tfsent.runs.run import Run
from tfsent.tasks.metrics import score

SEMEVAL = {"restaurants": "Restaurants", "laptops": "Laptops", "categories": "Restaurants"}
CHINESE = ("camera", "car", "notebook", "phone")
JOINED_SENTENCES, CHINESE_LINKS, ENGLISH_LINKS = 1000, ("，", "，但是"), (", ", " but ")
ROUNDS, TIMED_ROWS = 5, 60

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def semeval(
    data: Path,
    work: Path,
    sets: str = ",".join(SEMEVAL),
    preset: str = "small",
    seeds: str = "0,1,7",
    folds: int = typer.Option(0, help="5 for the paper's cross-validation."),
) -> None:
    """Test accuracy of the int8 file that `train` and `convert` give, by seed and on average."""
    for name in sets.split(","):
        read = ReadOptions(categories=name == "categories")
        train, test = (
            read_dataset(data / f"{SEMEVAL[name]}_{part}.xml", read)
            for part in ("Train", "Test_Gold")
        )
        scores = []
        for seed, (suffix, rows, dev) in product(seeds.split(","), _splits(train, folds)):
            folder = work / f"{name}-{preset}-{seed}{suffix}"
            run = _run(rows, folder, dev=dev, seed=int(seed), preset=preset)
            scores.append(_report(folder.name, _int8(run), test))
        for figure, each in zip(("accuracy", "macro-F1"), np.transpose(scores), strict=True):
            _print_spread(f"{name}, {figure}", each)


@app.command()
def chinese(data: Path, work: Path, seed: int = 0) -> None:
    """`light-bigru` in int8: on test clauses, and on two of opposite polarity joined."""
    results = []
    for name in CHINESE:
        model = _int8(_run(data / f"{name}.train.txt", work / name, seed=seed))
        test = read_dataset(data / f"{name}.test.txt")
        results.append((_report(name, model, test)[0], both_right(model, test, CHINESE_LINKS)))
        print(f"{name}: both answers right {results[-1][1]:.2%}")
    accuracy, both = np.mean(results, axis=0)
    print(f"mean: accuracy {accuracy:.2%}, both answers right {both:.2%}")


@app.command()
def contrasts(data: Path, runs: list[Path]) -> None:
    """Both answers right for two short English clauses of opposite polarity, apart and joined."""
    clauses, models = short_opinions(read_dataset(data)), [_int8(load_run(run)) for run in runs]
    print(f"{len(clauses)} clauses")
    rights = [_right(model, clauses) for model in models]
    sides = [clauses.classes == index for index in set(clauses.classes)]
    _print_spread("apart", [np.prod([right[side].mean() for side in sides]) for right in rights])
    for link in ENGLISH_LINKS:
        _print_spread(repr(link), [both_right(model, clauses, [link]) for model in models])


@app.command()
def speed(data: Path, run: Path) -> None:
    """Median time from text to answer on one thread, beside the stock recipe, taking turns."""
    source, test = load_run(run), read_dataset(data)
    contenders = {"stock": stock_albert(source), "tfsent": _int8(source).predict}
    rows = np.random.default_rng(0).permutation(len(test))[: ROUNDS * TIMED_ROWS]
    medians: dict[str, list[float]] = {name: [] for name in contenders}
    for chosen in map(test.take, np.array_split(rows, ROUNDS)):
        cases = list(zip(chosen.texts, chosen.aspects or (), strict=True))
        for name, answer in contenders.items():
            medians[name].append(measure(answer, cases, seconds=4).p50 / 1000)
    for name, times in medians.items():
        print(f"{name}: {np.median(times):.2f} ms (rounds {min(times):.2f} to {max(times):.2f})")
    print(f"{np.median(medians['stock']) / np.median(medians['tfsent']):.1f} times faster")


def both_right(model: Any, clauses: Dataset, links: Sequence[str]) -> float:
    joined = joined_clauses(clauses, 2 * JOINED_SENTENCES, seed=0, opposed_share=1, links=links)
    return float(_right(model, joined).reshape(-1, 2).all(axis=1).mean())


def _right(model: Any, rows: Dataset) -> np.ndarray:
    answers = model.probabilities(rows.texts, rows.aspects).argmax(axis=1)
    return np.array(model.labels)[answers] == np.array(rows.labels)[rows.classes]


def _print_spread(name: str, shares: Any) -> None:
    print(f"{name}: mean {np.mean(shares):.2%} ({min(shares):.2%} to {max(shares):.2%})")


def _splits(train: Dataset, folds: int) -> Iterator[tuple[str, Dataset, Dataset | None]]:
    """Each fold is the dev set once, with all rows of a sentence together."""
    if not folds:
        yield "", train, None
    keys = np.array([zlib.crc32(text_key(text).encode()) for text in train.texts])
    for fold in range(folds):
        held = keys % folds == fold
        yield f"-{fold + 1}of{folds}", *(train.take(np.flatnonzero(x)) for x in (~held, held))


def _run(data: Any, folder: Path, **options: Any) -> Run:
    if not is_run(folder):
        print(f"{folder.name}: {seconds(lambda: tfsent.train(data, folder, **options)):.0f} s")
    return load_run(folder)


def _int8(run: Run) -> Any:
    made = tfsent.convert(run, f"{run.path}.tflite", int8=True)
    print(f"{made.path}: {made.size:,} bytes, {made.parity.agreement:.2%} of dev labels as Keras")
    return tfsent.load(made.path)


def _report(name: str, model: Any, test: Dataset) -> tuple[float, float]:
    result = score(test, model.labels, model.probabilities(test.texts, test.aspects))
    print(f"{name}: accuracy {result.accuracy:.2%}, macro-F1 {result.macro_f1:.2%}, of {len(test)}")
    return result.accuracy, result.macro_f1


if __name__ == "__main__":
    app()
