"""`light-bigru`: the aspect head on the bundled model's lexicon and embeddings."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tfsent.compression.compress import compress
from tfsent.console import say
from tfsent.data import Dataset, align, concatenate
from tfsent.families.affinity import is_covered
from tfsent.families.clauses import clauses_of, joined_clauses, varied_clauses
from tfsent.families.fast_ggru import FAMILY as SENTENCES
from tfsent.families.light_bigru import FAMILY
from tfsent.families.registry import load_run
from tfsent.families.starts import fresh_embeddings
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.text.aspect_tokenizers import MentionTokenizer
from tfsent.text.languages import in_languages, languages_of
from tfsent.text.learning import learn_words, segmenter
from tfsent.text.lexicon import UNKNOWN, Lexicon, join_units, split_units
from tfsent.training.options import TrainOptions
from tfsent.training.stages import Stages
from tfsent.training.step import Phase
from tfsent.training.trainer import Trainer

_MOST_VARIED, _MOST_JOINED = 15_000, 100_000
_NEW_UNITS, _NEW_WORDS = 300, 500
_REAL_PER_VARIED = 0.3
_KNOWN_EMBEDDINGS_RATE = 0.1
_WITHOUT_TEACHER = {"epochs": 6, "learning_rate": 4e-3, "dropout": 0.3, "edits": 0}


def train_model(
    recipe: Recipe, train: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None
) -> Run:
    clauses, dev_clauses = clauses_of(train), clauses_of(dev)
    has_terms = train.aspect_kind != "category"
    has_teacher = has_terms and len(clauses) > len(train) / 2 and len(dev_clauses) > 0
    recipe = options.applied_to(recipe if has_teacher else recipe.but(**_WITHOUT_TEACHER))
    source, lessons = None if options.from_scratch or options.vectors else load_run(), train
    if has_teacher:
        source = _teacher(clauses, dev_clauses, options, folder)
        say("Then the aspect model.")
        lessons = _lessons(train, clauses, source, recipe)

    def rates(weight: str) -> float:
        return _KNOWN_EMBEDDINGS_RATE if has_teacher and weight == EMBEDDINGS else 1.0

    texts = [*train.texts, *(train.aspects or ())]
    if source and is_covered(texts, source.lexicon.ids):
        lexicon, table = _words_from(source, texts)
    else:
        say("Starting from scratch.")
        lexicon = learn_words(texts, recipe.most_units, recipe.most_words)
        table = fresh_embeddings(lexicon, recipe, options.vectors)[EMBEDDINGS]
    recipe = recipe.but(embedding=table.shape[1])
    run = Run(FAMILY, recipe, train.labels, MentionTokenizer(lexicon), {EMBEDDINGS: table})
    stages, trainer = Stages(train, dev), Trainer(run, lessons, dev, folder)
    phase = Phase("Training", recipe.epochs * trainer.epoch, recipe.learning_rate, rates)
    run, accuracy = trainer.fit(run, phase)
    stages.record("trained", accuracy)
    return stages.attached_to(compress(run, trainer, stages, rates))


def _teacher(clauses: Dataset, dev: Dataset, options: TrainOptions, folder: Path | None) -> Run:
    say("First a teacher: a sentence model of the clauses that name an aspect.")
    plain = TrainOptions(
        from_scratch=options.from_scratch,
        vectors=options.vectors,
        prune=0,
        qat=False,
        seed=options.seed,
    )
    sentences = [replace(part, aspects=None, aspect_kind=None) for part in (clauses, dev)]
    return SENTENCES.train(SENTENCES.recipe(), sentences[0], sentences[1], plain, folder)


def _lessons(train: Dataset, clauses: Dataset, teacher: Run, recipe: Recipe) -> Dataset:
    """The real rows, repeated if they are few; varied clauses; and both kinds joined in pairs."""
    count = min(round(recipe.edits * len(clauses)), _MOST_VARIED)
    real = train.take(np.arange(max(len(train), round(_REAL_PER_VARIED * count))) % len(train))
    single = concatenate([real, varied_clauses(clauses, teacher, count, recipe.seed)])
    joined = joined_clauses(single, min(2 * len(single), _MOST_JOINED), recipe.seed)
    return align(concatenate([single, joined]), train.labels)


def _words_from(source: Run, texts: list[str]) -> tuple[Lexicon, np.ndarray]:
    """A sentence model's pairs as words, and the frequent words of `texts` that it lacks."""
    old, table = source.lexicon, source.weights[EMBEDDINGS]
    kept = in_languages(old.ids, languages_of(texts)) - {
        pair for pair in old.words if not segmenter().FREQ.get(pair)
    }
    lexicon = learn_words(texts, _NEW_UNITS, _NEW_WORDS, old.keeping(kept))

    def vector(entry: str) -> np.ndarray:
        units = split_units(entry)
        pairs = [old.ids[x] for x in map(join_units, units, units[1:]) if x in old.ids]
        return (
            table[[*(old.ids.get(unit, UNKNOWN) for unit in units), *pairs]].sum(0)
            / len(units) ** 0.5
        )

    return lexicon, np.stack([*table[: UNKNOWN + 1], *map(vector, lexicon.ids)])
