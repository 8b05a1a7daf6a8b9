"""The whole path: read, train, prune, quantize and save; then convert, verify and write."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset, ReadOptions, align, describe, read_dataset, split_dev
from tfsent.errors import TfsentError
from tfsent.reporting.descriptions import data_facts
from tfsent.reporting.labelled import bundled_polarity, paths_in
from tfsent.extras import require_training
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.training.calibration import calibrated
from tfsent.training.options import TrainOptions
from tfsent.runs.run import Run
from tfsent.runs.folder import claim_folder, save_run

LEAST_EXAMPLES = 10
_PARITY_SAMPLE = 2000


def train(
    data: Any,
    output: PathLike | None = None,
    *,
    dev: Any = None,
    read: ReadOptions | None = None,
    **choices: Any,
) -> Run:
    """Train on a path, several paths, a DataFrame or (text, [aspect,] label) tuples.

    `choices` are the fields of `TrainOptions`. Without `output`, nothing is written, and an
    interrupted training cannot resume.
    """
    require_training("Training")
    options = TrainOptions(**choices)
    if output is not None:
        refuse_to_overwrite(output, paths_in(data) + paths_in(dev))
    examples, held_out = read_for_training(data, dev, read or ReadOptions(), options.seed)
    arch = options.architecture_for(examples)
    folder = None if output is None else claim_folder(output)

    from tfsent.methods import method_for
    from tfsent.training.cluster import is_chief, training_scope

    with training_scope():
        run = calibrated(method_for(arch)(examples, held_out, options, folder), held_out)
        saves = folder is not None and is_chief()
    sample = np.random.default_rng(options.seed).permutation(len(held_out))[:_PARITY_SAMPLE]
    run = replace(
        run,
        label_map=examples.label_map,
        dev=held_out.take(np.sort(sample)),
        sources=tuple(str(Path(path).resolve()) for path in paths_in(data)),
        path=None,
    )
    return save_run(run, folder) if folder and saves else run


def read_for_training(data: Any, dev: Any, read: ReadOptions, seed: int) -> tuple[Dataset, Dataset]:
    examples = read_dataset(data, read, polarity=bundled_polarity)
    held_out = None
    if dev is not None:
        held_out = align(read_dataset(dev, read, known=examples.label_map), examples.labels)
    for name, fact in data_facts(describe(examples, held_out)).items():
        say(f"{name}: {fact}")
    if np.count_nonzero(examples.targets.any(axis=0)) < 2:
        raise TfsentError(
            f"Every example is {examples.labels[examples.classes[0]]!r}. Add examples of another"
            " class, or name the column of classes with --label-column."
        )
    if len(examples) < LEAST_EXAMPLES:
        raise TfsentError(
            f"{len(examples)} examples are too few. Give at least {LEAST_EXAMPLES};"
            " a few hundred make a useful model."
        )
    if held_out is None:
        examples, held_out = split_dev(examples, seed)
        say(f"Held out {len(held_out):,} examples as dev; none of their texts is trained on.")
    elif (held_out.aspects is None) != (examples.aspects is None):
        raise TfsentError("Only one of the training and dev data has aspects. Give like files.")
    return examples, held_out
