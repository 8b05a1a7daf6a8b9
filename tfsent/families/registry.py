"""Every family, and how one is chosen."""

import os
from pathlib import Path

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.families import fast_ggru, light_bigru, linear, mc_ggru, tagger, transformer
from tfsent.families.transformer import ENCODER
from tfsent.files import PathLike
from tfsent.hub import names_model
from tfsent.runs.family import Family
from tfsent.runs.folder import BUNDLED_RUN, is_run, read_run
from tfsent.runs.recipe import Recipe, require
from tfsent.runs.run import Run
from tfsent.tasks import Task, task_for
from tfsent.training.options import FAMILY_OPTIONS, FIT_OPTIONS, TrainOptions

FAMILIES: dict[str, Family] = {
    module.FAMILY.name: module.FAMILY
    for module in (linear, fast_ggru, mc_ggru, tagger, light_bigru, transformer)
}
"""In order of preference."""


def load_run(path: PathLike | None = None) -> Run:
    """The run in this folder, or the bundled one. This needs no TensorFlow."""
    return read_run(BUNDLED_RUN if path is None else Path(path), FAMILIES.__getitem__)


def run_or_encoder(source: Run | PathLike | None) -> Run | str:
    """The run that `source` is or holds, or else its name as a Hugging Face model."""
    if isinstance(source, Run):
        return source
    if source is not None and not is_run(source) and names_model(os.fspath(source)):
        return os.fspath(source)
    return load_run(source)


def choose(data: Dataset, options: TrainOptions) -> tuple[Family, Recipe]:
    """The family and preset asked for if they suit the data, or else the default for such data."""
    task, arch = task_for(data), options.arch
    if base := options.base:
        free = base.family.own_options(base.recipe) & set(FIT_OPTIONS)
        settled = (name for name in ("arch", "preset", *FAMILY_OPTIONS) if name not in free)
        options.refuse(settled, "the run that --base names")
        if base.task is not task:
            raise TfsentError(
                f"The task of --base is {base.task.name}, and that of the data {task.name}."
                " Give data like the run's own, or leave --base out."
            )
        return base.family, base.recipe
    if options.encoder:
        require(arch in (None, ENCODER), "--arch", arch, "left out with an encoder as --base")
        arch = ENCODER
    elif arch == ENCODER:
        raise TfsentError(
            "Name the encoder with --base, such as sentence-transformers/all-MiniLM-L6-v2."
        )
    named = [each for each in FAMILIES.values() if arch in (None, *each.architectures)]
    known = dict.fromkeys(name for each in FAMILIES.values() for name in each.architectures)
    require(bool(named), "--arch", arch, "one of " + ", ".join(known))
    able = [each for each in named if each.gives(task, arch)]
    if not able:
        raise _unsuited(arch, named[0], task)
    family = next((each for each in able if each.suits(data, options)), able[-1])
    recipe = family.recipe(arch, options.preset).but(task=task.name)
    options.applied_to(recipe)  # Refuses a value out of range before any work.
    foreign = (name for name in FAMILY_OPTIONS if name not in family.own_options(recipe))
    options.refuse(foreign, f"{recipe.arch}, preset {recipe.preset}")
    return family, recipe


def _unsuited(arch: str | None, family: Family, task: Task) -> TfsentError:
    if task.finds_terms:
        return TfsentError(f"{arch} finds no terms. Leave --arch out, or add --no-spans.")
    if family is tagger.FAMILY:
        return TfsentError(f"{arch} finds terms. Leave --arch out, or add --spans.")
    if task.per_aspect:
        return TfsentError(f"{arch} takes no aspects. Leave --arch out, or add --ignore-aspects.")
    return TfsentError(f"{arch} needs aspects, and the data has none. See --aspect-column.")
