"""Converts a run, and writes the file only if it answers as Keras does."""

import sys
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

from tfsent.data import Dataset, ReadOptions, align
from tfsent.errors import TfsentError
from tfsent.reporting.descriptions import html_table, parity_facts, size_text
from tfsent.reporting.labelled import read_cases
from tfsent.reporting.latency import Latency, as_cases, measure
from tfsent.reporting.parity import Parity, compare
from tfsent.extras import require_training
from tfsent.files import PathLike, atomic_write, refuse_to_overwrite
from tfsent.graph.weights import Precision
from tfsent.runtime.classifier import Classifier, load
from tfsent.runs.run import Run
from tfsent.runs.folder import load_run


@dataclass(frozen=True)
class Conversion:
    path: str
    labels: tuple[str, ...]
    precision: str
    size: int
    compressed_size: int
    sparsity: float
    parity: Parity
    latency: Latency
    budget: dict[str, Any] | None = None
    """What meeting `max_size` cost."""

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "parity": self.parity.as_dict()}

    def facts(self) -> dict[str, str]:
        facts = {
            "Model": f"{self.path} ({self.precision})",
            "Labels, in order": ", ".join(self.labels),
            "Size": f"{size_text(self.size)}, {size_text(self.compressed_size)} compressed",
            "Sparsity": f"{self.sparsity:.0%} (zeros shrink the compressed size only)",
            **parity_facts(self.parity),
            "Latency": str(self.latency),
        }
        return facts | ({"Size budget": self.budget["summary"]} if self.budget else {})

    def _repr_html_(self) -> str:
        return html_table(self.facts())


def convert(
    run: Run | PathLike | None = None,
    output: PathLike = "model.tflite",
    *,
    int8: bool = False,
    float16: bool = False,
    max_size: int | str | None = None,
) -> Conversion:
    """Write `run`, or the bundled run, as one `.tflite`."""
    require_training("Converting")
    if int8 and float16:
        raise TfsentError("Choose one of --int8 and --float16.")
    precision: Precision = "int8" if int8 else "float16" if float16 else "float32"
    source = run if isinstance(run, Run) else load_run(run)
    refuse_to_overwrite(output, [source.path, *source.source_paths] if source.path else [])

    from tfsent.compression.budget import fit_budget, parse_size

    limit = sys.maxsize if max_size is None else parse_size(max_size)
    source, content, budget = fit_budget(source, precision, limit)
    model = Classifier(content)
    dev = _dev_sample(source)
    parity = _check(source, model, dev)
    if not parity.passed:
        raise TfsentError(
            f"The {precision} model does not answer as Keras does: {'; '.join(parity.failures)}."
            f" Nothing was written. Train without --no-qat, or choose a wider precision."
        )
    with atomic_write(output) as scratch:
        scratch.write_bytes(content)
    return Conversion(
        str(Path(output)),
        model.labels,
        precision,
        len(content),
        len(zlib.compress(content, 9)),
        source.sparsity,
        parity,
        measure(model.predict, as_cases(dev.texts, dev.aspects)),
        budget,
    )


def verify(
    run: Run | PathLike | None,
    model: Classifier | PathLike | None,
    data: Any = None,
    *,
    read: ReadOptions | None = None,
) -> Parity:
    """`convert`'s parity check, on any text or on the run's dev sample."""
    require_training("Verifying")
    source = run if isinstance(run, Run) else load_run(run)
    file = model if isinstance(model, Classifier) else load(model)
    if (file.labels, file.info.task) != (source.labels, source.recipe.task):
        raise TfsentError(
            f"The model answers {list(file.labels)} per {file.info.task} and the run"
            f" {list(source.labels)} per {source.recipe.task}. Give the run that it was made from."
        )
    if budget := file.info.recipe.get("max_size"):
        from tfsent.compression.budget import fit_budget

        source = fit_budget(source, cast(Precision, file.info.precision), budget)[0]
    if data is None:
        return _check(source, file, _dev_sample(source))
    texts, aspects, labelled = read_cases(data, read, file)
    if labelled is not None and set(labelled.labels) <= set(source.labels):
        return _check(source, file, align(labelled, source.labels))
    keras, tflite = (each.probabilities(texts, aspects) for each in (source, file))
    return compare(keras, tflite, file.info.precision)


def _dev_sample(run: Run) -> Dataset:
    if not run.dev:
        raise TfsentError("This run holds no dev text to check against. Train it again.")
    return run.dev


def _check(run: Run, model: Classifier, data: Dataset) -> Parity:
    keras, tflite = (each.probabilities(data.texts, data.aspects) for each in (run, model))
    return compare(keras, tflite, model.info.precision, data.classes)
