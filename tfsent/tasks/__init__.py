"""What an answer is. Every module here that defines `TASK` is a task."""

from importlib import import_module
from pkgutil import iter_modules

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.tasks.task import Task

_MODULES = [import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__)]
TASKS: dict[str, Task] = {each.TASK.name: each.TASK for each in _MODULES if hasattr(each, "TASK")}

__all__ = ["TASKS", "Task", "task_for"]


def task_for(data: Dataset) -> Task:
    for task in TASKS.values():
        if task.fits(data):
            return task
    raise TfsentError(
        "No model gives several labels for each aspect. Add --ignore-aspects or --no-multi-label."
    )
