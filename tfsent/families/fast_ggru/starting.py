"""What the network starts from: the user's run, the bundled model, the general start or nothing."""

from dataclasses import replace

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.families.affinity import is_sentiment
from tfsent.families.fast_ggru import FAMILY
from tfsent.families.fitting import sized_for
from tfsent.families.general import general_start
from tfsent.families.registry import load_run
from tfsent.families.starts import (
    NOTHING,
    extended,
    fresh_embeddings,
    general_embeddings,
    pair_lexicon,
    with_grams,
    with_labels,
)
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.runtime.contract import NO_VERDICT
from tfsent.text.tokenizer import PairTokenizer
from tfsent.training.options import TrainOptions

FINE_TUNING = {"epochs": 3, "learning_rate": 2e-3, "dropout": 0.2}
_NEW_ENTRIES = {"most_units": 12_000, "most_words": 6000}


def starting_run(
    recipe: Recipe, train: Dataset, options: TrainOptions, general: bool
) -> tuple[Run, bool]:
    """An untrained or a trained run, and whether it is the latter."""
    columns = recipe.embedding + len(train.labels)
    if base := options.base:
        recipe = sized_for(base.recipe.but(**FINE_TUNING), train, options)
        return replace(extended(base, train, columns), recipe=recipe), True
    recipe = recipe.but(unread=tuple(label for label in train.labels if label in NO_VERDICT))
    if not options.from_scratch and not options.vectors and is_sentiment(train):
        bundled = load_run()
        if options.widths in (None, bundled.recipe.widths):
            say("Starting from the bundled model.")
            recipe = sized_for(recipe.but(**FINE_TUNING, **_NEW_ENTRIES), train, options)
            return _from_bundled(bundled, recipe, train, columns), True
    recipe, general = sized_for(recipe, train, options), general and not options.vectors
    say("Starting from the general start." if general else "Starting from scratch.")
    lexicon = pair_lexicon(train, recipe, general_start().lexicon if general else NOTHING, columns)
    lexicon = lexicon if general else with_grams(lexicon, train, columns)
    if options.vectors:
        weights = fresh_embeddings(lexicon, recipe, options.vectors)
    else:
        weights = general_embeddings(lexicon, recipe, general)
    return Run(FAMILY, recipe, train.labels, PairTokenizer(lexicon), weights), False


def _from_bundled(bundled: Run, recipe: Recipe, train: Dataset, columns: int) -> Run:
    """Less its sense for other languages, which this data could not keep up."""
    weights = {
        name: each for name, each in bundled.weights.items() if not name.startswith("readable/")
    }
    least = bundled.recipe.least_verdict if recipe.unread else 0.0
    run = replace(bundled, recipe=recipe.but(least_verdict=least), weights=weights)
    lexicon = pair_lexicon(train, recipe, bundled.lexicon, columns)
    return with_labels(run.with_lexicon(lexicon), train.labels)
