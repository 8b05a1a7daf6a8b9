"""Trains the bundled model on its lessons. Text in other languages is a fourth class at first."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import optimize, special

from scripts.bundled.unreadable import UNREADABLE
from tfsent.compression.compress import compress, compressed_at_once
from tfsent.data import Dataset, align
from tfsent.families.fast_ggru import FAMILY
from tfsent.families.starts import with_labels
from tfsent.layers.backend import keras
from tfsent.layers.inputs import Inputs
from tfsent.layers.scoring import outputs_of
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.run import Run
from tfsent.runtime.contract import NEUTRAL, SENTIMENTS, WINDOW
from tfsent.text.lexicon import Lexicon
from tfsent.text.tokenizer import PairTokenizer
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_RECIPE = {"batch_size": 512, "dropout": 0.05, "pruning_epochs": 0.7, "qat_epochs": 0.1}
_ROWS_FOR_READING = 150_000
_FOREIGN_WEIGHT = 3.0


def trained(
    lexicon: Lexicon, table: np.ndarray, lessons: Dataset, dev: Dataset, epochs: int, work: Path
) -> Run:
    labels = (*SENTIMENTS, UNREADABLE)
    lessons, dev = align(lessons, labels), align(dev, labels)
    recipe = FAMILY.recipe().but(epochs=epochs, unread=(NEUTRAL,), **_RECIPE)
    run = Run(FAMILY, recipe, labels, PairTokenizer(lexicon), {EMBEDDINGS: table})
    trainer, stages = Trainer(run, lessons, dev, work), Stages(lessons, dev)
    phase = Phase("Training", epochs * trainer.epoch, recipe.learning_rate, keeps_best=False)
    run, accuracy = trainer.fit(run, phase)
    stages.record("trained", accuracy)
    return _with_reading(compress(run, trainer, stages, lambda _: 0.6), lessons)


def _with_reading(run: Run, lessons: Dataset) -> Run:
    """The fourth class becomes the `readable` layer, by logistic regression on its features."""
    sample = lessons.take(np.random.default_rng(0).permutation(len(lessons))[:_ROWS_FOR_READING])
    model = run.build()
    probe = outputs_of(keras.Model(model.input, model.get_layer("classifier").input))
    features = probe(Inputs(run.encoder.encode([text[:WINDOW] for text in sample.texts])))
    features = np.pad(features.astype(np.float64), ((0, 0), (0, 1)), constant_values=1)
    is_readable = sample.classes != run.labels.index(UNREADABLE)
    weights = np.where(is_readable, 1, _FOREIGN_WEIGHT)

    def fitted(columns: np.ndarray) -> np.ndarray:
        used = features * columns

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            logits = used @ line
            slopes = (weights * (special.expit(logits) - is_readable)) @ used
            return weights @ (
                np.logaddexp(0, logits) - logits * is_readable
            ) + line @ line, slopes + 2 * line

        return optimize.minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x

    worth = np.abs(fitted(np.ones(features.shape[1]))) * features.std(axis=0)
    line = fitted(
        np.append(worth[:-1] > np.quantile(worth[:-1], run.recipe.sparsity, method="higher"), True)
    ).astype(np.float32)
    run = with_labels(run, SENTIMENTS)
    reading = {"readable/kernel": line[:-1, None], "readable/bias": line[-1:]}
    return compressed_at_once(
        replace(run, recipe=run.recipe.but(fades=True), weights=run.weights | reading)
    )
