"""Writes one text at a time from the phrase files of a language."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from scripts.bundled.phrasebook import LANGUAGES, SLOT, read_sections

POLAR = ("negative", "positive")
LABELS = (*POLAR, "neutral")
OPPOSITE = {"negative": "positive", "positive": "negative"}
STOPS = ".。!！ "


def capitalised(text: str) -> str:
    return re.sub(r"(?:^|(?<!\.\.)(?<=[.?!] ))[a-z]", lambda letter: letter[0].upper(), text)


def as_clause(text: str) -> str:
    """A sentence without the capital and the stop that would give away where it was joined."""
    return re.sub(r"^(?!I\b)[A-Z](?=[a-z ])", lambda letter: letter[0].lower(), text).rstrip(STOPS)


class Writer:
    """Each kind of text is a method that takes a label and writes one text with that label."""

    def __init__(self, language: str, seed: int, more_filler: Sequence[str] = ()) -> None:
        self.language = LANGUAGES[language]
        self.seed = seed
        self.more_filler = more_filler
        self.random = random.Random(seed)
        self.phrases = read_sections(language)
        self.topics = [
            dict(zip(("subject", "positive", "negative"), line.split(" ; "), strict=True))
            for line in self.phrases.pop("topics")
        ]
        self.decks: dict[str, list[str]] = defaultdict(list)
        for label in POLAR:
            written = map(as_clause, self.phrases.get(f"written.{label}", []))
            self.phrases[f"short.{label}"] = [text for text in written if self.is_clause(text)]

    @cached_property
    def foreign(self) -> "Writer":
        return Writer(self.language.other, self.seed)

    def is_clause(self, text: str) -> bool:
        """A turn or a second sentence would blur which side of a contrast the text is on."""
        marks = [*".。!！?？;；", *self.phrases["turn_words"]]
        return len(text) <= 24 * self.language.scale and not any(mark in text for mark in marks)

    def deal(self, section: str) -> str:
        """Deal without replacement, so that every phrase is used about equally often."""
        deck = self.decks[section]
        if not deck:
            deck.extend(self.phrases[section])
            self.random.shuffle(deck)
        return deck.pop()

    def fill(self, template: str, /, **values: str) -> str:
        def value(slot: re.Match[str]) -> str:
            name = slot[1]
            if name in values:
                return values[name]
            if name == "n":
                return str(self.random.randint(2, 59))  # 1 would need a singular noun
            if name in LABELS:
                return self.statement() if name == "neutral" else self.clause(name)
            return self.draw(f"slot.{name}", **values)

        return SLOT.sub(value, template)

    def draw(self, section: str, /, **values: str) -> str:
        return self.fill(self.deal(section), **values)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def has(self, section: str) -> bool:
        return bool(self.phrases.get(section))

    def join(self, *clauses: str) -> str:
        return self.language.comma.join(clauses)

    @cached_property
    def spellings(self) -> list[tuple[float, re.Pattern[str], str]]:
        rules = (rule.split(" > ") for rule in self.phrases.get("spellings", []))
        # The bar separates entries, so a pattern writes its alternatives with a slash.
        return [(float(p), re.compile(old.replace("/", "|")), new) for p, old, new in rules]

    def respell(self, text: str) -> str:
        for probability, pattern, replacement in self.spellings:
            if self.chance(probability):
                text = pattern.sub(replacement, text)
        if not self.language.space:  # Chinese has no case
            return text
        cases = [capitalised, str, str.lower, str.upper]
        return self.random.choices(cases, weights=[62, 20, 15, 3])[0](text)

    def dress(self, text: str) -> str:
        """Vary openers, spelling and punctuation alike for all labels, so that they carry none."""
        language = self.language
        if self.chance(0.2):
            gap = self.random.choice([language.space, language.comma])
            text = self.draw("openers") + gap + text
        if self.chance(0.15):
            text = text.replace(language.comma, self.random.choice(language.loose_commas))
        if self.chance(0.55) and not text.endswith(("?", "？")):
            ending = self.draw("endings")
            text += (language.space if ending[0].isalpha() else "") + ending
        return self.respell(text)

    def adjective(self, topic: dict[str, str], polarity: str, unlike: str = "") -> str:
        words = topic[polarity].split("|")
        if self.has(f"adjectives.{polarity}") and self.chance(0.35):
            words = self.phrases[f"adjectives.{polarity}"]
        return self.random.choice([word for word in words if word != unlike] or words)

    def describe(self, frames: str, polarity: str, **others: str) -> str:
        """{s} is a subject, {a} and {c} are adjectives of the polarity, {z} one of the other."""
        topic = self.random.choice(self.topics)
        subject = self.random.choice(topic["subject"].split("|"))
        plural = subject.endswith("+")
        first = self.adjective(topic, polarity)
        return self.draw(
            frames,
            s="" if self.chance(self.language.subjectless) else subject.removesuffix("+"),
            a=first,
            c=self.adjective(topic, polarity, unlike=first),
            z=self.adjective(topic, OPPOSITE[polarity]),
            **{name: forms[plural] for name, forms in self.language.agreement.items()},
            **others,
        )

    def pattern(self, name: str, label: str) -> str:
        """A frame that suits either label, or one from the section for this label alone."""
        own, shared = (self.phrases.get(f"{name}{end}", []) for end in (f".{label}", ""))
        other = OPPOSITE[label]
        return self.describe(
            f"{name}.{label}" if self.chance(len(own) / (len(own) + len(shared))) else name,
            label,
            v=self.draw(f"verbs.{label}"),
            w=self.draw(f"verbs.{other}"),
            same=self.clause(label),
            other=self.plain(other),
        )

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
        return self.draw(f"{frames}.{effect}", x=self.draw(words))

    def negation(self, label: str) -> str:
        if self.chance(0.3):
            return self.draw(f"negation.{label}")
        return self.negated_adjective(label) if self.chance(0.68) else self.negated_word(label)

    def implicit(self, label: str) -> str:
        fact = self.draw(f"implicit.{label}")
        if self.chance(0.15):
            return self.join(self.draw("emoji.carriers"), fact)
        return self.join(fact, self.draw(f"implicit.{label}")) if self.chance(0.12) else fact

    def chat(self, label: str) -> str:
        if self.has("english.frames") and self.chance(0.04):
            return self.draw("english.frames", x=self.draw(f"english.{label}"))
        phrase = self.draw(f"chat.{label}")
        return self.join(self.draw("emoji.carriers"), phrase) if self.chance(0.15) else phrase

    def clause(self, label: str) -> str:
        """A verdict that can follow "although" or "but"."""
        if self.has(f"short.{label}") and self.chance(0.2):
            return self.draw(f"short.{label}")
        if self.chance(0.17):
            return self.draw(f"implicit.{label}")
        return self.plain(label) if self.chance(0.7) else self.negation(label)

    def verdict(self, label: str) -> str:
        return self.chat(label) if self.chance(0.15) else self.clause(label)

    def contrast(self, label: str) -> str:
        if self.has(f"contrast.whole.{label}") and self.chance(0.2):
            return self.draw(f"contrast.whole.{label}")
        main, other, roll = self.clause(label), OPPOSITE[label], self.random.random()
        if roll < 0.1:
            return self.describe("contrast.adjective", other, b=main)
        if roll < 0.2:
            turn = self.random.choice(self.language.turns)
            return self.join(self.draw(f"expectation.{other}"), turn + main)
        # Agreeing clauses keep the model from learning that only the last clause counts.
        if roll < 0.3:
            return self.draw("contrast.same", a=self.clause(label), b=main)
        if roll < 0.42:  # "my only gripe is" cannot introduce an outburst
            return self.draw(f"contrast.{label}", a=self.plain(other), b=main)
        conceded = self.plain(other) if self.chance(0.75) else self.clause(other)
        return self.draw("contrast", a=conceded, b=main)

    def statement(self) -> str:
        plain = min(0.55, len(self.phrases["neutral.plain"]) / 1000)  # few would be learnt by rote
        return self.draw("neutral.plain" if self.chance(plain) else "neutral.frames")

    def neutral(self, _label: str) -> str:
        roll = self.random.random()
        if roll < 0.015:
            return self.draw("neutral.marks") * self.random.randint(1, 6)
        if roll < 0.05:
            return self.draw("emoji.carriers")
        if roll < 0.07:
            subjects = self.random.choice(self.topics)["subject"]
            return self.random.choice(subjects.split("|")).removesuffix("+")
        if roll < 0.17:
            return self.join(self.statement(), self.statement())
        if roll < 0.6 and self.has("neutral.shapes"):
            return self.describe("neutral.shapes", "positive")
        return self.statement() + (self.language.question if self.chance(0.05) else "")

    def faces(self, label: str) -> str:
        section = f"emoji.{label}" if self.chance(0.7) else f"faces.{label}"
        if self.chance(0.25):
            return "".join(self.draw(section) for _ in range(self.random.randint(2, 3)))
        return self.draw(section) * self.random.choice([1, 1, 1, 2, 3, 5])

    def emoji(self, label: str) -> str:
        roll = self.random.random()
        if roll < 0.25:
            return self.faces(label)
        if roll < 0.75 or label == "neutral":
            carrier = self.draw("emoji.carriers") if self.chance(0.6) else self.statement()
            parts = [carrier, self.faces(label)]
        elif roll < 0.86:
            parts = [self.verdict(label), self.faces(label)]
        else:
            mute = self.draw("emoji.ambiguous" if self.chance(0.75) else "emoji.neutral")
            parts = [self.verdict(label), mute * self.random.randint(1, 3)]
        # Only the words are dressed: a change of case would spoil a face such as :D
        parts[0] = self.dress(parts[0]) if self.chance(0.3) else self.respell(parts[0])
        gap = self.language.space if self.chance(0.8) else ""
        return gap.join(reversed(parts) if self.chance(0.12) else parts)

    def filler(self) -> str:
        if self.more_filler and self.chance(0.4):
            return self.random.choice(self.more_filler).rstrip(STOPS)
        if self.has("written.neutral") and self.chance(0.3):
            return as_clause(self.draw("written.neutral"))
        return self.statement()

    def fillers(self, shortest: int, longest: int, repeats: float) -> list[str]:
        length = self.random.randint(shortest, longest) * self.language.scale
        repeated = self.filler() if self.chance(repeats) else None
        parts: list[str] = []
        while sum(map(len, parts)) + len(parts) < length:
            parts.append(repeated or self.filler())
        return parts

    def paragraph(self, parts: list[str]) -> str:
        language = self.language
        gap = self.random.choice([language.stop, language.stop, language.comma])
        return gap.join(parts).replace(language.question + gap, language.question + language.space)

    def amid(self, parts: list[str], label: str) -> str:
        if label != "neutral":
            place = self.random.choice([0, len(parts), self.random.randint(0, len(parts))])
            verdicts = [self.verdict(label) for _ in range(1 + self.chance(0.3))]
            parts.insert(place, self.join(*verdicts))
        return self.paragraph(parts)

    def framed(self, label: str) -> str:
        return self.amid(self.fillers(4, 90, repeats=0.2), label)

    def long(self, label: str) -> str:
        return self.amid(self.fillers(100, 470, repeats=0.4), label)

    def closing(self, label: str) -> str:
        """Many neutral sentences and then one that decides; the neutral rows share the lead-ins."""
        last = self.statement() if label == "neutral" else self.clause(label)
        parts = self.fillers(50, 350, repeats=0)
        return self.paragraph([*parts, self.draw("closing", x=last)])

    def mixed(self, label: str) -> str:
        """Either language may carry the verdict, so that a switch alone says nothing."""
        roll = self.random.random()
        if roll < 0.4:
            return self.draw("mixed.frames", x=self.draw(f"mixed.{label}"))
        judge, bystander = (self, self.foreign) if self.chance(0.3) else (self.foreign, self)
        main = judge.statement() if label == "neutral" else judge.clause(label)
        if roll < 0.52 and label != "neutral":
            turn = self.random.choice(self.language.turns)
            return self.join(bystander.plain(OPPOSITE[label]), turn + main)
        parts = [bystander.statement(), main]
        return self.paragraph(parts[::-1] if self.chance(0.3) else parts)
