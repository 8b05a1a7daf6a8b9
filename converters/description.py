"""What a model file tells Android Studio, Netron and MediaPipe about itself."""

from tfsent.graph.builder import ModelBuilder
from tfsent.graph.metadata import Attachment, FileKind, Metadata, Port
from tfsent.runtime.contract import ModelInfo
from tfsent.runtime.flat import INFO_FILE, SPANS_OUTPUT, VOCABULARY_FILE

_PORTS = {
    "codepoints": "The text as Unicode code points, padded with zeros.",
    "aspect": "The aspect as Unicode code points, padded with zeros.",
    "ids": "The text as the BERT tokenizer's ids.",
    "mask": "Not read.",
    "segment_ids": "Not read.",
    "probabilities": "The probability of each label.",
    "fits": "0 if the text has too many tokens for this signature.",
    "ends": "Where a term starts, its exclusive end. Elsewhere 0.",
    SPANS_OUTPUT: "Where a term starts: its exclusive end, then the probability of each label.",
}
_ANSWERS = {
    "sentence": "Gives a text one of its labels.",
    "multi-label": "Gives a text each label that reaches its threshold.",
    "aspect": "Gives an aspect of a text one of its labels.",
    "spans": "Finds the terms that a text judges, and gives each one of its labels.",
}


def describe(model: ModelBuilder, info: ModelInfo, vocabulary: bytes | None) -> Metadata:
    """A file of one graph has no `info` signature, so it gets the same JSON as a file."""
    graph = model.first
    lines = "".join(" ".join(label.splitlines()) + "\n" for label in info.labels)
    labels = Attachment("labels.txt", "A label a line, in order.", FileKind.LABELS, lines.encode())

    def ports(tensors: list[int]) -> list[Port]:
        names = [graph.tensors[index].name for index in tensors]
        return [Port(x, _PORTS.get(x, ""), labels if x == "probabilities" else None) for x in names]

    notes = Attachment(INFO_FILE, "Labels and recipe.", FileKind.DESCRIPTIONS, info.to_json())
    pieces = Attachment(VOCABULARY_FILE, "Characters.", FileKind.VOCABULARY, vocabulary or b"")
    return Metadata(
        f"tfsent {info.recipe['arch']} ({info.task}, {info.precision})",
        f"{_ANSWERS[info.task]} It reads up to {info.lengths[-1]} characters at once.",
        ports(graph.inputs),
        ports(graph.outputs),
        notes if model.flat else None,
        pieces if vocabulary else None,
    )
