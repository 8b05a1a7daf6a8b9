"""A Hugging Face model as a run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tfsent.console import say
from tfsent.converters.huggingface import Pretrained
from tfsent.data import parse_labels, read_texts
from tfsent.errors import TfsentError
from tfsent.families.transformer import ALBERT_BIGRU, ENCODER, FAMILY, tokenizer_of
from tfsent.runs.folder import BUNDLED_RUN
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.tasks import TASKS
from tfsent.text.folding import is_chinese
from tfsent.text.subwords import PAIR_POSITIONS

_MOST_UNKNOWN, _LEAST_TOKEN_LENGTH = 0.03, 3.5
type Names = str | Sequence[str] | Mapping[str, str]
"""In order, or by number or present name, as in `ham,spam` and `0=ham,1=spam`."""


def as_classifier(model: Pretrained, names: Names | None = None) -> Run:
    """Under the head that it came with."""
    source, problem = model.source, model.described.get("problem_type")
    tune = f"Train a head for it first: tfsent train DATA --base {source}"
    if not model.classifies:
        kind = (model.described.get("architectures") or ["bare encoder"])[0]
        raise TfsentError(f"{source} has no trained head that classifies a text ({kind}). {tune}")
    if problem == "regression":
        raise TfsentError(
            f"{source} predicts a number, and a model file gives probabilities. {tune}"
        )
    count = len(model.weights["classifier/bias"])
    given = model.described.get("id2label") or {str(n): f"LABEL_{n}" for n in range(count)}
    if given.keys() != set(map(str, range(count))):
        raise TfsentError(f"{source} has {count} outputs and {len(given)} labels. Mend its config.")
    labels = _renamed([str(given[str(index)]) for index in range(count)], names)
    # A softmax of one output is always 1.
    task = "multi-label" if problem == "multi_label_classification" or count == 1 else "sentence"
    run = _run(model, FAMILY.recipe(ENCODER).but(task=task, qat=False), labels)
    return replace(run, label_map={str(index): label for index, label in enumerate(labels)})


def bundled_texts(run: Run) -> list[str]:
    """The bundled sample, in the languages that the tokenizer has words for."""
    tokenizer, texts = tokenizer_of(run), read_texts(BUNDLED_RUN.with_name("sample.csv"))
    chinese, english = ([x for x in texts if is_chinese(x) == side] for side in (True, False))
    ids = np.concatenate([tokenizer.tokens(text)[0] for text in chinese])
    if np.mean(ids == tokenizer.vocabulary.unknown) > _MOST_UNKNOWN:
        return english
    tokens = sum(tokenizer.tokens(text).shape[1] for text in english)
    knows_english = sum(map(len, english)) / tokens >= _LEAST_TOKEN_LENGTH
    return texts if knows_english else chinese


def as_start(model: Pretrained, recipe: Recipe, labels: tuple[str, ...]) -> Run:
    """With no head yet."""
    if TASKS[recipe.task].per_aspect and model.tokenizer.positions < PAIR_POSITIONS:
        raise TfsentError(
            f"{model.source} reads {model.tokenizer.positions} tokens. For aspects, use an encoder"
            f" that reads {PAIR_POSITIONS} or more."
        )
    tokenizer = replace(model.tokenizer, with_places=TASKS[recipe.task].finds_terms)
    if recipe.arch == ALBERT_BIGRU:  # A loaded file sets aside memory for its longest text.
        tokenizer = replace(tokenizer, positions=PAIR_POSITIONS)
    return _run(replace(model.without_head(), tokenizer=tokenizer), recipe, labels)


def _run(model: Pretrained, recipe: Recipe, labels: tuple[str, ...]) -> Run:
    recipe = recipe.but(encoder=model.config, passes=model.config.num_hidden_layers)
    return Run(FAMILY, recipe, labels, model.tokenizer, model.weights)


def _renamed(labels: list[str], names: Names | None) -> tuple[str, ...]:
    if isinstance(names, str):
        names = parse_labels(names) if "=" in names else re.split(r"\s*[,，]\s*", names.strip())
    if isinstance(names, Mapping):
        by_key = {str(key): name for key, name in names.items()}
        renamed = [by_key.pop(str(n), "") or by_key.pop(x, x) for n, x in enumerate(labels)]
        renamed += by_key
    else:
        renamed = list(names or labels)
    if not len(renamed) == len({*filter(None, renamed)}) == len(labels):
        raise TfsentError(
            f"This model has {len(labels)} output(s): {', '.join(labels):.200}. Give --labels a"
            " different name for each, in order, as in ham,spam or 0=ham,1=spam."
        )
    if "LABEL_0" in renamed:
        say("Its config does not name the labels. --labels names them in order, as in ham,spam.")
    return tuple(renamed)
