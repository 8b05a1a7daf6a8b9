"""Short verdicts on two or three things, labelled by construction: "Great food, slow service"."""

import random
from functools import cache
from pathlib import Path

type Row = tuple[str, list[tuple[int, int, int]]]
type Topic = tuple[list[str], dict[int, list[str]]]

NEGATIVE, NEUTRAL, POSITIVE = range(3)
_FRAMES = {
    "en": "{a} {n}|{a} {n}|{a} {n}|very {a} {n}|the {n} {be} {a}|the {n} {be} {a}|{n} {be} {a}"
    "|the {n} {be} really {a}|the {n} {be} so {a}|{n} {a}|the {n} {be} not {z}"
    "|the {n} {be} pretty {a}|I found the {n} {a}",
    "zh": "{n}{a}|{n}很{a}|{n}很{a}|{n}太{a}|{n}太{a}了|{n}非常{a}|{n}挺{a}的|{n}特别{a}|{n}真{a}"
    "|{n}比较{a}|{n}不{z}|{n}不够{z}|{n}不太{z}|很{a}的{n}",
}
_PLAIN = {"en": ", |, |, |, |. |; | and |, and | - ", "zh": "，|，|，|，|,| |。|；|、"}
_TURNS = {
    "en": " but |, but |, but |, though |. However, |, yet | although |, while ",
    "zh": "，但是|，但|，就是|，不过|，可是|，只是|但|，可惜",
}
_EMOJI = ("", "", "", "😀", "🙂🙂 ", "🤔", "🍕 ", "⭐⭐⭐ ")
_STOPS = {"en": "||.|.|!", "zh": "||。|！"}


def contrasts(language: str, count: int, seed: int) -> list[Row]:
    rng = random.Random(seed)

    def pick(choices: dict[str, str]) -> str:
        return rng.choice(choices[language].split("|"))

    rows, (general, *topics) = [], _topics(language)
    for _ in range(count):
        text, spans, label = "", [], rng.choice((NEGATIVE, POSITIVE))
        for place in range(rng.choice((1, 2, 2, 2, 2, 3))):
            turns = place and rng.random() < 0.7
            label = POSITIVE - label if turns else label
            text += pick(_TURNS if turns and rng.random() < 0.45 else _PLAIN) if place else ""
            nouns, words = rng.choice(topics)
            words = general[1] if rng.random() < 0.35 else words
            # "Not slow" is faint praise, so only praise is negated.
            frames = [
                x for x in _FRAMES[language].split("|") if label == NEGATIVE or "{z}" not in x
            ]
            frame, noun = rng.choice(frames), rng.choice(nouns)
            verbs = ("are", "were") if noun.endswith("s") else ("is", "was")
            fills = {"a": rng.choice(words[label]), "z": rng.choice(words[POSITIVE])}
            before, after = frame.format(n="\0", be=rng.choice(verbs), **fills).split("\0")
            spans.append((len(text + before), len(text + before + noun), label))
            text += before + noun + after
        rows.append((text + pick(_STOPS), spans))
    return rows


def mixed(count: int, seed: int) -> list[Row]:
    """Two of those together, in any of the languages, perhaps after an emoji."""
    rng, rows = random.Random(seed), []
    every = [row for language in _FRAMES for row in contrasts(language, count, -seed)]
    for _ in range(count):
        text, spans = rng.choice(_EMOJI), []
        for part, own in rng.sample(every, 2):
            spans += [(len(text) + start, len(text) + end, label) for start, end, label in own]
            text += part + ("" if part[-1] in ".!。！" else rng.choice(".。，")) + " "
        rows.append((text, spans))
    return rows


@cache
def _topics(language: str) -> list[Topic]:
    """Each line is `things | praise | complaints`. The first suits any thing."""
    lines = Path(__file__).with_name(f"topics_{language}.txt").read_text("utf-8").splitlines()
    parts = ([[x.strip() for x in part.split(",")] for part in line.split("|")] for line in lines)
    return [(nouns, {POSITIVE: good, NEGATIVE: bad}) for nouns, good, bad in parts]
