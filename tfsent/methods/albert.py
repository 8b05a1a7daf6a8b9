"""`albert-bigru`: fine-tuned with every pass, and for preset `small` distilled to a few."""

from dataclasses import replace

from tfsent.converters.huggingface import load_albert
from tfsent.text.pair_tokenizers import PieceTokenizer
from tfsent.training.run import Run
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_HEAD = ("narrow", "forward", "backward", "relevance", "attention", "classifier")
_FINE_TUNING_RATES = {"pieces": 0, "positions": 0, "segments": 5} | dict.fromkeys(_HEAD, 25)


def _fine_tune(recipe, source, train, dev, folder, stages):
    albert = load_albert(source)
    recipe = replace(recipe, albert=albert.config, passes=albert.config.num_hidden_layers)
    start = Run(recipe, train.labels, PieceTokenizer(albert.pieces), albert.weights)
    trainer = Trainer(start, train, dev, folder)
    phase = Phase(
        "Training",
        recipe.epochs * trainer.epoch,
        recipe.learning_rate,
        lambda name: _FINE_TUNING_RATES.get(name.split("/")[0], 1),
        keeps_best=False,
    )
    run, accuracy = trainer.fit(start, phase)
    stages.record("trained", accuracy)
    return run
