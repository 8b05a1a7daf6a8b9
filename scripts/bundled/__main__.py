"""Rebuilds the bundled model: python -m scripts.bundled DATA. See docs/model-card.md."""

import argparse
import csv
import lzma
import re
import unicodedata
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np

import tfsent
from scripts.bundled.generate import generate
from tfsent.data import Dataset, concatenate, read_dataset, read_texts
from tfsent.runs.folder import BUNDLED_RUN, save_run
from tfsent.runs.run import Run
from tfsent.runtime.classifier import BUNDLED_MODEL
from tfsent.runtime.contract import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS
from tfsent.text.lexicon import fold
from tfsent.training.calibration import best_temperature, with_temperature

EPOCHS = 14
VECTORS = "google-bert/bert-base-chinese"
WHOLE_TEXT_WEIGHT = 2
GENERATED_CONFIDENCE = 0.98
LIKENESS_OF_A_REWORDING = 0.8
MOST_CALLED_NEUTRAL = 0.09
"""Of polar dev rows. The neutral prior is set as high as this allows."""


def teacher_labelled(path: Path) -> Dataset:
    dataset = read_dataset(path)
    with lzma.open(path, "rt", encoding="utf-8", newline="") as file:
        whole = {row["text"].strip() for row in csv.DictReader(file) if row["kind"] == "whole"}
    weights = [WHOLE_TEXT_WEIGHT if text in whole else 1 for text in dataset.texts]
    return replace(dataset, weights=np.array(weights, np.float32))


def generated(taught: Dataset) -> Dataset:
    surely_neutral = taught.take(
        np.flatnonzero(taught.targets[:, SENTIMENTS.index(NEUTRAL)] > 0.93)
    )
    dataset = read_dataset(
        generate(0, [text for text in surely_neutral.texts if 5 < len(text) < 30])
    )
    doubt = (1 - GENERATED_CONFIDENCE) / 2
    return replace(
        dataset, targets=np.where(dataset.targets, GENERATED_CONFIDENCE, doubt).astype("f")
    )


def without(dataset: Dataset, checks: list[str], rewordings: bool) -> Dataset:
    """Less the rows that equal a text kept for checking or, if asked, have a clause like one."""
    banned = {_bare(text) for text in checks}
    worded = [text for text in banned if text.isalpha()] if rewordings else []

    @cache
    def is_rewording(clause: str) -> bool:
        return any(_alike(clause, check) for check in worded)

    def is_banned(text: str) -> bool:
        if (bare := _bare(text)) in banned:
            return True
        clauses = {bare, *map(_bare, re.split(r"[，。！？,.!?~\s]+", text))} if worded else ()
        return any(check in bare for check in worded) or any(map(is_rewording, clauses))

    return dataset.take([row for row, text in enumerate(dataset.texts) if not is_banned(text)])


def _bare(text: str) -> str:
    return "".join(char for char in fold(text) if unicodedata.category(char)[0] not in "PZ")


def _alike(first: str, second: str) -> bool:
    if 2 * len(set(first) & set(second)) < len(set(second)):
        return False
    return SequenceMatcher(None, first, second).ratio() >= LIKENESS_OF_A_REWORDING


def calibrate(run: Run, polar_sets: list[Dataset]) -> Run:
    """Set the temperature between positive and negative, then the neutral prior, on dev data."""
    polar = concatenate(polar_sets)
    columns = [SENTIMENTS.index(NEGATIVE), SENTIMENTS.index(POSITIVE)]
    temperature = best_temperature(run.probabilities(polar.texts)[:, columns], polar.targets)
    run = with_temperature(run, temperature)

    def lead_of_neutral(texts: list[str]) -> np.ndarray:
        logits = np.log(run.probabilities(texts) + 1e-30)
        return logits[:, SENTIMENTS.index(NEUTRAL)] - logits[:, columns].max(axis=1)

    polar_leads = [lead_of_neutral(each.texts) for each in polar_sets]

    def neutral_share(offset: float) -> float:
        return float(np.mean([np.mean(leads + offset > 0) for leads in polar_leads]))

    offset = max(x for x in np.linspace(-3, 1, 81) if neutral_share(x) <= MOST_CALLED_NEUTRAL)
    print(f"Temperature {temperature:.2f}, neutral offset {offset:.2f}")
    return with_temperature(run, 1, offset * (np.array(SENTIMENTS) == NEUTRAL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds general/, sentence/ and behaviour.csv")
    parser.add_argument("--work", type=Path, default=Path("build/bundled"), help="for checkpoints")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    arguments = parser.parse_args()
    data = arguments.data

    checks = read_texts(data / "behaviour.csv")
    taught = without(teacher_labelled(data / "general/teacher_labelled.csv.xz"), checks, False)
    examples = concatenate([taught, without(generated(taught), checks, True)])
    run = tfsent.train(
        examples, arguments.work, from_scratch=True, epochs=arguments.epochs, vectors=VECTORS
    )
    polar_sets = [read_dataset(path) for path in sorted(data.glob("sentence/*/dev.csv"))]
    run = calibrate(run, polar_sets)
    # The corpora may not be passed on, so the parity sample is model-written.
    sample = read_dataset(BUNDLED_RUN.with_name("sample.csv"))
    run = save_run(replace(run, dev=sample, label_map={}), BUNDLED_RUN)
    for name, fact in tfsent.convert(run, BUNDLED_MODEL, int8=True).facts().items():
        print(f"{name}: {fact}")


if __name__ == "__main__":
    main()
