"""Tells Chinese entries from English ones, by their script."""

import re
from collections.abc import Collection, Iterable, Sequence

from tfsent.text.lexicon import count_units

# Kana go with Chinese: they are how a model tells Japanese from it.
LANGUAGES = {"zh": re.compile("[\u3040-\u30ff\u3400-\u9fff]"), "en": re.compile("[a-z]", re.I)}
_LEAST_SHARE = 0.1


def in_languages(entries: Iterable[str], languages: Collection[str]) -> set[str]:
    """The entries with no letter of another language. Signs and numbers belong to all."""
    others = [script for language, script in LANGUAGES.items() if language not in languages]
    return {entry for entry in entries if not any(script.search(entry) for script in others)}


def languages_of(texts: Sequence[str]) -> set[str]:
    """Those that make up more than a few stray words."""
    counts = count_units(texts[:: len(texts) // 2000 + 1])
    totals = {
        language: sum(count for unit, count in counts.items() if script.search(unit))
        for language, script in LANGUAGES.items()
    }
    return {each for each, total in totals.items() if total > _LEAST_SHARE * sum(totals.values())}
