"""One label a text."""

from tfsent.tasks.task import Task


class Sentence(Task):
    name = "sentence"


TASK = Sentence()
