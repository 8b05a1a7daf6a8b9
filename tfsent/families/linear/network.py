"""The linear path by itself, in Keras."""

from typing import Any

from tfsent.layers.backend import keras
from tfsent.layers.linear import linear_logits
from tfsent.layers.sequences import Abstain
from tfsent.runs.run import Run


def build(run: Run) -> Any:
    units, words = (keras.Input([None], name=name, dtype="int32") for name in ("units", "words"))
    logits = linear_logits(units, words, len(run.lexicon), len(run.labels))
    answer = Abstain(run.unread_logits, run.lexicon.first_content)([logits, units])
    return keras.Model({"units": units, "words": words}, answer)
