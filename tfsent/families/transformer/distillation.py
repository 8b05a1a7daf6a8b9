"""A student ALBERT learns its teacher's answers, and the vector behind them at every token."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.console import progress
from tfsent.data import Dataset
from tfsent.families.transformer import tokenizer_of
from tfsent.families.transformer.edits import edited
from tfsent.layers.backend import keras, tf
from tfsent.layers.inputs import Inputs
from tfsent.layers.scoring import input_specs
from tfsent.layers.weights import read_weights, variables
from tfsent.runs.run import Run
from tfsent.runtime.windows import spread
from tfsent.text.subwords import SubwordTokenizer
from tfsent.training.checkpoint import Checkpoint
from tfsent.training.cluster import is_chief
from tfsent.training.step import Learner

_STATES_WEIGHT = 3.0
_TRUE_LABEL_SHARE = 0.5
_BATCH, _BATCHES_BETWEEN_CHECKPOINTS = 32, 25


@dataclass(frozen=True, eq=False, kw_only=True)
class Lessons(SubwordTokenizer):
    """What a teacher made of a data set. As a tokenizer, it adds the input `hints`."""

    data: Dataset
    states: np.ndarray
    """float16[1 + tokens, size]. Hint 0 stands for padding, and for text the teacher never read."""
    first_hints: dict[tuple[str, str], int]

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        encoded = super().encode(texts, aspects)
        firsts = (self.first_hints.get(pair, 0) for pair in zip(texts, aspects or (), strict=True))
        hints = [
            (first + np.arange(len(ids), dtype=np.int32)) * bool(first)
            for first, ids in zip(firsts, encoded["ids"], strict=True)
        ]
        return encoded | {"hints": hints}


def prepare_lessons(
    teacher: Run, train: Dataset, edits: float, seed: int, folder: Path | None
) -> Lessons:
    """The teacher reads each row of `train`, and `edits` edits of each, once."""
    assert train.aspects is not None
    given = list(zip(train.texts, train.aspects, strict=True))
    given += edited(train, round(edits * len(train)), seed)
    texts, owners = spread([text for text, _ in given], [aspect for _, aspect in given])
    aspects = [given[owner][1] for owner in owners]
    inputs = Inputs(teacher.encoder.encode(texts, aspects))
    firsts = 1 + inputs.lengths.cumsum() - inputs.lengths

    digest = hashlib.sha256(ascii((teacher.recipe, texts, aspects)).encode())
    for name in sorted(teacher.weights):
        digest.update(teacher.weights[name].tobytes())
    path = folder and folder / f"checkpoint-{digest.hexdigest()[:12]}.npz"
    targets, states = _read(teacher, inputs, firsts, path)

    real = [owner for owner in owners if owner < len(train)]
    targets[: len(real)] += _TRUE_LABEL_SHARE * (train.targets[real] - targets[: len(real)])
    weights = np.ones(len(texts), np.float32)
    if train.weights is not None:
        weights[: len(real)] = train.weights[real] / train.weights.mean()
    data = replace(train, texts=texts, aspects=aspects, targets=targets, weights=weights)
    pairs = zip(texts, aspects, strict=True)
    hints, own = dict(zip(pairs, firsts.tolist(), strict=True)), tokenizer_of(teacher)
    return Lessons(own.vocabulary, own.positions, data=data, states=states, first_hints=hints)


def _read(teacher: Run, inputs: Inputs, firsts: np.ndarray, path: Path | None) -> list[np.ndarray]:
    """The teacher's probabilities by row, and its states by token."""
    saved = Checkpoint.load(path) if path else Checkpoint()
    targets, states = saved.state = saved.state or [
        np.zeros((len(inputs), len(teacher.labels)), np.float32),
        np.zeros((1 + inputs.lengths.sum(), teacher.recipe.hidden), np.float16),
    ]
    model = teacher.build()
    both = keras.Model(model.input, [model.output, _states(model)])
    answer = tf.function(both, input_signature=[input_specs(model)], autograph=False)
    batches = inputs.batches(_BATCH)
    # Shuffled, so that the time left is not judged from the shortest texts.
    order = np.random.default_rng(0).permutation(len(batches))
    with progress("Asking the teacher", len(batches), saved.step) as advance:
        for rows in (batches[index] for index in order[saved.step :]):
            logits, vectors = answer(inputs.padded(rows))
            targets[rows] = tf.nn.softmax(logits)
            for row, padded in zip(rows, vectors.numpy(), strict=True):
                count = inputs.lengths[row]
                states[firsts[row] : firsts[row] + count] = padded[:count]
            saved.step += 1
            due = saved.step % _BATCHES_BETWEEN_CHECKPOINTS == 0 or saved.step == len(batches)
            if path and due and is_chief():
                saved.save(path)
            advance()
    return saved.state


def _states(model: Any) -> Any:
    """The narrowed states, after their scale if the model has been levelled."""
    return [x for x in model.layers if x.name in ("narrow", "narrow_out")][-1].output


class _Imitate(keras.layers.Layer):
    """Passes the logits on, and adds a loss for states unlike the teacher's."""

    def __init__(self, states: np.ndarray) -> None:
        super().__init__()
        self.states = tf.constant(states.astype(np.float32))

    def call(self, inputs: Sequence[Any]) -> Any:
        logits, states, hints = inputs
        wanted = tf.gather(self.states, hints)
        is_hinted = tf.cast(hints > 0, tf.float32)
        errors = tf.reduce_sum(tf.reduce_mean(tf.square(states - wanted), axis=2) * is_hinted)
        self.add_loss(_STATES_WEIGHT * errors / tf.maximum(tf.reduce_sum(is_hinted), 1))
        return logits


def student_learner(student: Run, lessons: Lessons) -> Learner:
    plain = student.build()
    hints = keras.Input([None], name="hints", dtype="int32")
    logits = _Imitate(lessons.states)([plain.output, _states(plain), hints])
    model = keras.Model({**plain.input, "hints": hints}, logits)
    return Learner(model, variables(plain), partial(read_weights, plain))
