"""A span file with no training: its answers can be worked out by eye."""

from pathlib import Path

import numpy as np

from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder
from tfsent.runtime.checksum import sealed
from tfsent.runtime.contract import SENTIMENTS, ModelInfo

TERMS = {"房": 2, "电": 2, "屏": 2, "F": 4, "S": 7}
"""The length of the term that each of these begins: 房间, 电池, 屏幕, Food, Service."""
SIGNS = {"-": 0, "差": 0, "+": 2, "好": 2}
"""One of these within `REACH` code points after a place gives its label. Else it is neutral."""
REACH = 8


def word_tagger(path: Path, lengths=(16, 64), batches=None) -> Path:
    model = ModelBuilder()
    for length in reversed(lengths):
        graph = model.signature(f"text_{length}")
        ends, probabilities = _tag(graph.input("codepoints", [length], np.int32))
        graph.output("probabilities", probabilities)
        graph.output("ends", ends)
    for length, rows in (batches or {}).items():
        graph = model.signature(f"batch_{length}")
        texts = ops.split(graph.input("codepoints", [rows, int(length)], np.int32), rows)
        tags = zip(*(_tag(ops.reshape(text, -1)) for text in texts), strict=True)
        for name, parts in zip(("ends", "probabilities"), tags, strict=True):
            graph.output(name, ops.concat([ops.reshape(x, 1, *x.shape) for x in parts]))
    info = ModelInfo("spans", list(SENTIMENTS), list(lengths), "float32", "2.14", batches or {})
    graph = model.signature("info")
    content = np.frombuffer(info.to_json(), np.uint8)[None]
    graph.output("json", ops.reshape(ops.gather(content, graph.input("unused", [1], "i") * 0), -1))
    path.write_bytes(sealed(model.serialize()))
    return path


def _tag(codepoints):
    places = np.arange(size := codepoints.shape[0])
    sizes = ops.lookup(ops.sorted_table({ord(x): n for x, n in TERMS.items()}), codepoints)
    ends = ops.minimum((sizes + places) * ops.minimum(sizes, 1), size)
    signs = ops.lookup(ops.sorted_table({ord(x): n + 1 for x, n in SIGNS.items()}), codepoints)
    votes = ops.gather(np.eye(4, 3, -1, np.float32) * 5, ops.pad(signs, 0, REACH))
    ahead = ops.reduce("SUM", ops.gather(votes, places[:, None] + np.arange(REACH)), axis=1)
    return ends, ops.softmax(ahead + np.array([0, 2, 0], np.float32))
