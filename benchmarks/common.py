"""What the benchmarks share: timing beside a peer, counting work, and Markdown tables."""

import io
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.runs.run import Run

SETS = ("nlpcc2013", "nlpcc2014", "covid", "tsbh", "tmall", "waimai")
EARLIER = "0dfb6d6"
"""The commit of format 1, whose bundled model has a GRU loop and jieba's route."""


def earlier_checkout(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", EARLIER], cwd=Path(__file__).parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def earlier_model(checkout: Path) -> Path:
    return checkout / "tfsent" / "bundled" / "model.tflite"


def split_of(folder: Path, part: str) -> Path:
    return next(folder.glob(f"{part}.csv*"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header)]:
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()


def interleaved(peers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, np.ndarray]:
    """Each peer's figure in each round. Taking turns spreads the machine's moods over all."""
    figures = [[measure() for measure in peers.values()] for _ in range(rounds)]
    return dict(zip(peers, np.array(figures).T, strict=True))


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command_cost(checkout: Path, *arguments: object) -> list[str]:
    """Seconds and peak megabytes of one `tfsent` command."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "tfsent", *map(str, arguments)]
    process = subprocess.Popen(command, cwd=checkout, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    return [f"{time.perf_counter() - start:.1f}", f"{usage.ru_maxrss / 1e3:,.0f}"]


def median_call_us(call: Callable[[str], Any], texts: Sequence[str]) -> float:
    """Each text once, in the file's order, after a short warm-up."""
    for text in texts[:20]:
        call(text)
    times = []
    for text in texts:
        start = time.perf_counter()
        call(text)
        times.append(time.perf_counter() - start)
    return 1e6 * float(np.median(times))


def with_spread(values: np.ndarray, digits: int = 0) -> str:
    low, middle, high = np.percentile(values, [0, 50, 100])
    return f"{middle:,.{digits}f} ({low:,.{digits}f}–{high:,.{digits}f})"


def multiply_adds(run: Run, texts: list[str]) -> float:
    """Of the matrix products for an average text, without padding."""
    encoded = run.encoder.encode([text[:512] for text in texts])
    per = {name: np.mean([len(ids) for ids in rows]) for name, rows in encoded.items()}
    uses = {"gru": per["words"], "conv": per["units"]}
    return sum(
        values.size * uses.get(name.split("/")[0].split("_")[0], 1)
        for name, values in run.weights.items()
        if name.endswith("kernel")
    )
