"""Gathers each language's text, with no dev or test text in it."""

import random
import re
from collections.abc import Iterable
from functools import cache
from math import log
from pathlib import Path

from scripts.aspects.contrasts import Row, contrasts
from scripts.aspects.edits import Editor
from scripts.aspects.pools import LONGEST, POOLS, TEACHERS, Pool, identity, save
from tfsent.data import Dataset, ReadOptions, align, read_dataset, read_texts
from tfsent.runtime.contract import SENTIMENTS
from tfsent.text.lexicon import count_units, fold, split_units

_SENTENCE = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?![。！？])")
_HELD_OUT = ("opinions/*", "sentence/*", "chinese/*", "english/*", "general")
_TELLING_BYTES = 30
"""A held-out sentence this long marks a text as a copy. Shorter ones are common property."""
_CONTRASTS = 1200


def labelled(path: Path) -> Dataset:
    return align(read_dataset(path), SENTIMENTS)


def gather(data: Path, work: Path) -> None:
    held_out = _held_out(data)

    def is_new(text: str) -> bool:
        return bool(text.strip()) and held_out.isdisjoint(_identities(text))

    for language in TEACHERS:
        sets = [each.parent for each in sorted(data.glob(f"opinions/{language}-*/train.*"))]
        train = {x.name: [row for row in _rows(x, "train") if is_new(row[0])] for x in sets}
        made = contrasts(language, _CONTRASTS, seed=0)
        train[f"{language}-contrasts"] = [row for row in made if is_new(row[0])]
        pools = {}
        for pool in (each for each in POOLS if each.language == language):
            own = train.get(pool.name, [])
            like = own if pool.ranked else []
            texts = [
                text
                for files, size in pool.sources.items()
                for text in _first(size, filter(is_new, _ranked(_texts(data, files, pool), like)))
            ]
            edited = Editor(own, language, seed=0).texts(texts)
            pools[pool.name] = [*dict.fromkeys(texts + _first(pool.made, filter(is_new, edited)))]
        dev = {each.name: _rows(each, "dev") for each in sets}
        # An edit can only stumble on a short one.
        short = sorted(each for each in held_out if len(each) < _TELLING_BYTES)
        corpus = {"train": train, "dev": dev, "pools": pools, "held_out": short}
        save(work / f"{language}.json.xz", corpus)
        print({name: (len(texts), sum(map(len, texts))) for name, texts in pools.items()})


def _first(size: int, texts: Iterable[str]) -> list[str]:
    taken = []
    for text in texts:
        if (size := size - len(text)) < 0:
            break
        taken.append(text)
    return taken


def _ranked(texts: list[str], own: list[Row]) -> list[str]:
    """Those whose units are likeliest in the set come first; with no set, any."""
    texts = random.Random(0).sample(texts, len(texts))
    if not own:
        return texts
    inside, outside = count_units([text for text, _ in own]), count_units(texts)
    scale, usual = outside.total() / inside.total(), inside.total() / len(own)
    odds = {unit: log((scale * inside[unit] + n / 4) / n) for unit, n in outside.items()}

    def unlikeness(text: str) -> float:
        units = split_units(fold(text))
        mean = sum(map(odds.__getitem__, units)) / (len(units) + 5)
        return 0.15 * abs(log((len(units) + 1) / usual)) - mean

    return sorted(texts, key=unlikeness)


def _rows(folder: Path, split: str) -> list[Row]:
    data = labelled(folder / f"{split}.jsonl.xz")
    assert data.spans is not None
    return [
        (text[:LONGEST], [span for span in spans if span[1] <= LONGEST])
        for text, spans in zip(data.texts, data.spans, strict=True)
    ]


@cache
def _read(path: Path) -> list[str]:
    return list(read_texts(path, ReadOptions(text_column="text")))


def _texts(data: Path, files: str, pool: Pool) -> list[str]:
    cut = _SENTENCE.split if pool.sentences else _paragraphs
    texts = (text for path in sorted(data.glob(files)) for text in _read(path))
    return [*dict.fromkeys(part[:LONGEST] for text in texts for part in cut(text))]


def _paragraphs(text: str) -> list[str]:
    """Whole sentences, as many at a time as fit."""
    if len(text) <= LONGEST:
        return [text]
    parts, space = [""], " " * text.isascii()
    for sentence in _SENTENCE.split(text):
        if len(parts[-1]) + len(sentence) >= LONGEST:
            parts.append("")
        parts[-1] += space + sentence
    return [part.strip()[:LONGEST] for part in parts]


def _identities(text: str) -> list[str]:
    sentences = map(identity, _SENTENCE.split(text))
    return [identity(text), *(x for x in sentences if len(x.encode()) >= _TELLING_BYTES)]


def _held_out(data: Path) -> set[str]:
    paths = (x for y in _HELD_OUT for split in ("dev", "test") for x in data.glob(f"{y}/{split}.*"))
    return {each for path in paths for text in _read(path) for each in _identities(text)}
