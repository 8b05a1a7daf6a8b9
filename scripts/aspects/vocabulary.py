"""The bundled aspect model's lexicon, and what is known of each entry before any training."""

from pathlib import Path

import numpy as np

from scripts.aspects.pools import TEACHERS, load
from scripts.bundled.vocabulary import starting_table
from tfsent.families.general import general_start
from tfsent.families.registry import load_run
from tfsent.families.vectors import EMBEDDING_SCALE
from tfsent.layers.weights import EMBEDDINGS
from tfsent.text.folding import is_han, is_letter
from tfsent.text.languages import in_languages
from tfsent.text.learning import SEVERAL_TEXTS, learn_pairs, segmenter
from tfsent.text.lexicon import Lexicon, fold

_ENTRIES = {"en": (15_000, 3000, 0), "zh": (4200, 8000, 6300)}
"""Units, pairs of the lessons, and pairs of the general start."""
_GENERAL_COLUMNS, _ENCODER_COLUMNS = 96, 64
_PARTS_OF_SPEECH = ("n", "v", "vn", "a", "d", "nr", "ns", "m")


def aspect_lexicon(work: Path) -> Lexicon:
    """What the lessons hold, and then common words that they lack."""
    general = general_start().lexicon
    units: dict[str, int] = {}
    words: dict[str, int] = {}
    for language in TEACHERS:
        corpus, (most_units, own_pairs, more_pairs) = (
            load(work / f"{language}.json.xz"),
            _ENTRIES[language],
        )
        texts = [text for rows in corpus["train"].values() for text, _ in rows]
        texts += [text for pool in corpus["pools"].values() for text in pool]
        own = learn_pairs(texts, most_units, own_pairs, least=SEVERAL_TEXTS, studied=10**8)
        common = in_languages(general.ids, {language})
        for chosen, learnt, spare, more in (
            (units, own.units, general.units, most_units - len(own.units)),
            (words, own.words, general.words, more_pairs),
        ):
            chosen |= {entry: count for entry, count in learnt.items() if entry not in chosen}
            chosen |= dict.fromkeys([x for x in spare if x in common and x not in chosen][:more], 1)
    # Each further letter would widen the tokenizer's tables.
    kept = {x for x in units | words if x.isascii() or not any(map(is_letter, x))}
    return Lexicon.of(units, words).keeping(kept)


def knowledge(lexicon: Lexicon) -> np.ndarray:
    """Side by side: meaning, an encoder's embedding, sentiment, and jieba's grammar."""
    parts = [
        general_start().table(lexicon)[:, :_GENERAL_COLUMNS],
        starting_table(lexicon, _ENCODER_COLUMNS),
        _sentiment(lexicon),
        _grammar(lexicon),
    ]
    scaled = [part * EMBEDDING_SCALE / part[part.any(axis=1)].std() for part in parts]
    return np.hstack(scaled).astype(np.float32)


def _sentiment(lexicon: Lexicon) -> np.ndarray:
    return load_run().with_lexicon(lexicon).weights[EMBEDDINGS]


def _grammar(lexicon: Lexicon) -> np.ndarray:
    """How common it is as a word of each kind, and at the start and the end of a longer noun."""
    kinds = len(_PARTS_OF_SPEECH) + 3
    counts = np.zeros((len(lexicon), 2, kinds))
    with segmenter().get_dict_file() as lines:
        for word, count, part in (line.decode().split() for line in lines):
            word = fold(word)
            column = _PARTS_OF_SPEECH.index(part) if part in _PARTS_OF_SPEECH else -3
            uses = [(word, column)]
            for size in range(1, min(3, len(word))) if part == "n" else ():
                uses += [(word[:size], -2), (word[-size:], -1)]
            for entry, column in uses:
                if is_han(entry) and entry in lexicon.ids:
                    counts[lexicon.ids[entry], len(entry) - 1, column] += int(count)
    return np.log1p(counts).reshape(len(lexicon), -1)
