import re

import pytest

from tfsent.runtime.classifier import Classifier
from tfsent.runtime.terms import Term


class Finder(Classifier):
    """Finds what stands in brackets. `[food]+` is positive, `[food]-` negative."""

    labels, threads = ("negative", "neutral", "positive"), 1

    def __init__(self):
        pass

    def find(self, texts):
        return [list(map(self._term, re.finditer(r"\[(.+?)\]([-+]?)", text))) for text in texts]

    def _term(self, found):
        label = {"-": "negative", "": "neutral", "+": "positive"}[found[2]]
        scores = {each: float(each == label) for each in self.labels}
        return Term(found[1], *found.span(1), label, scores)


@pytest.fixture
def finder():
    return Finder()
