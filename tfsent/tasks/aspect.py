"""One label for each aspect that is asked about."""

from tfsent.tasks.task import Task


class Aspect(Task):
    name = "aspect"
    per_aspect = True


TASK = Aspect()
