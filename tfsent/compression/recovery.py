"""A shrunken model learns for a moment from the whole one."""

from dataclasses import replace

from tfsent.compression.compress import compress
from tfsent.data import Dataset, read_texts
from tfsent.errors import TfsentError
from tfsent.training.run import Run
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_MOST_TEXTS, _WATCHED = 30_000, 100
_STEPS, _BATCH, _LEARNING_RATE = 400, 128, 2e-3


def training_texts(run: Run) -> list[str]:
    """The texts that the run was trained on, less its dev sample; none if they are not at hand."""
    try:
        texts = read_texts(run.source_paths) if run.sources else []
    except TfsentError:
        return []
    dev = set(run.dev.texts if run.dev else ())
    return [text for text in texts[:: len(texts) // _MOST_TEXTS + 1] if text not in dev]


def recovered(small: Run, whole: Run, texts: list[str]) -> Run:
    taught = Dataset(texts, whole.labels, whole.probabilities(texts))
    recipe = small.recipe.but(batch_size=_BATCH, learning_rate=_LEARNING_RATE, dropout=0.0)
    run = replace(small, recipe=recipe.but(pruning_epochs=0.2, qat_epochs=0.1))
    trainer = Trainer(run, taught, taught.take(range(min(len(texts), _WATCHED))), None)
    run = trainer.fit(run, Phase("Recovering", _STEPS, _LEARNING_RATE, keeps_best=False))[0]
    for _, compressed, _ in compress(run, trainer):
        run = compressed
    return replace(small, weights=run.weights)
