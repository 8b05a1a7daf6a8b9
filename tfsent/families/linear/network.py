"""The linear path by itself, in Keras."""

from typing import Any

from tfsent.layers.backend import keras
from tfsent.layers.linear import linear_logits, pair_inputs
from tfsent.layers.sequences import Abstain
from tfsent.runs.run import Run


def build(run: Run) -> Any:
    inputs = pair_inputs(run.lexicon)
    logits = linear_logits(inputs, run.lexicon, len(run.labels))
    answer = Abstain(run.unread_logits, run.lexicon.first_content)([logits, inputs["units"]])
    return keras.Model(inputs, answer)
