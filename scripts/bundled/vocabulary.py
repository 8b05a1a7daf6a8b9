"""The bundled model's lexicon, and where its embeddings start."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from scripts.bundled.corpus import CHINESE, ENGLISH, Corpus
from scripts.bundled.unreadable import samples
from tfsent.text.folding import is_han, is_letter
from tfsent.text.learning import SEVERAL_TEXTS, learn_pairs, learn_words
from tfsent.text.lexicon import Lexicon

FOREIGN_MARKERS = 600
"""Common words and kana of other languages, by which the model knows that it cannot read."""
_STUDIED_CHARACTERS = 60_000_000
_GENERATED_ROWS = 60_000
_WORDS = 7000
_MOST_PER_LANGUAGE = 500


def bundled_lexicon(corpora: Sequence[Corpus], data: Path) -> Lexicon:
    lexicon = Lexicon({}, {}, {})
    # English first, so that its own counts rank its words.
    for corpus in sorted(corpora, key=lambda each: each.language != ENGLISH):
        language, generated = corpus.language, corpus.generated.texts[:_GENERATED_ROWS]
        texts = [*corpus.labelled.texts, *corpus.unlabelled, *generated]
        learn = partial(learn_pairs, texts, least=SEVERAL_TEXTS, studied=_STUDIED_CHARACTERS)
        lexicon = learn(language.most_units, 0, lexicon)
        words = _words(corpus, lexicon) if language == CHINESE else {}
        lexicon = replace(lexicon, words=lexicon.words | words)
        lexicon = learn(0, language.most_pairs - len(words), lexicon)
    foreign = [text for texts in samples(data) for text in texts[:_MOST_PER_LANGUAGE]]
    lexicon = learn_pairs(foreign, FOREIGN_MARKERS, 0, lexicon, least=SEVERAL_TEXTS)
    # Each further letter would widen the tokenizer's tables.
    return lexicon.keeping({e for e in lexicon.ids if e.isascii() or not any(map(is_letter, e))})


def _words(corpus: Corpus, lexicon: Lexicon) -> dict[str, int]:
    """Jieba's words of two characters carry over to other domains better than frequent pairs."""
    found = learn_words(corpus.labelled.texts, len(lexicon.units), 2 * _WORDS).words.items()
    return dict(
        [(word, n) for word, n in found if len(word) == 2 and set(word) <= lexicon.units.keys()][
            :_WORDS
        ]
    )


def starting_table(lexicon: Lexicon, size: int) -> np.ndarray:
    """Units start from an encoder's embeddings. Pairs only add to units, so start at zero."""
    from tfsent.families.vectors import fill_from_vectors, starting_embeddings

    table = starting_embeddings(lexicon, size, seed=0) / 3
    for language, is_its in ((CHINESE, is_han), (ENGLISH, str.isascii)):
        part = lexicon.keeping(set(filter(is_its, lexicon.units)))
        rows = [lexicon.ids.get(entry, 0) for entry in part.entries]
        filled = table[rows]
        fill_from_vectors(filled, part, language.vectors)
        table[rows] = filled
    table[lexicon.first_word :] = table[0] = 0
    return table
