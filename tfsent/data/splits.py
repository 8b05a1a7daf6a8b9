"""Hold out examples that training never sees."""

import unicodedata

import numpy as np

from tfsent.data.dataset import Dataset
from tfsent.errors import TfsentError


def text_key(text: str) -> str:
    """Texts that differ only in width, case or spacing are repeats."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def split_dev(
    dataset: Dataset, seed: int = 0, fraction: float = 0.1, most: int = 5000
) -> tuple[Dataset, Dataset]:
    """Cut (train, dev) in proportion by class, with all rows of one text on one side.

    Every class stays in train, and is in dev too if it has texts to spare.
    """
    if not 0 < fraction < 1 or most < 1:
        raise TfsentError(f"Cannot hold out {fraction} of the data. Give a share between 0 and 1.")
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(text_key(t), len(numbers)) for t in dataset.texts], int)
    members = dataset.members
    members = np.column_stack([members, ~members.any(axis=1)])  # Having no label is a class too.
    order = np.argsort(groups, kind="stable")
    starts = np.concatenate([[0], np.bincount(groups).cumsum()])
    totals = members.sum(axis=0)
    quotas = np.maximum(np.floor(totals * min(fraction, most / max(len(dataset), 1)) + 1e-9), 1)

    held, in_dev = np.zeros_like(totals), np.zeros(len(dataset), dtype=bool)
    shuffled = np.random.default_rng(seed % 2**64).permutation(len(numbers))
    # Rare classes choose first, since a text with several aspects or labels brings others along.
    for wanted in np.argsort(totals, kind="stable"):
        for group in shuffled[np.isin(shuffled, groups[members[:, wanted]])]:
            if held[wanted] >= quotas[wanted]:
                break
            rows = order[starts[group] : starts[group + 1]]
            brought = members[rows].sum(axis=0)
            leaves_enough = (
                (held + brought <= np.maximum(totals / 2, quotas)) | (brought == 0)
            ).all()
            fits = not held[wanted] or held[wanted] + brought[wanted] <= 1.2 * quotas[wanted]
            keeps_all = (held + brought < totals)[brought > 0].all()
            if leaves_enough and keeps_all and fits and not in_dev[rows[0]]:
                held += brought
                in_dev[rows] = True
    if not in_dev.any():
        raise TfsentError(
            f"{len(numbers)} different text(s) are too few to hold some out for checking. "
            "Add examples of each class, or give --dev."
        )
    return dataset.take(np.flatnonzero(~in_dev)), dataset.take(np.flatnonzero(in_dev))
