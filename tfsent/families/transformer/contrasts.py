"""Short English clauses joined in pairs, from which a student learns where an opinion stops.

Real sets mark nearly every contrast with "but". Trained on those alone, ALBERT gives both aspects
of "Great food, slow service" the same answer.
"""

import re
from dataclasses import replace

import numpy as np

from tfsent.data import Dataset
from tfsent.families.clauses import clauses_of, joined_clauses
from tfsent.runtime.contract import NO_VERDICT
from tfsent.runtime.windows import Scorer

_BOUNDARY = re.compile(
    r"[,;!?()\n]|\.(?!\w)| -+ |\b(?:but|however|although|though|while|yet)\b", re.IGNORECASE
)
_LINKS = (", ", ", ", ", ", ", ", ". ", "; ", " - ", " and ")
_MOST_OTHER_WORDS = 6
_ROWS_PER_CLAUSE = 2
_OPPOSED_SHARE = 0.6


def contrasts(train: Dataset, teacher: Scorer, seed: int) -> Dataset:
    """Each aspect keeps the answer that the teacher gives its clause alone."""
    clauses = short_opinions(train)
    if not len(clauses):
        return clauses
    judged = replace(clauses, targets=teacher(clauses.texts, clauses.aspects), weights=None)
    # Where the teacher disagrees with the label, the cut has often lost the opinion.
    agreed = judged.take(np.flatnonzero(judged.classes == clauses.classes))
    return joined_clauses(agreed, _ROWS_PER_CLAUSE * len(agreed), seed, _OPPOSED_SHARE, _LINKS)


def short_opinions(data: Dataset) -> Dataset:
    """The clauses of a few words that take a side on their aspect."""
    clauses = clauses_of(data, _BOUNDARY)
    forms = [
        (row, form)
        for row, (text, aspect, index) in enumerate(
            zip(clauses.texts, clauses.aspects or (), clauses.classes, strict=True)
        )
        if clauses.labels[index] not in NO_VERDICT
        and 0 < len(text.split()) - len(aspect.split()) <= _MOST_OTHER_WORDS
        for form in _forms(text.strip(), aspect)
    ]
    return replace(clauses.take([row for row, _ in forms]), texts=[form for _, form in forms])


def _forms(clause: str, aspect: str) -> list[str]:
    """The clause, and for one like "the wine was sour" also "sour wine" and "wine sour"."""
    pattern = rf"(?:.* )?{re.escape(aspect)} (?:is|are|was|were) (?!an? |the )(\S+(?: \S+)?)"
    found = re.fullmatch(pattern, clause)
    return [clause, f"{found[1]} {aspect}", f"{aspect} {found[1]}"] if found else [clause]
