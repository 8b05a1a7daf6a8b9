"""Starting embeddings from a word2vec text file or a Hugging Face model."""

import json
from collections.abc import Collection
from pathlib import Path

import numpy as np

from tfsent.errors import TfsentError
from tfsent.hub import model_file
from tfsent.text.lexicon import FIRST_ID, Lexicon, fold, split_units

EMBEDDING_SCALE = 0.3
"""The standard deviation that embeddings start with."""


def starting_embeddings(lexicon: Lexicon, size: int, seed: int) -> np.ndarray:
    shape = (len(lexicon), size)
    return np.random.default_rng(seed).normal(0, EMBEDDING_SCALE, shape).astype(np.float32)


def fill_from_vectors(table: np.ndarray, lexicon: Lexicon, source: str) -> int:
    """Overwrite the rows that `source` covers, and count them.

    A word that it lacks is the mean of its units. Wider vectors keep their top principal
    components; narrower ones leave the last columns as they are.
    """
    read = _read_word2vec if Path(source).is_file() else _read_hugging_face
    vectors = read(source, lexicon.ids)
    if not vectors:
        raise TfsentError(
            f"{source} has no vector for any word of this data. Give other --vectors."
        )
    given = np.stack(list(vectors.values()))
    centre = given.mean(axis=0) if len(given) > 1 else 0
    found = {}
    for row, entry in enumerate(lexicon.entries[FIRST_ID:], FIRST_ID):
        parts = [entry] if entry in vectors else [u for u in split_units(entry) if u in vectors]
        if parts:
            found[row] = np.mean([vectors[part] for part in parts], axis=0) - centre
    rows = np.stack(list(found.values()))
    if rows.shape[1] > table.shape[1]:
        axes = np.linalg.eigh((given - centre).T @ (given - centre))[1][:, ::-1]
        rows = rows @ axes[:, : table.shape[1]]
    table[list(found), : rows.shape[1]] = rows * (EMBEDDING_SCALE / (rows.std() or 1))
    return len(found)


def _read_word2vec(source: str, wanted: Collection[str]) -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    size = 0
    with Path(source).open(encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            word, _, rest = line.rstrip().replace("\t", " ").partition(" ")
            is_header = number == 1 and word.isdigit() and rest.isdigit()
            entry = fold(word)
            # A plain form beats the traditional or upper-case ones that fold to it.
            if is_header or entry not in wanted or (entry in vectors and entry != word):
                continue
            try:
                vector = np.array(rest.split(), np.float32)
                size = size or len(vector)
                if len(vector) != size or not size or not np.isfinite(vector).all():
                    raise ValueError
            except ValueError:
                raise TfsentError(
                    f"Line {number} of {source} is not a word and {size or 'its'} numbers."
                    " --vectors takes word2vec's text format, in UTF-8."
                ) from None
            vectors[entry] = vector
    return vectors


def _read_hugging_face(source: str, wanted: Collection[str]) -> dict[str, np.ndarray]:
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
    from safetensors import safe_open

    with safe_open(model_file(source, "model.safetensors"), "np") as file:
        endings = ("word_embeddings.weight", "embed_tokens.weight", "wte.weight", "shared.weight")
        names = [name for name in file.keys() if name.endswith(endings)]  # noqa: SIM118
        if not names:
            raise TfsentError(f"{source} has no word embeddings. Give a text model as --vectors.")
        table = file.get_tensor(names[0]).astype(np.float32)
    listing = model_file(source, "vocab.txt", "tokenizer.json")
    content = listing.read_text(encoding="utf-8")
    if listing.suffix == ".txt":
        tokens = {token: row for row, token in enumerate(content.split("\n"))}
    elif isinstance(tokens := json.loads(content)["model"]["vocab"], list):
        tokens = {token: row for row, (token, _) in enumerate(tokens)}
    spellings = {entry: [mark + entry for mark in ("▁", "Ġ", "")] for entry in wanted}
    rows = {e: [tokens[s] for s in forms if s in tokens] for e, forms in spellings.items()}
    return {entry: table[found[0]] for entry, found in rows.items() if found}
