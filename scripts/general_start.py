"""Rebuilds the general start: python -m scripts.general_start. See docs/labels.md."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers

from tfsent.console import progress
from tfsent.families.general import GENERAL_START, GeneralStart
from tfsent.text.folding import is_han
from tfsent.text.learning import segmenter
from tfsent.text.lexicon import fold

ENCODERS = {
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "en": "sentence-transformers/all-MiniLM-L6-v2",
}
CHARACTERS, PAIRS, SIZE = 5000, 36_000, 128
_STEPS = 31
_BATCH = 256


def chinese() -> list[str]:
    """The commonest characters, and neighbours inside the words of jieba's dictionary."""
    counts: dict[str, float] = {}
    for word, count in segmenter().FREQ.items():
        if count and all(map(is_han, word := fold(word))):
            for part in (*word, *(word[at : at + 2] for at in range(len(word) - 1))):
                counts[part] = counts.get(part, 0) + count * (1 if part == word else 0.5)
    ranked = sorted(counts, key=lambda entry: -counts[entry])
    units = set([entry for entry in ranked if len(entry) == 1][:CHARACTERS])
    return [entry for entry in ranked if set(entry) <= units][: CHARACTERS + PAIRS]


def english() -> list[str]:
    """The whole words of the encoder's vocabulary, which lists them by frequency."""
    vocabulary = transformers.AutoTokenizer.from_pretrained(ENCODERS["en"]).get_vocab()
    words = sorted(vocabulary, key=vocabulary.__getitem__)
    return [word for word in words if word.isascii() and word.isalpha()]


@torch.no_grad()
def encoded(entries: Sequence[str], name: str) -> np.ndarray:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(
        name, dtype=torch.bfloat16, attn_implementation="eager"
    )
    tokens = tokenizer(list(entries))["input_ids"]
    lengths = np.array(list(map(len, tokens)))
    alike = (np.flatnonzero(lengths == length) for length in np.unique(lengths))
    batches = [rows for each in alike for rows in np.split(each, range(_BATCH, len(each), _BATCH))]
    vectors = np.empty((len(entries), model.config.hidden_size), np.float32)
    with progress(name, len(batches)) as advance:
        for rows in batches:
            states = model(torch.tensor([tokens[row] for row in rows])).last_hidden_state
            vectors[rows] = states.float().mean(dim=1).numpy()
            advance()
    return vectors


def reduced(vectors: np.ndarray) -> np.ndarray:
    """The top principal components, half whitened, in few enough steps to compress well."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    top = centred @ (axes / np.abs(variances) ** 0.25)[:, ::-1][:, :SIZE]
    return np.clip(np.rint(top * (_STEPS / 5 / top.std())), -_STEPS, _STEPS).astype(np.int8)


def main() -> None:
    entries = {"zh": chinese(), "en": english()}
    vectors = [reduced(encoded(entries[language], name)) for language, name in ENCODERS.items()]
    GeneralStart([*entries["zh"], *entries["en"]], np.concatenate(vectors)).save(GENERAL_START)


if __name__ == "__main__":
    main()
