"""The whole path: read, train, prune, quantize, calibrate and save."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np

from tfsent.console import say
from tfsent.data import Data, Dataset, ReadOptions, align, describe, read_dataset, split_dev
from tfsent.errors import TfsentError
from tfsent.extras import require_training
from tfsent.families.registry import choose, load_run
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.reporting.descriptions import data_facts
from tfsent.reporting.labelled import bundled_polarity, paths_in
from tfsent.runs.folder import check_folder, save_run, training_in
from tfsent.runs.run import Run
from tfsent.runtime.classifier import check_categories, unknown_categories
from tfsent.training.options import TrainOptions

LEAST_EXAMPLES = 10
_PARITY_SAMPLE = 2000


def train(
    data: Data,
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
    teacher: PathLike | None = None,
) -> Run:
    """Train on a path, several paths, a DataFrame or (text, [aspect,] label) tuples.

    None leaves a choice to the preset. Without `output`, nothing is written, and an interrupted
    training cannot resume. docs/training.md describes each keyword.
    """
    require_training("Training")
    options = TrainOptions(
        arch=arch,
        preset=preset,
        base=base if base is None or isinstance(base, Run) else load_run(base),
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
        teacher=teacher,
        may_learn_dev=dev is None,
    )
    if output is not None:
        refuse_to_overwrite(output, paths_in(data) + paths_in(dev))
    folder = None if output is None else check_folder(output)
    read = read or ReadOptions()
    if multi_label is not None:
        read = replace(read, multi_label=multi_label)
    if spans is not None:
        read = replace(read, spans=spans)
    examples, held_out = _read(data, dev, read, options)
    sources = tuple(str(Path(path).resolve()) for path in paths_in(data))
    return _train(examples, held_out, options, folder, sources)


def _train(
    examples: Dataset,
    dev: Dataset,
    options: TrainOptions,
    folder: Path | None,
    sources: tuple[str, ...],
) -> Run:
    family, recipe = choose(examples, options)

    from tfsent.families.continuing import continued
    from tfsent.training.calibration import calibrated
    from tfsent.training.cluster import is_chief, training_scope

    with training_scope():
        saves = folder is not None and is_chief()
        with training_in(folder) if folder and saves else nullcontext():
            method = continued if options.base else family.train
            run = method(recipe, examples, dev, options, folder)
            dev = run.dev or dev
            run = run if "macro_f1" in run.metrics else calibrated(run, dev)
            sample = np.random.default_rng(options.seed).permutation(len(dev))[:_PARITY_SAMPLE]
            run = replace(
                run,
                label_map=(options.base.label_map if options.base else {}) | examples.label_map,
                categories=_categories(examples, options.base),
                dev=dev.take(np.sort(sample)),
                sources=sources,
                path=None,
            )
            return save_run(run, folder) if folder and saves else run


def _categories(examples: Dataset, base: Run | None) -> tuple[str, ...]:
    named = examples.aspects or () if examples.aspect_kind == "category" else ()
    return tuple(sorted({*named, *(base.categories if base else ())}))


def _read(
    data: Data, dev: Data | None, read: ReadOptions, options: TrainOptions
) -> tuple[Dataset, Dataset]:
    base = options.base
    if base and base.task.multi_label and read.multi_label is None:
        read = replace(read, multi_label=True)
    if base and read.spans is None:
        read = replace(read, spans=base.task.finds_terms)
    known = base.label_map if base else None
    examples = read_dataset(data, read, known=known, polarity=bundled_polarity)
    if base:
        examples = align(examples, tuple(dict.fromkeys([*base.labels, *examples.labels])))
    held_out = None
    if dev is not None:
        read = replace(read, spans=examples.spans is not None)
        held_out = align(read_dataset(dev, read, known=examples.label_map), examples.labels)
    for name, fact in data_facts(describe(examples, held_out)).items():
        say(f"{name}: {fact}")
    if not base and examples.spans is None and np.count_nonzero(examples.targets.any(axis=0)) < 2:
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
        examples, held_out = split_dev(examples, options.seed)
        say(f"Held out {len(held_out):,} examples as dev, to measure on.")
        # A text can take the only example of a rare category with it.
        if examples.aspect_kind == "category":
            rare = unknown_categories(_categories(examples, base), held_out.aspects)
            held_out = held_out.take(
                [n for n, x in enumerate(held_out.aspects or ()) if x not in rare]
            )
    elif (held_out.aspects is None) != (examples.aspects is None):
        raise TfsentError("Only one of the training and dev data has aspects. Give like files.")
    check_categories(_categories(examples, base), held_out.aspects)
    return examples, held_out
