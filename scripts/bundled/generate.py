"""Model-written, model-labelled training text for what review corpora seldom show.

Phrases and frames live in phrases/*.txt: a `[name]` line opens a section, and `|` separates
its entries. Run this file to see how many rows each kind yields.
"""

import csv
import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

HERE = Path(__file__).parent
POLAR = ("negative", "positive")
LABELS = (*POLAR, "neutral")
OPPOSITE = {"negative": "positive", "positive": "negative"}


def read_sections() -> dict[str, list[str]]:
    """The lines of every section of every phrase file."""
    sections: dict[str, list[str]] = {}
    for path in sorted((HERE / "phrases/zh").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if header := re.fullmatch(r"\[([a-z_.]+)\]", line):
                lines = sections.setdefault(header[1], [])
            elif line and not line.startswith("# "):
                lines.append(line)
    return sections


class Writer:
    """Each kind of text is a method that takes a label and writes one text with that label."""

    def __init__(self, seed: int, more_filler: Sequence[str]) -> None:
        self.more_filler = more_filler
        self.random = random.Random(seed)
        sections = read_sections()
        self.topics = [
            dict(zip(("subject", "positive", "negative"), line.split(" ; "), strict=True))
            for line in sections.pop("topics")
        ]
        self.phrases = {name: "|".join(lines).split("|") for name, lines in sections.items()}
        self.decks: dict[str, list[str]] = defaultdict(list)

    def draw(self, section: str) -> str:
        """Deal without replacement, so that every phrase is used about equally often."""
        deck = self.decks[section]
        if not deck:
            deck.extend(self.phrases[section])
            self.random.shuffle(deck)
        return deck.pop()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def dress(self, text: str) -> str:
        """Vary openers and punctuation alike for all labels, so that they carry none."""
        if self.chance(0.2):
            text = self.draw("openers") + self.random.choice(["", "，"]) + text
        if self.chance(0.15):
            text = text.replace("，", self.random.choice(["", "。", ","]))
        return text + self.draw("endings") if self.chance(0.55) else text

    def describe(self, frames: str, polarity: str, **others: str) -> str:
        topic = self.random.choice(self.topics)
        subject = self.random.choice(topic["subject"].split("|")) if self.chance(0.8) else ""
        first, second = self.random.choices(topic[polarity].split("|"), k=2)
        return self.draw(frames).format(s=subject, a=first, c=second, **others)

    def plain(self, label: str) -> str:
        return self.describe("adjective.keep", label)

    def negated_adjective(self, label: str) -> str:
        roll = self.random.random()
        if roll < 0.2:
            return self.describe("adjective.emphatic", label)
        if roll < 0.32:
            return self.describe("adjective.double", label)
        if roll > 0.85:
            return self.describe("adjective.flip_both", OPPOSITE[label])
        if roll < 0.5 and label == "negative":
            return self.describe("adjective.flip_praise", "positive")
        return self.describe("adjective.flip", OPPOSITE[label])

    def negated_word(self, label: str) -> str:
        frames, words, polarity = self.random.choice(
            [
                ("verb", "verbs.positive", "positive"),
                ("verb", "verbs.negative", "negative"),
                ("noun", "merits", "positive"),
                ("noun", "problems", "negative"),
                ("mishap", "mishaps", "negative"),
            ]
        )
        effect = "keep" if polarity == label else "flip"
        return self.draw(f"{frames}.{effect}").format(x=self.draw(words))

    def negation(self, label: str) -> str:
        if self.chance(0.3):
            return self.draw(f"negation.{label}")
        return self.negated_adjective(label) if self.chance(0.68) else self.negated_word(label)

    def implicit(self, label: str) -> str:
        fact = self.draw(f"implicit.{label}")
        if self.chance(0.15):
            return f"{self.draw('emoji.carriers')}，{fact}"
        return f"{fact}，{self.draw(f'implicit.{label}')}" if self.chance(0.12) else fact

    def chat(self, label: str) -> str:
        if self.chance(0.04):
            return self.draw("english.frames").format(x=self.draw(f"english.{label}"))
        phrase = self.draw(f"chat.{label}")
        return f"{self.draw('emoji.carriers')}，{phrase}" if self.chance(0.15) else phrase

    def verdict(self, label: str) -> str:
        kinds = [self.plain, self.negation, self.implicit, self.chat]
        return self.random.choices(kinds, weights=[5, 2, 1.5, 1.5])[0](label)

    def contrast(self, label: str) -> str:
        if self.chance(0.2):
            return self.draw(f"contrast.whole.{label}")
        main, other, roll = self.verdict(label), OPPOSITE[label], self.random.random()
        if roll < 0.1:
            return self.describe("contrast.adjective", other, b=main)
        if roll < 0.2:
            turn = self.random.choice(["结果", "但", "没想到", "不过", "但是"])
            return f"{self.draw(f'expectation.{other}')}，{turn}{main}"
        # Agreeing clauses keep the model from learning that only the last clause counts.
        if roll < 0.3:
            return self.draw("contrast.same").format(a=self.verdict(label), b=main)
        conceded = self.plain(other) if self.chance(0.75) else self.verdict(other)
        frames = f"contrast.{label}" if roll < 0.42 else "contrast"
        return self.draw(frames).format(a=conceded, b=main)

    def statement(self) -> str:
        def fill(slot: re.Match[str]) -> str:
            name = slot[1]
            return str(self.random.randint(1, 59)) if name == "n" else self.draw(f"slot.{name}")

        if self.chance(0.55):
            return self.draw("neutral.plain")
        return re.sub(r"\{(\w+)\}", fill, self.draw("neutral.frames"))

    def neutral(self, _label: str) -> str:
        roll = self.random.random()
        if roll < 0.015:
            return self.draw("neutral.marks") * self.random.randint(1, 6)
        if roll < 0.05:
            return self.draw("emoji.carriers")
        if roll < 0.07:
            return self.random.choice(self.random.choice(self.topics)["subject"].split("|"))
        if roll < 0.17:
            return f"{self.statement()}，{self.statement()}"
        return self.statement() + ("？" if self.chance(0.05) else "")

    def faces(self, label: str) -> str:
        section = f"emoji.{label}" if self.chance(0.75) else f"faces.{label}"
        if self.chance(0.25):
            return "".join(self.draw(section) for _ in range(self.random.randint(2, 3)))
        return self.draw(section) * self.random.choice([1, 1, 1, 2, 3, 5])

    def emoji(self, label: str) -> str:
        roll = self.random.random()
        if roll < 0.25:
            return self.faces(label)
        if roll < 0.75 or label == "neutral":
            carrier = self.draw("emoji.carriers") if self.chance(0.6) else self.statement()
            parts = [self.dress(carrier) if self.chance(0.3) else carrier, self.faces(label)]
        elif roll < 0.86:
            parts = [self.verdict(label), self.faces(label)]
        else:
            mute = self.draw("emoji.ambiguous" if self.chance(0.75) else "emoji.neutral")
            parts = [self.verdict(label), mute * self.random.randint(1, 3)]
        return "".join(reversed(parts) if self.chance(0.12) else parts)

    def filler(self) -> str:
        if self.more_filler and self.chance(0.4):
            return self.random.choice(self.more_filler)
        return self.statement()

    def amid_filler(self, label: str, length: int) -> str:
        repeated = self.filler() if self.chance(0.5) else None
        parts: list[str] = []
        while sum(map(len, parts)) + len(parts) < length:
            parts.append(repeated or self.filler())
        if label != "neutral":
            place = self.random.choice([0, len(parts), self.random.randint(0, len(parts))])
            parts.insert(place, "，".join(self.verdict(label) for _ in range(1 + self.chance(0.3))))
        return self.random.choice("。。，").join(parts)

    def framed(self, label: str) -> str:
        return self.amid_filler(label, self.random.randint(4, 90))

    def long(self, label: str) -> str:
        return self.amid_filler(label, self.random.randint(100, 470))


def folded(text: str) -> str:
    """Width, case and spacing do not make a text new to the model."""
    return re.sub(r"[\s\ufe0f]", "", unicodedata.normalize("NFKC", text).lower())


def generate_by_kind(
    seed: int, more_filler: Sequence[str] = ()
) -> dict[str, list[tuple[str, str]]]:
    """Distinct (text, label) rows of each kind, equally many for each of the kind's labels."""
    writer = Writer(seed, more_filler)
    plan: list[tuple[Callable[[str], str], tuple[str, ...], int]] = [
        (writer.chat, POLAR, 8000),
        (writer.implicit, POLAR, 12000),
        (writer.negation, POLAR, 13000),
        (writer.plain, POLAR, 1500),
        (writer.contrast, POLAR, 6500),
        (writer.neutral, ("neutral",), 26000),
        (writer.emoji, POLAR, 4500),
        (writer.emoji, ("neutral",), 1500),
        (writer.framed, LABELS, 1500),
        (writer.long, LABELS, 1800),
    ]
    with (HERE / "cases.csv").open(encoding="utf-8", newline="") as cases:
        seen = {folded(row["text"]) for row in csv.DictReader(cases)}
    rows: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for write, labels, count in plan:
        for label in labels * count:
            text = None
            while text is None or folded(text) in seen:
                text = write(label) if write == writer.emoji else writer.dress(write(label))
            seen.add(folded(text))
            rows[write.__name__].append((text, label))
    return rows


def generate(seed: int, more_filler: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Shuffled (text, label) rows, none of them a dev case from cases.csv."""
    rows = [row for kind in generate_by_kind(seed, more_filler).values() for row in kind]
    random.Random(seed).shuffle(rows)
    return rows


if __name__ == "__main__":
    for kind, rows in generate_by_kind(seed=0).items():
        print(kind, dict(Counter(label for _, label in rows)))
