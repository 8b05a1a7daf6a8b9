"""Load time, memory and latency of a model file on this machine."""

import time
from bisect import bisect_left
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from tfsent.data import Data, ReadOptions, read_texts
from tfsent.files import PathLike
from tfsent.reporting.anatomy import stages
from tfsent.reporting.descriptions import html_table, size_text
from tfsent.reporting.labelled import read_cases
from tfsent.reporting.latency import Latency, as_cases, measure
from tfsent.runtime.classifier import BUNDLED_MODEL, Classifier, load
from tfsent.runtime.contract import WINDOW
from tfsent.runtime.engine import pack_one
from tfsent.runtime.flat import ModelEngine

SAMPLE = Path(BUNDLED_MODEL).with_name("sample.csv")
_ENGLISH = "The food was great and the staff were kind, but we waited an hour for a table. "
_Case = tuple[str, str | None]


@dataclass(frozen=True)
class Profile:
    size: int
    load_ms: float
    memory_mb: float
    """How much the process grew from before loading until after the timing."""
    latency_us: Latency
    by_length: dict[str, Latency]
    """By the text's length in characters."""
    typical_length: int
    parts_us: dict[str, float]
    """Where the time goes for texts of the typical length."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def facts(self) -> dict[str, str]:
        total = sum(self.parts_us.values())
        return {
            "Size": size_text(self.size),
            "Load time": f"{self.load_ms:.1f} ms",
            "Memory": f"{self.memory_mb:.1f} MB",
            "Latency, one thread": str(self.latency_us),
            **{f"  {span} characters": str(each) for span, each in self.by_length.items()},
            f"Time at about {self.typical_length} characters": f"{total:,.0f} µs",
            **{
                f"  {part}": f"{us:,.0f} µs ({us / total:.0%})"
                for part, us in self.parts_us.items()
            },
        }

    def _repr_html_(self) -> str:
        return html_table(self.facts())


def profile(
    model: PathLike | None = None, data: Data | None = None, *, read: ReadOptions | None = None
) -> Profile:
    """Time a `.tflite` on the texts in `data`, or on sample text of every length."""
    before, started = psutil.Process().memory_info().rss, time.perf_counter()
    classifier = load(model, threads=1)
    load_ms = 1e3 * (time.perf_counter() - started)
    loaded = psutil.Process().memory_info().rss - before
    cases = _sample_cases(classifier) if data is None else _cases_in(data, read, classifier)

    before, lengths = psutil.Process().memory_info().rss, classifier.info.lengths
    groups: dict[int, list[_Case]] = {}
    for case in cases:
        groups.setdefault(bisect_left(lengths, len(case[0])), []).append(case)
    spans = [f"{low + 1}-{high}" for low, high in zip([-1, *lengths], lengths, strict=False)]
    spans.append(f"over {lengths[-1]}")
    by_length = {spans[at]: measure(classifier.answer, groups[at], 0.2) for at in sorted(groups)}
    overall = measure(classifier.answer, cases)
    memory_mb = (loaded + psutil.Process().memory_info().rss - before) / 1e6

    middle = sorted(len(text) for text, _ in cases)[len(cases) // 2]
    group = bisect_left(lengths, middle)
    length = lengths[min(group, len(lengths) - 1)]
    typical = [(text[:length], aspect) for text, aspect in groups[group]]
    parts = _parts(classifier, length, typical)
    return Profile(len(classifier.content), load_ms, memory_mb, overall, by_length, middle, parts)


def _cases_in(data: Data, read: ReadOptions | None, model: Classifier) -> list[_Case]:
    texts, aspects, _ = read_cases(data, read, model)
    cases = as_cases(texts, aspects)
    return cases[:: len(cases) // 2000 + 1]


def _sample_cases(model: Classifier) -> list[_Case]:
    """Short texts, and a few that fill each signature."""
    # Of the models that read an aspect, only those with pieces say whether a text `fits`.
    texts = [_ENGLISH] if "fits" in model.outputs else read_texts(SAMPLE)
    # An encoder takes seconds for each of its longer ones.
    sizes = [size for size in model.info.lengths if size <= WINDOW] or [WINDOW]
    joined = "".join(texts) * (WINDOW // len(_ENGLISH) + 2)
    long = [joined[start : start + size] for size in sizes for start in (0, 20, 40)]
    if not model.info.aspect_length:
        return [(text, None) for text in texts + long]
    return [(text, (model.info.categories or [text[4:8]])[0]) for text in texts + long]


def _parts(model: Classifier, length: int, cases: list[_Case]) -> dict[str, float]:
    """Each part's time is what it adds to a graph cut off before it."""
    signature, width = f"text_{length}", model.info.aspect_length
    packed = [
        (pack_one(text, length), *([] if aspect is None else [pack_one(aspect, width)]))
        for text, aspect in cases
    ]
    totals = {
        part: measure(ModelEngine(content).runner(signature), packed, 0.2).p50
        for part, content in stages(model.content, signature)
    }
    totals["Python"] = measure(model.answer, cases, 0.2).p50
    parts, so_far = {}, 0.0
    for part, total in totals.items():
        parts[part] = max(total - so_far, 0.0)
        so_far += parts[part]
    return parts
