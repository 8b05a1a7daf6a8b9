"""From the user's run, the bundled aspect model or nothing, to a tagger."""

from dataclasses import replace
from pathlib import Path

from tfsent.compression.compress import compressed_at_once
from tfsent.console import say
from tfsent.data import Dataset
from tfsent.families.affinity import is_covered
from tfsent.families.fitting import fit_and_compress, sized_for
from tfsent.families.starts import NOTHING, extended, general_embeddings, pair_lexicon
from tfsent.families.tagger import FAMILY
from tfsent.runs.folder import BUNDLED_ASPECTS_RUN, read_run
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.places import PlaceTokenizer
from tfsent.training.calibration import calibrated
from tfsent.training.options import TrainOptions
from tfsent.training.stages import Stages

FINE_TUNING = {"epochs": 4, "learning_rate": 1e-3, "dropout": 0.1}


def bundled_run() -> Run:
    return read_run(BUNDLED_ASPECTS_RUN, lambda name: FAMILY)


def train_model(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    stages = Stages(train, dev)
    trained = options.base or _bundled_start(train, options)
    if trained is None:
        start = _fresh(sized_for(recipe, train, options), train)
        return calibrated(stages.attached_to(fit_and_compress(start, train, stages, folder)), dev)

    recipe = sized_for(recipe.but(**FINE_TUNING), train, options)
    start = replace(extended(trained, train, recipe.embedding), recipe=recipe)
    fallback = compressed_at_once(start)
    before = stages.measure("starting model", fallback)
    run = fit_and_compress(start, train, stages, folder)
    if stages.latest >= before:
        return calibrated(stages.attached_to(run), dev)
    say("Fine-tuning did worse on dev than the starting model, so that one is kept.")
    return calibrated(stages.attached_to(fallback, "starting model"), dev)


def _bundled_start(train: Dataset, options: TrainOptions) -> Run | None:
    """Whatever the labels, since it knows where terms begin and end."""
    if options.from_scratch or not is_covered(train.texts, (run := bundled_run()).lexicon.ids):
        return None
    say("Starting from the bundled aspect model.")
    return run


def _fresh(recipe: Recipe, train: Dataset) -> Run:
    say("Starting from scratch.")
    lexicon = pair_lexicon(train, recipe, NOTHING, recipe.embedding)
    weights = general_embeddings(lexicon, recipe, general=False)
    return Run(FAMILY, recipe, train.labels, PlaceTokenizer(lexicon), weights)
