"""Runs one model file on many texts, on several cores."""

import os
from collections.abc import Callable, Mapping, Sequence

import numpy as np

_CHARACTERS_PER_THREAD = 4000
_MOST_THREADS = 8


def share_out(
    texts: Sequence[str],
    batches: Mapping[str, int],
    threads: int | None,
    do: Callable[[int, list[int]], None],
) -> None:
    """Call `do(length, rows)` for each full batch of `batch_<length>`, and each text left over."""
    sizes = np.fromiter(map(len, texts), np.intp, len(texts))
    # Longest first: neighbours then share a signature and a loop count, and the last
    # jobs are short, so that the threads finish together.
    order = np.argsort(-sizes, kind="stable")
    jobs = iter(_plan(order, sizes[order], batches))

    def work() -> None:
        for length, rows in jobs:
            do(length, rows)

    wanted = min(
        int(sizes.sum()) // _CHARACTERS_PER_THREAD,
        threads or min(os.process_cpu_count() or 1, _MOST_THREADS),
    )
    if wanted <= 1:
        work()
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(wanted - 1) as pool:
        helpers = [pool.submit(work) for _ in range(wanted - 1)]
        work()
        for helper in helpers:
            helper.result()


def _plan(
    order: np.ndarray, sizes: np.ndarray, batches: Mapping[str, int]
) -> list[tuple[int, list[int]]]:
    shapes = sorted((int(length), rows) for length, rows in batches.items())
    signature = np.searchsorted([length for length, _ in shapes], sizes)
    jobs: list[tuple[int, list[int]]] = []
    for index, (length, batch) in reversed(list(enumerate([*shapes, (0, 1)]))):
        rows = order[signature == index].tolist()
        whole = len(rows) - len(rows) % batch
        jobs += [(length, rows[start : start + batch]) for start in range(0, whole, batch)]
        jobs += [(length, [row]) for row in rows[whole:]]
    return jobs
