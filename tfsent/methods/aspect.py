"""What the two aspect architectures' methods share."""

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.training.options import TrainOptions


def categories_of(train: Dataset) -> tuple[str, ...]:
    return tuple(sorted(set(train.aspects or ()))) if train.aspect_kind == "category" else ()


def refuse_options(options: TrainOptions, arch: str, *names: str) -> None:
    """An option that would have no effect is an error."""
    for name in names:
        if getattr(options, name) != getattr(TrainOptions(), name):
            raise TfsentError(f"--{name.replace('_', '-')} does not apply to {arch}. Leave it out.")
