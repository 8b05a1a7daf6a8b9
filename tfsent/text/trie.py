"""A vocabulary as a trie whose edges `ops.lookup` can follow."""

import numpy as np

from tfsent.errors import TfsentError
from tfsent.graph import ops
from tfsent.graph.builder import Tensor

type Spelling = tuple[int, ...]
type Edges = tuple[np.ndarray, np.ndarray]


def trie_edges(
    words: dict[Spelling, int], symbols: int, first_free: int = 0
) -> tuple[dict[Spelling, int], Edges]:
    """Every word's and prefix's node, and the edges: node times `symbols` plus symbol, to node."""
    nodes, edges = dict(words), {}
    first_free = max(first_free, max(words.values()) + 1)
    for spelling in words:
        for size in range(1, len(spelling) + 1):
            node = nodes.setdefault(spelling[:size], first_free + len(nodes) - len(words))
            if size > 1:
                edges[nodes[spelling[: size - 1]] * symbols + spelling[size - 1]] = node
    if (max(nodes.values()) + 1) * symbols >= 2**31:
        raise TfsentError("This encoder's alphabet is too large for the model file. Use another.")
    return nodes, ops.sorted_table(edges)


def walk(roots: Tensor, following: Tensor, edges: Edges, symbols: int, longest: int) -> Tensor:
    """int32[longest, positions]: the node reached from each position, by length, or 0."""
    size, nodes = roots.shape[0], [roots]
    padded = ops.pad(following, 0, longest)
    for depth in range(1, longest):
        nodes.append(ops.lookup(edges, nodes[-1] * symbols + ops.take(padded, depth, size)))
    return ops.reshape(ops.concat(nodes), longest, size)
