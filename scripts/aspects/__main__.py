"""Rebuilds the bundled aspect model: python -m scripts.aspects DATA. See its model card."""

import argparse
from dataclasses import replace
from pathlib import Path

import tfsent
from scripts.aspects.contrasts import contrasts
from scripts.aspects.corpus import gather
from scripts.aspects.pools import TEACHERS
from scripts.aspects.student import trained
from tfsent.data import Dataset
from tfsent.runs.folder import BUNDLED_ASPECTS_RUN, save_run
from tfsent.runs.run import Run
from tfsent.runtime.classifier import BUNDLED_ASPECTS

_SAMPLE = 200


def install(run: Run) -> None:
    # The corpora may not be passed on, so the parity sample is model-written.
    texts, spans = zip(
        *(x for each in TEACHERS for x in contrasts(each, _SAMPLE, -99)), strict=True
    )
    sample = Dataset.of_spans(list(texts), run.labels, spans)
    run = replace(run, dev=sample, metrics={"learnt_dev": True})
    run = save_run(run, BUNDLED_ASPECTS_RUN, keep_previous=False)
    for name, fact in tfsent.convert(run, BUNDLED_ASPECTS, int8=True).facts().items():
        print(f"{name}: {fact}")


def main() -> None:
    from scripts.aspects.teacher import tag_pools, teach

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    parser.add_argument("--work", type=Path, default=Path("build/aspects"), help="for checkpoints")
    arguments = parser.parse_args()
    (work := arguments.work).mkdir(parents=True, exist_ok=True)
    gather(arguments.data, work)
    for language in TEACHERS:
        if not (work / f"teacher_{language}.pt").exists():
            teach(work, language)
        tag_pools(work, language)
    install(trained(work))


if __name__ == "__main__":
    main()
