"""How each kind of model is trained, from its start to its compressed form."""

from collections.abc import Callable
from pathlib import Path

from tfsent.data import Dataset
from tfsent.training.options import TrainOptions
from tfsent.training.run import Run

Method = Callable[[Dataset, Dataset, TrainOptions, Path | None], Run]
"""From (train, dev, options, the folder for checkpoints) to a run with weights and metrics."""


def method_for(arch: str) -> Method:
    from tfsent.methods import albert, light, sentence

    methods = {albert.ARCH: albert.train_albert_model, light.ARCH: light.train_light_model}
    return methods.get(arch, sentence.train_sentence_model)
