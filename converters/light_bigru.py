"""`light-bigru` as builtin ops, from code points to probabilities."""

from typing import Any

from tfsent.converters.atae import AtaeHead, has_role, mean_of
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Matrix, Precision, embed
from tfsent.layers.weights import EMBEDDINGS
from tfsent.runs.run import Run
from tfsent.runtime.contract import ASPECT_LENGTH, WINDOW
from tfsent.text import roles
from tfsent.text.aspect_tokenizers import MentionTokenizer, pair_inputs
from tfsent.text.mention_ops import Tokens, read_with_aspect

_LENGTHS = [32, 128, WINDOW]


def add_signatures(
    model: ModelBuilder, run: Run, precision: Precision, lean: bool
) -> dict[str, Any]:
    """Add every signature but `info`, and return the fields of `ModelInfo` that describe them."""
    assert isinstance(run.encoder, MentionTokenizer)
    reader, head = run.encoder.reader, AtaeHead(run.weights, precision)
    table = Matrix.store("embedding", run.weights[EMBEDDINGS], precision)

    def states(tokens: Tokens) -> Tensor:
        return ops.concat([embed(table, tokens.units), embed(table, tokens.words)], axis=1)

    lengths = [WINDOW] if lean else _LENGTHS
    for length in reversed(lengths):
        graph = model.signature(f"text_{length}")
        text, topic = read_with_aspect(*pair_inputs(graph, length), reader)
        aspect = mean_of(states(topic), has_role(topic.roles, roles.ASPECT))
        graph.output("probabilities", ops.softmax(head.logits(states(text), text.roles, aspect)))
    return {"lengths": lengths, "aspect_length": ASPECT_LENGTH}
