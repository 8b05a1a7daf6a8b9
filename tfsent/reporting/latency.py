"""How long a model takes from text to probabilities."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, zip_longest
from typing import Any

import numpy as np

_MOST_CALLS, _LEAST_CALLS, _WARM_UP_CALLS = 1000, 20, 5


@dataclass(frozen=True)
class Latency:
    """In microseconds."""

    p50: float
    p95: float
    p99: float
    calls: int

    def __str__(self) -> str:
        return f"p50 {self.p50:,.0f} µs, p95 {self.p95:,.0f} µs, p99 {self.p99:,.0f} µs"


def as_cases(texts: Sequence[str], aspects: Sequence[str] | None) -> list[tuple[str, str | None]]:
    """The arguments of `Classifier.answer` for each text."""
    return list(zip_longest(texts, aspects or ()))


def measure(call: Callable[..., Any], cases: Sequence[tuple], seconds: float = 0.5) -> Latency:
    """Time `call(*case)` over the cases in turn, after a warm-up."""
    for case in islice(cycle(cases), _WARM_UP_CALLS):
        call(*case)
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    for case in islice(cycle(cases), _MOST_CALLS):
        start = time.perf_counter()
        call(*case)
        end = time.perf_counter()
        times.append(1e6 * (end - start))
        if end > deadline and len(times) >= _LEAST_CALLS:
            break
    p50, p95, p99 = np.percentile(times, [50, 95, 99]).tolist()
    return Latency(p50, p95, p99, len(times))
