"""A word2vec text file for the paper's tables.

Half of a vector is what a sentence encoder makes of the word alone. The other half is the mean of
BERT's embeddings of its characters.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tfsent.families.mc_ggru import FAMILY
from tfsent.families.vectors import fill_from_vectors, starting_embeddings
from tfsent.files import atomic_write
from tfsent.text.learning import learn_words
from tfsent.text.lexicon import FIRST_ID

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHARACTERS = "google-bert/bert-base-chinese"
_BATCH = 256


def write_word_vectors(texts: Sequence[str], path: Path) -> None:
    recipe = FAMILY.recipe(preset="paper")
    lexicon = learn_words(texts, recipe.most_units, recipe.most_words)
    table = starting_embeddings(lexicon, recipe.embedding, recipe.seed)
    words = list(lexicon.ids)
    with TemporaryDirectory() as folder:
        _write(encoded := Path(folder, "encoded.txt"), words, _encode(words))
        for half, source in zip(np.hsplit(table, 2), (str(encoded), CHARACTERS), strict=True):
            fill_from_vectors(half, lexicon, source)
    _write(path, words, table[FIRST_ID:])


def _encode(words: list[str]) -> Iterable[np.ndarray]:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    encoder = transformers.AutoModel.from_pretrained(ENCODER).requires_grad_(False)
    for start in range(0, len(words), _BATCH):
        tokens = tokenizer(words[start : start + _BATCH], padding=True, return_tensors="pt")
        mask = tokens["attention_mask"][..., None]
        yield from ((encoder(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()


def _write(path: Path, words: list[str], vectors: Iterable[np.ndarray]) -> None:
    with atomic_write(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for word, vector in zip(words, vectors, strict=True):
            print(word, *(f"{value:.4f}" for value in vector), file=file)
