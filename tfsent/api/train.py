"""The whole path: read, train, prune, quantize, calibrate and save."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tfsent.api.training_data import categories_of, course_for, labelled_data, unlabelled_texts
from tfsent.data import (
    Data,
    Dataset,
    ReadOptions,
)
from tfsent.errors import TfsentError
from tfsent.extras import require_training
from tfsent.families.registry import choose, run_or_encoder
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.reporting.labelled import paths_in
from tfsent.runs.folder import check_folder, save_run, training_in
from tfsent.runs.run import Run
from tfsent.training.options import TrainOptions

_PARITY_SAMPLE = 2000


def train(
    data: Data | None = None,
    output: PathLike | None = None,
    *,
    dev: Data | None = None,
    read: ReadOptions | None = None,
    multi_label: bool | None = None,
    spans: bool | None = None,
    arch: str | None = None,
    preset: str = "small",
    base: Run | PathLike | None = None,
    from_scratch: bool = False,
    vectors: str | None = None,
    stop_words: PathLike | None = None,
    prune: float | None = None,
    qat: bool = True,
    seed: int = 0,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    l2: float | None = None,
    widths: Sequence[int] | None = None,
    albert: str | None = None,
    teacher: Run | PathLike | None = None,
    unlabelled: Data | Iterable[str] | None = None,
) -> Run:
    """Train on a path, several paths, a DataFrame or (text, [aspect,] label) tuples.

    None leaves a choice to the preset. Without `output`, nothing is written, and an interrupted
    training cannot resume. docs/training.md describes each keyword.
    """
    require_training("Training")
    start = None if base is None else run_or_encoder(base)
    options = TrainOptions(
        arch=arch,
        preset=preset,
        base=start if isinstance(start, Run) else None,
        encoder=start if isinstance(start, str) else None,
        from_scratch=from_scratch,
        vectors=vectors,
        stop_words=stop_words,
        prune=prune,
        qat=qat,
        seed=seed,
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=learning_rate,
        l2=l2,
        widths=None if widths is None else tuple(widths),
        albert=albert,
        teacher=None if teacher is None else run_or_encoder(teacher),
        may_learn_dev=dev is None,
    )
    read = read or ReadOptions()
    texts, text_paths = unlabelled_texts(unlabelled, read, alone=data is None)
    inputs = paths_in(data) + text_paths
    if output is not None:
        refuse_to_overwrite(output, inputs + paths_in(dev) + paths_in(teacher))
    folder = None if output is None else check_folder(output)
    if multi_label is not None:
        read = replace(read, multi_label=multi_label)
    if spans is not None:
        read = replace(read, spans=spans)
    sources = tuple(str(Path(path).resolve()) for path in inputs)
    if data is None and (teacher is None or unlabelled is None):
        raise TfsentError("Give DATA with labels, or a --teacher and --unlabelled text.")
    if unlabelled is not None and teacher is None:
        raise TfsentError("--unlabelled needs a --teacher to label it. Give one, or leave it out.")
    examples, held_out = (None, None) if data is None else labelled_data(data, dev, read, options)
    if examples and held_out and (teacher is None or examples.aspects is not None):
        if unlabelled is not None:
            raise TfsentError("A teacher of aspects needs them named. Leave --unlabelled out.")
        return _train(examples, lambda: (examples, held_out), options, folder, sources)
    course = course_for(examples, held_out or dev, texts, read, options)
    options = replace(options, teacher=None, may_learn_dev=False)
    return _train(course.outline(), partial(course.taught, folder), options, folder, sources)


def _train(
    outline: Dataset,
    prepare: Callable[[], tuple[Dataset, Dataset]],
    options: TrainOptions,
    folder: Path | None,
    sources: tuple[str, ...],
) -> Run:
    """`prepare` gives the training data, which `outline` is like, and the dev data."""
    family, recipe = choose(outline, options)

    from tfsent.families.continuing import continued
    from tfsent.training.calibration import calibrated
    from tfsent.training.cluster import is_chief, training_scope

    with training_scope():
        saves = folder is not None and is_chief()
        with training_in(folder) if folder and saves else nullcontext():
            examples, dev = prepare()
            method = continued if options.base else family.train
            run = method(recipe, examples, dev, options, folder)
            dev = run.dev or dev
            run = run if "macro_f1" in run.metrics else calibrated(run, dev)
            sample = np.random.default_rng(options.seed).permutation(len(dev))[:_PARITY_SAMPLE]
            run = replace(
                run,
                label_map=(options.base.label_map if options.base else {}) | outline.label_map,
                categories=categories_of(examples, options.base),
                dev=dev.take(np.sort(sample)),
                sources=sources,
                path=None,
            )
            return save_run(run, folder) if folder and saves else run
