"""MediaPipe on the bundled model's `--mediapipe` file, beside tfsent on its usual file."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import tfsent
from benchmarks.browser import browser_median_us
from benchmarks.common import (
    SETS,
    interleaved,
    median_call_us,
    print_table,
    split_of,
    with_spread,
)
from benchmarks.mediapipe_hosts import in_browser, in_python
from tfsent.data import read_texts
from tfsent.runtime.classifier import BUNDLED_MODEL

CORPORA = {
    "Chinese": [f"sentence/{name}" for name in SETS],
    "English": [
        f"english/{x}" for x in ("sst2", "tweets", "amazon", "apps", "restaurants", "imdb")
    ],
}
TIMED = ("sentence/waimai", "english/tweets")
TIMED_TEXTS = 300
REPEATS = 10
"""Of the timed texts, so that MediaPipe's median is past its warm-up."""
HOSTS = {"Python": in_python, "Chromium": in_browser}


def dev_texts(data: Path, corpus: str) -> list[str]:
    return read_texts(split_of(data / corpus, "dev"))


def agreement(data: Path, file: Path) -> None:
    length, ours, rows = tfsent.load(file).info.lengths[-1], tfsent.load(), []
    for language, corpora in CORPORA.items():
        whole = [dev_texts(data, corpus) for corpus in corpora]
        jobs = [(file, [text for text in texts if len(text) <= length]) for texts in whole]
        wanted = [[answer.label for answer in ours.predict(texts)] for _, texts in jobs]
        counts = [list(map(len, whole)), list(map(len, wanted))]
        for host in HOSTS.values():
            given = [[max(x, key=x.__getitem__) for x in job["scores"]] for job in host(jobs)]
            counts.append([sum(map(str.__eq__, *both)) for both in zip(wanted, given, strict=True)])
        table = np.array(counts).T
        for name, (texts, fit, *same) in zip(
            [*corpora, f"**{language}**"], [*table, table.sum(axis=0)], strict=True
        ):
            rows.append([name, f"{fit:,} of {texts:,}", *(f"{x / fit:.2%}" for x in same)])
    print_table(["dev set", f"texts that fit {length}", *(f"same label, {x}" for x in HOSTS)], rows)


def speed(data: Path, file: Path, rounds: int) -> None:
    length, rows = tfsent.load(file).info.lengths[-1], []
    ours = {
        "Python": partial(median_call_us, tfsent.load(threads=1).predict),
        "Chromium": partial(browser_median_us, BUNDLED_MODEL),
    }

    def mediapipe_us(host: str, texts: list[str]) -> float:
        return HOSTS[host]([(file, texts * REPEATS)])[0]["median_us"]

    for corpus in TIMED:
        texts = [text for text in dev_texts(data, corpus) if len(text) <= length][:TIMED_TEXTS]
        for host in HOSTS:
            peers = {"ours": partial(ours[host], texts), "its": partial(mediapipe_us, host, texts)}
            times = interleaved(peers, rounds)
            ratio = with_spread(times["its"] / times["ours"], 1)
            rows.append([corpus, host, *map(with_spread, times.values()), ratio])
    print_table(["texts", "host", "tfsent, µs", "MediaPipe, µs", "ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds sentence/ and english/.")
    parser.add_argument("--only", choices=["agreement", "speed"])
    parser.add_argument("--length", type=int)
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "mediapipe.tflite"
        tfsent.convert(None, file, int8=True, mediapipe=True, length=given.length)
        if given.only != "speed":
            agreement(given.data, file)
        if given.only != "agreement":
            speed(given.data, file, given.rounds)


if __name__ == "__main__":
    main()
