"""The one set of files, texts and rules that Python, Java and the browser must all pass."""

import csv
import functools
import random
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from mention_cases import VARIANTS, long_texts, mention_cases
from rewriting import with_checksum, with_flipped_bit, with_info
from runtime.span_files import word_tagger

import tfsent
from tfsent.runtime import windows
from tfsent.runtime.classifier import BUNDLED_ASPECTS, BUNDLED_MODEL
from tfsent.runtime.contract import FORMAT
from tfsent.runtime.mentions import is_mentioned

STORED = Path(__file__).parents[1] / "fixtures" / "format1"
ODD_TEXTS = ["", " ", "😀", "👍🏽👨‍👩‍👧", "𠮷野家很好吃", "\U0010ffff", "ＯＫ，這個", "ﷺ" * 64]
ODD_TEXTS += ["好\0差", "\ud83d好"]
ENGLISH = "The food was great, but the service was awful and slow; it's a quick jazz bar. "
FEWER_LENGTHS = {"lengths": [32, 192], "batches": {}}
# The stored model's two scores add up to 1, so these give one label, both, and none.
THRESHOLDS = {"any-of-two": [0.1, 0.2], "maybe-none": [0.9, 0.75]}
STORED_LATER = {"linear": "format2", "encoder": "format3"}
MODELS = [
    "bundled",
    *(f"stored-{run}" for run in ("sentence", "aspect", "albert")),
    "sentence-float16",
    "aspect-int8",
    "albert-float32",
    "format-2",
    *THRESHOLDS,
    *STORED_LATER,
    "categories",
    "word-tagger",
    "bundled-aspects",
]
CATEGORIES = ["Food", "房间"]


def stored(run):
    return (STORED / run / "model.tflite").read_bytes()


def format_2(**changes):
    return with_checksum(with_info(stored("sentence"), format=2, **FEWER_LENGTHS, **changes))


# Each file, and what its refusal must say.
REFUSED = {
    "flipped-weight": (lambda: with_flipped_bit(format_2(), 100_000), "checksum differs"),
    "flipped-root": (lambda: with_flipped_bit(format_2(), 3), "checksum differs"),
    "flipped-sum": (lambda: with_flipped_bit(format_2(), -1), "checksum differs"),
    "no-trailer": (lambda: format_2()[:-12], "damaged or cut short"),
    "half": (lambda: format_2()[:100_000], "damaged or cut short"),
    "newer": (lambda: with_checksum(with_info(stored("sentence"), format=FORMAT + 1)), "newer"),
    "text": (lambda: b"text,label\n" * 9, "tfsent model"),
    "empty": (bytes, "tfsent model"),
}


@functools.cache
def sample():
    with BUNDLED_MODEL.with_name("sample.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Subject:
    """A model file, and the answers that it must give."""

    path: Path
    reference: tfsent.Classifier
    """The same graphs in Python. For a rewritten file, they are still single-label format 1."""
    thresholds: list[float] | None = None

    def cases(self, count):
        """(text, aspect or None): reviews, odd texts, and both sides of every length."""
        rng, info = random.Random(0), self.reference.info
        texts = [row["text"] for row in sample()]
        prose = "😀".join(rng.sample(texts, 200))
        filler = "".join(row["text"] for row in sample() if row["label"] == "neutral")
        sizes = [length + extra for length in info.lengths for extra in (0, 1)]
        chosen = [
            *rng.sample(texts, count // 10 if info.aspect_length else count),
            *ODD_TEXTS,
            *(source[:size] for size in sizes for source in (prose, ENGLISH * 60)),
            *(prose[:size] for size in (992, 993, 2000)),
            " " * 1200,
            " " * 600 + "还不错",  # A window with no verdict, and one with.
            filler[:1200] + "质量太差了，非常失望。" * 30,
            "".join(rng.choices("bxh!;, ", k=500)),  # Too many tokens for an ALBERT of format 1,
            "…" * 300,  # and for today's.
            "很好😀，不行。" * (1000 if info.takes_aspects else 30_000),
        ]
        if not info.takes_aspects:
            return [(text, None) for text in chosen]
        if info.categories:
            return [(text, rng.choice([" ＦＯＯＤ ", "房间"])) for text in chosen[::10]]
        named = [
            (text, aspect)
            for text in chosen
            for start in [rng.randrange(len(text) + 1)]
            for aspect in (text[start : start + rng.choice([2, 5, 70])] or "food", "absent")
        ]
        if not info.finds_terms:
            return named + VARIANTS
        unnamed = [(text, None) for text in chosen + long_texts(info.lengths[-1])]
        return unnamed + named + mention_cases(info.lengths[-1])

    def scores(self, text, aspect):
        if not self.thresholds:
            return self.reference.predict(text, aspect).scores
        pieces = windows.cut(text, None, self.reference.info.lengths[-1])
        highest = np.max(self.reference.probabilities(pieces), axis=0)
        return dict(zip(self.reference.labels, highest.tolist(), strict=True))

    def verdict(self, scores):
        """The label, and the list of labels, that docs/model-file.md gives these scores."""
        ranked = sorted(self.reference.labels, key=scores.get, reverse=True)
        if self.thresholds:
            least = dict(zip(self.reference.labels, self.thresholds, strict=True))
            return None, [label for label in ranked if scores[label] >= least[label]]
        if scores[ranked[0]] - scores[ranked[-1]] < 1e-6:
            return "unsure", []
        return ranked[0], ranked[:1]

    def terms(self, text):
        """As a host whose strings are UTF-16 gives them."""
        units = [0, *accumulate(1 + (char > "\uffff") for char in text)]
        return [
            term.as_dict() | {"start": units[term.start], "end": units[min(term.end, len(text))]}
            for term in self.reference.find(text)
        ]

    def expected(self, text, aspect, answer, tolerance):
        if aspect is None and self.reference.info.finds_terms:
            return [term | {"scores": near(term["scores"], tolerance)} for term in self.terms(text)]
        label, labels = self.verdict(answer["scores"])
        is_term = aspect is not None and not self.reference.info.categories
        if is_term and not is_mentioned(text, aspect):
            label, labels = "not mentioned", []
        scores = near(self.scores(text, aspect), tolerance)
        return {"label": label, "labels": labels, "scores": scores}

    def check(self, cases, answers, tolerance, may_differ=0):
        wrong = [
            (text[:80], aspect, answer, expected)
            for (text, aspect), answer in zip(cases, answers, strict=True)
            if answer != (expected := self.expected(text, aspect, answer, tolerance))
        ]
        assert len(wrong) <= may_differ * len(cases), wrong[0]


def near(scores, tolerance):
    return pytest.approx(scores, abs=tolerance)


def make_subject(name, folder):
    """`bundled`, a stored or rewritten file, or one such as `albert-int8` converted today."""
    path = folder / f"{name}.tflite"
    if name == "format-2" or name in THRESHOLDS:
        thresholds = THRESHOLDS.get(name)
        task = {"task": "multi-label", "thresholds": thresholds} if thresholds else {}
        path.write_bytes(format_2(**task))
        twin = path.with_suffix(".twin")
        twin.write_bytes(with_info(stored("sentence"), **FEWER_LENGTHS))
        return Subject(path, tfsent.load(twin), thresholds)
    if name.startswith("bundled"):
        path = BUNDLED_MODEL if name == "bundled" else BUNDLED_ASPECTS
    elif name in STORED_LATER:
        path = STORED.with_name(STORED_LATER[name]) / name / "model.tflite"
    elif name == "word-tagger":
        word_tagger(path)
    elif name == "categories":
        path.write_bytes(with_info(stored("aspect"), categories=CATEGORIES))
    elif name == "one-graph":
        tfsent.convert(STORED / "sentence" / "run", path, length=64)
    elif name.startswith("stored-"):
        path = STORED / name.removeprefix("stored-") / "model.tflite"
    else:
        run, precision = name.split("-")
        flags = {"int8": precision == "int8", "float16": precision == "float16"}
        tfsent.convert(STORED / run / "run", path, **flags)
    return Subject(path, tfsent.load(path))
