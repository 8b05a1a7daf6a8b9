"""Every family, and how one is chosen."""

from pathlib import Path

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.families import albert_bigru, fast_ggru, light_bigru, linear, mc_ggru
from tfsent.files import PathLike
from tfsent.runs.family import Family
from tfsent.runs.folder import BUNDLED_RUN, read_run
from tfsent.runs.recipe import Recipe, require
from tfsent.runs.run import Run
from tfsent.tasks import task_for
from tfsent.training.options import FAMILY_OPTIONS, FIT_OPTIONS, TrainOptions

FAMILIES: dict[str, Family] = {
    module.FAMILY.name: module.FAMILY
    for module in (linear, fast_ggru, mc_ggru, light_bigru, albert_bigru)
}
"""In order of preference."""


def load_run(path: PathLike | None = None) -> Run:
    """The run in this folder, or the bundled one. This needs no TensorFlow."""
    return read_run(BUNDLED_RUN if path is None else Path(path), FAMILIES.__getitem__)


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
    named = [each for each in FAMILIES.values() if arch in (None, *each.architectures)]
    known = dict.fromkeys(name for each in FAMILIES.values() for name in each.architectures)
    require(bool(named), "--arch", arch, "one of " + ", ".join(known))
    able = [each for each in named if each.per_aspect == task.per_aspect]
    if not able and task.per_aspect:
        raise TfsentError(f"{arch} takes no aspects. Leave --arch out, or add --ignore-aspects.")
    if not able:
        raise TfsentError(f"{arch} needs aspects, and the data has none. See --aspect-column.")
    family = next((each for each in able if each.suits(data, options)), able[-1])
    recipe = family.recipe(arch, options.preset).but(task=task.name)
    options.applied_to(recipe)  # Refuses a value out of range before any work.
    foreign = (name for name in FAMILY_OPTIONS if name not in family.own_options(recipe))
    options.refuse(foreign, f"{recipe.arch}, preset {recipe.preset}")
    return family, recipe
