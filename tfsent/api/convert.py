"""Converts a run, and writes the file only if it answers as Keras does."""

import sys
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfsent.api.checking import parity_on, source_run
from tfsent.converters.flat import Flat
from tfsent.data import Data, ReadOptions
from tfsent.errors import TfsentError
from tfsent.extras import require_training
from tfsent.files import PathLike, atomic_write, refuse_to_overwrite
from tfsent.graph.weights import Precision
from tfsent.reporting.descriptions import html_table, parity_facts, size_text
from tfsent.reporting.labelled import paths_in
from tfsent.reporting.latency import Latency, as_cases, measure
from tfsent.reporting.parity import Parity
from tfsent.runs.run import Run
from tfsent.runtime.classifier import Classifier

if TYPE_CHECKING:
    from tfsent.families.transformer.importing import Names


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
    length: str | None = None
    """How much text a file of one graph reads."""
    wide: tuple[str, ...] = ()
    """The matrices of an int8 file that are float16."""

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "parity": self.parity.as_dict()}

    def facts(self) -> dict[str, str]:
        facts = {
            "Model": f"{self.path} ({self.precision})",
            "Labels, in order": ", ".join(self.labels),
            "Size": f"{size_text(self.size)}, {size_text(self.compressed_size)} compressed",
            "Sparsity": f"{self.sparsity:.0%} (zeros shrink the compressed size only)",
            **parity_facts(self.parity),
            **({"Length": self.length} if self.length else {}),
            **({"Kept as float16": ", ".join(self.wide)} if self.wide else {}),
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
    language: str | None = None,
    length: int | None = None,
    mediapipe: bool = False,
    labels: "Names | None" = None,
    data: Data | None = None,
    read: ReadOptions | None = None,
) -> Conversion:
    """Write a run, a Hugging Face classifier or the bundled run as one `.tflite`."""
    require_training("Converting")
    if int8 and float16:
        raise TfsentError("Choose one of --int8 and --float16.")
    precision: Precision = "int8" if int8 else "float16" if float16 else "float32"
    given = source_run(run, labels, data, read)
    inputs = [given.path, *given.source_paths] if given.path else paths_in(run)
    refuse_to_overwrite(output, [*inputs, *paths_in(data)])

    flat = Flat.asked(given, length, mediapipe)
    for attempt in _attempts(given, precision):
        source, content, budget = written(attempt, precision, max_size, language, flat)
        model = Classifier(content)
        if (parity := parity_on(source, model, data, read, whole=data is None)).passed:
            break
    else:
        fix = "Choose" if source.recipe.encoder else "Train without --no-qat, or choose"
        raise TfsentError(
            f"The {precision} model does not answer as Keras does: {'; '.join(parity.failures)}."
            f" Nothing was written. {fix} a wider precision." + (flat.advice if flat else "")
        )
    with atomic_write(output) as scratch:
        scratch.write_bytes(content)
    assert source.dev
    return Conversion(
        str(Path(output)),
        model.labels,
        precision,
        len(content),
        len(zlib.compress(content, 9)),
        source.sparsity,
        parity,
        measure(model.answer, as_cases(source.dev.texts, source.dev.aspects)),
        budget,
        flat.summary(source.dev.texts) if flat else None,
        source.recipe.wide,
    )


def _attempts(run: Run, precision: Precision) -> Iterator[Run]:
    """Where an encoder loses too much to int8, more and more of it is kept wider."""
    if precision != "int8" or not run.recipe.encoder:
        return iter([run])
    from tfsent.families.transformer.levelling import for_int8

    return for_int8(run)


def written(
    run: Run,
    precision: Precision,
    max_size: int | str | None,
    language: str | None,
    flat: Flat | None = None,
) -> tuple[Run, bytes, dict[str, Any] | None]:
    """The run as the file holds it, that file, and what `max_size` cost."""
    from tfsent.compression.budget import fit_budget, parse_size
    from tfsent.compression.shrinking import with_language
    from tfsent.converters.export import export

    return fit_budget(
        run if language is None else with_language(run, language),
        lambda each, lean: export(each, precision, lean, flat),
        sys.maxsize if max_size is None else parse_size(max_size),
        advice="" if precision == "int8" else ", or use --int8",
    )
