"""MC-GGRU as published always starts from scratch."""

from pathlib import Path

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.families.fitting import fit_and_compress, sized_for
from tfsent.families.mc_ggru import FAMILY
from tfsent.families.starts import fresh_embeddings
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.learning import learn_words
from tfsent.text.tokenizer import RouteTokenizer
from tfsent.training.options import TrainOptions
from tfsent.training.stages import Stages


def train_model(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    recipe, stop_words = sized_for(recipe, train, options), options.read_stop_words()
    say("Starting from scratch: the bundled model has another architecture or size.")
    texts = train.cut_from or train.texts
    lexicon = learn_words(texts, recipe.most_units, recipe.most_words, stop_words=stop_words)
    weights = fresh_embeddings(lexicon, recipe, options.vectors)
    start, stages = (
        Run(FAMILY, recipe, train.labels, RouteTokenizer(lexicon), weights),
        Stages(train, dev),
    )
    return stages.attached_to(fit_and_compress(start, train, stages, folder))
