"""From labels as a file spells them to class names."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from tfsent.data.cells import (
    STAR_WORDS,
    are_star_words,
    as_number,
    folded,
    is_number,
    sentiment_of,
    spelling,
)
from tfsent.runtime.contract import NEGATIVE, NEUTRAL, NOT_MENTIONED, POSITIVE, SENTIMENTS

type Polarity = Callable[[list[str]], np.ndarray]
"""P(positive | not neutral) of each text; NaN where the model cannot read it."""

TWO_CLASSES = {"0": NEGATIVE, "1": POSITIVE}
THREE_CLASSES = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
FEWEST_JUDGED, MOST_JUDGED = 5, 300
"""Texts of each label."""
UNRELATED_AUC, SENTIMENT_AUC = 0.6, 0.75


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Sentiments from negative to positive, then the rest with 2 before 10."""

    def key(name: str) -> tuple[int, float, str, str]:
        rank = SENTIMENTS.index(name) if name in SENTIMENTS else len(SENTIMENTS)
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
        return rank, as_number(name) if is_number(name) else math.inf, padded, name

    return tuple(sorted(set(names), key=key))


def name_classes(
    counts: Counter[str],
    given: Mapping[str, str],
    known: Mapping[str, str],
    has_aspects: bool,
    doubt: Callable[[], str | None],
) -> tuple[dict[str, str], list[str]]:
    """The class of each spelling, empty if its rows are left out, and notes.

    `doubt` says why 0/1 are not sentiments, if so.
    """
    stars = {word: STAR_WORDS[word] for word in counts} if _all_stars(counts) else {}
    numbers = in_order(filter(is_number, counts))
    words = [label for label, _ in counts.most_common() if label not in numbers]
    by_user = _look_up(counts, {k: sentiment_of(v) or v for k, v in given.items()}, stars)
    by_model = _look_up(counts, {name: name for name in known.values()} | dict(known), stars)
    renamed = {label for label in by_user.keys() & numbers if by_user[label]}
    names, source = _name_numbers(set(numbers), has_aspects), ""
    if set(numbers) <= by_user.keys():
        source = " as --labels says"
    elif set(numbers) <= (by_model | by_user).keys():
        source = " as when the model was trained"
    elif any(names.get(number) != by_user[number] for number in renamed):
        names = {}
    elif "-1" in numbers and names:  # a model of 0/1 says nothing about the 0 of -1/0/1
        by_model = {label: name for label, name in by_model.items() if label not in numbers}
    elif names == TWO_CLASSES and not by_user and (reason := doubt()):
        names, source = {}, f" as names, because {reason}"

    loosely = all(sentiment_of(word, loosely=True) for word in words if by_user.get(word, word))
    commonest: dict[str, str] = {}
    for word in words:
        names[word] = sentiment_of(word, loosely) or commonest.setdefault(folded(word), word)
    names |= stars | by_model | by_user
    # Beside rows of 1, the quote of 1" is a stray one.
    names |= {
        x: names.get(folded(x), folded(x))
        for x in words
        if folded(x) in numbers and x not in by_user
    }
    classes = {label: names.get(label, label) for label in in_order(counts)}

    notes = []
    if shown := [
        label for label in numbers or sorted(stars, key=stars.__getitem__) if classes[label]
    ]:
        pairs = [n if classes[n] == n else f"{n}={classes[n]}" for n in shown[:20]]
        how = "" if stars else source or (" as names" if pairs == shown[:20] else "")
        hint = "" if by_user else " --labels says otherwise, as in --labels 0=ham,1=spam."
        notes.append(f"Read the labels {', '.join(pairs)}{how}.{hint}")
    sizes: Counter[str] = Counter()
    for label, count in counts.items():
        sizes[classes[label]] += count
    lone = [name[:30] for name, size in sizes.items() if name and size == 1]
    if counts.total() >= 20 and lone:
        notes.append(f"Only one row each has the label(s) {lone[:10]}. Are they slips?")
    if unused := [label for label in given if not _look_up(counts, {label: label}, stars)]:
        notes.append(f"No row has the label(s) {unused} that --labels names.")
    return classes, notes


def _all_stars(counts: Counter[str]) -> bool:
    return counts.keys() <= STAR_WORDS.keys() and are_star_words(list(counts))


def _look_up(
    labels: Iterable[str], names: Mapping[str, str], aliases: Mapping[str, str]
) -> dict[str, str]:
    loose = {folded(spelling(label)): name for label, name in names.items()}
    found = {
        label: names.get(label, loose.get(folded(label), loose.get(aliases.get(label, label))))
        for label in labels
    }
    return {label: name for label, name in found.items() if name is not None}


def _name_numbers(numbers: set[str], has_aspects: bool) -> dict[str, str]:
    schemes = [TWO_CLASSES, THREE_CLASSES]
    if has_aspects:
        schemes.append(THREE_CLASSES | {"-2": NOT_MENTIONED})
    return dict(next((scheme for scheme in schemes if numbers <= scheme.keys()), {}))


def doubt_sentiment(texts: Sequence[str], labels: Sequence[str], polarity: Polarity) -> str | None:
    """Why 0 and 1 cannot be negative and positive, if the model's ranking of the texts is proof."""
    scores = []
    for wanted in "01":
        group = sorted({text for text, label in zip(texts, labels, strict=True) if label == wanted})
        group = group[:: math.ceil(len(group) / MOST_JUDGED) or 1]
        judged = np.asarray(polarity(group) if group else [], dtype=float)
        scores.append(judged[~np.isnan(judged)])
        if len(scores[-1]) < max(len(group) / 2, FEWEST_JUDGED):
            return None
    zeros, ones = scores
    auc = (np.sign(ones[:, None] - zeros).mean() + 1) / 2
    # The standard error of the area under the ROC curve when labels and scores are unrelated.
    error = math.sqrt((len(zeros) + len(ones) + 1) / (12 * len(zeros) * len(ones)))
    if auc + 2.33 * error < 0.5:
        return "the texts labelled 1 read as more negative than those labelled 0"
    if auc < UNRELATED_AUC and auc + 1.645 * error < SENTIMENT_AUC:
        return "they do not follow the sentiment of the texts"
    return None
