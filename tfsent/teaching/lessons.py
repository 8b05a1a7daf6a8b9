"""What a student learns from: texts that the teacher has time for, and its answers to them."""

import hashlib
import random
from collections.abc import Callable, Sequence
from itertools import batched
from pathlib import Path

import numpy as np

from tfsent.console import progress, say
from tfsent.converters.export import export
from tfsent.data import Dataset
from tfsent.layers.backend import tf
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier
from tfsent.teaching.cutting import identities, texts_to_label
from tfsent.text.folding import is_chinese
from tfsent.training.checkpoint import Checkpoint
from tfsent.training.cluster import is_chief

_MOST_PRODUCTS = 8e13
"""The multiplications that a teacher is given: a quarter of an hour of two cores."""
_GPU_MULTIPLE = 20
_MOST_TOKENS, _MOST_SOURCES = 20_000_000, 200_000
_ENOUGH_TEXTS, _MOST_CUTS = 60_000, 12
_TOKENS_BESIDE = 6
"""The markers, and the padding of the last chunk."""
_TEXTS_AT_ONCE = 250


def lesson_texts(teacher: Run, sources: list[str], dev: Dataset, seed: int) -> list[str]:
    """Whole texts, spans and edits. Short ones come first, since they teach more for their cost."""
    rng = random.Random(seed)
    sources = rng.sample(sources, min(len(sources), _MOST_SOURCES))
    cuts = min(_ENOUGH_TEXTS // len(sources) + 2, _MOST_CUTS)
    made = list(texts_to_label(sources, identities(dev.texts), cuts, cuts, seed))
    costs = np.array([len(x) / (1 if is_chinese(x) else 4.5) + _TOKENS_BESIDE for x, _ in made])
    order = np.argsort(costs * [rng.random() for _ in made])
    kept = order[costs[order].cumsum() <= _token_budget(teacher)].tolist()
    say(f"The teacher will label {len(kept):,} of {len(made):,} texts, spans and edits.")
    # Shuffled, so that the time left is not judged from the shortest.
    return [made[row][0] for row in rng.sample(kept, len(kept))]


def labeller(teacher: Run, folder: Path | None) -> Callable[[Sequence[str]], Dataset]:
    """On a CPU, the teacher's int8 file is several times as fast as Keras."""
    content = export(teacher, "int8")  # It also tells this teacher's checkpoints from another's.
    model = teacher if _has_gpu() else Classifier(content)

    def answers(texts: Sequence[str]) -> np.ndarray:
        if not teacher.task.finds_terms:
            return model.probabilities(texts)
        found = [
            (row, x.start, x.end, teacher.labels.index(x.label))
            for row, terms in enumerate(model.find(texts))
            for x in terms
        ]
        return np.array(found, np.int32).reshape(-1, 4)

    def labelled(texts: Sequence[str]) -> Dataset:
        digest = hashlib.sha256(content + ascii(texts).encode()).hexdigest()
        path = folder and folder / f"checkpoint-{digest[:12]}.npz"
        saved = Checkpoint.load(path) if path else Checkpoint()
        batches = list(batched(texts, _TEXTS_AT_ONCE, strict=False))
        if saved.state:
            say(f"Labelling: resuming at batch {len(saved.state):,} of {len(batches):,}")
        with progress("Labelling", len(batches), len(saved.state)) as advance:
            for batch in batches[len(saved.state) :]:
                saved.state.append(answers(batch))
                if path and is_chief():
                    saved.save(path)
                advance()
        return _dataset(teacher, list(texts), saved.state)

    return labelled


def _dataset(teacher: Run, texts: list[str], batches: list[np.ndarray]) -> Dataset:
    if not teacher.task.finds_terms:
        several = teacher.task.multi_label
        return Dataset(texts, teacher.labels, np.concatenate(batches), multi_label=several)
    spans: list[tuple[tuple[int, int, int], ...]] = [()] * len(texts)
    for number, batch in enumerate(batches):
        for row, start, end, label in batch.tolist():
            spans[number * _TEXTS_AT_ONCE + row] += ((start, end, label),)
    return Dataset.of_spans(texts, teacher.labels, spans)


def _token_budget(teacher: Run) -> float:
    if not (config := teacher.recipe.encoder):
        return _MOST_TOKENS
    each = config.hidden_size * (4 * config.hidden_size + 2 * config.intermediate_size)
    products = _MOST_PRODUCTS * (_GPU_MULTIPLE if _has_gpu() else 1)
    return min(products / (each * teacher.recipe.passes), _MOST_TOKENS)


def _has_gpu() -> bool:
    return bool(tf.config.list_physical_devices("GPU"))
