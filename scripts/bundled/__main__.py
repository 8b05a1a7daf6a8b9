"""Rebuilds the bundled model: python -m scripts.bundled DATA. See docs/model-card.md."""

import argparse
from dataclasses import replace
from pathlib import Path

import tfsent
from scripts.bundled.corpus import LANGUAGES, Corpus
from scripts.bundled.lessons import lessons
from scripts.bundled.priors import calibrated
from scripts.bundled.stamina import with_stamina
from scripts.bundled.student import trained
from scripts.bundled.unreadable import unreadable
from scripts.bundled.vocabulary import bundled_lexicon, starting_table
from tfsent.data import concatenate, read_dataset
from tfsent.families.fast_ggru import FAMILY
from tfsent.runs.folder import BUNDLED_RUN, save_run
from tfsent.runs.run import Run
from tfsent.runtime.classifier import BUNDLED_MODEL

EPOCHS = 6


def install(run: Run) -> None:
    # The corpora may not be passed on, so the parity sample is model-written.
    sample = read_dataset(BUNDLED_RUN.with_name("sample.csv"))
    run = save_run(replace(run, dev=sample), BUNDLED_RUN, keep_previous=False)
    for name, fact in tfsent.convert(run, BUNDLED_MODEL, int8=True).facts().items():
        print(f"{name}: {fact}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    parser.add_argument("--work", type=Path, default=Path("build/bundled"), help="for checkpoints")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)

    corpora = [Corpus(data, language) for language in LANGUAGES]
    examples = concatenate([*(lessons(corpus, work) for corpus in corpora), unreadable(data)])
    dev = concatenate([each for corpus in corpora for each in corpus.dev.values()])
    lexicon = bundled_lexicon(corpora, data)
    table = starting_table(lexicon, FAMILY.recipe().embedding)
    run = trained(lexicon, table, examples, dev, arguments.epochs, work)
    install(calibrated(with_stamina(run, examples, dev, work), corpora))


if __name__ == "__main__":
    main()
