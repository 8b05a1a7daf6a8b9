"""Tags become terms alike in NumPy and in ops, for any encoder's tokens."""

import numpy as np
import pytest

from tfsent.converters.spans import span_outputs
from tfsent.graph.builder import ModelBuilder
from tfsent.layers.tags import read_tags, tag_targets
from tfsent.runtime.engine import Engine

# An opening mark, five tokens with a space before the first and the third, and padding.
STARTS, ENDS = np.int32([0, 1, 3, 6, 8, 9, 0]), np.int32([0, 3, 5, 8, 9, 12, 0])
LENGTH = 13


@pytest.fixture(scope="module")
def terms():
    model = ModelBuilder()
    graph = model.signature("read")
    places = [graph.input(name, STARTS.shape, np.int32) for name in ("starts", "ends")]
    logits = graph.input("logits", [len(STARTS), 5], np.float32)
    for name, tensor in span_outputs(logits, *places, LENGTH).items():
        graph.output(name, tensor)
    run = Engine(model.serialize()).runner("read")

    def read(scores):
        ends, rows = read_tags(scores, STARTS, ENDS, LENGTH)
        outputs = run(STARTS, ENDS, np.log(scores + 1e-9).astype("f"))
        in_file = {each.ndim: each for each in outputs}
        assert in_file[1].tolist() == ends.tolist()
        np.testing.assert_allclose(in_file[2], rows, atol=1e-5)
        return [(at, ends[at], rows[at].argmax()) for at in np.flatnonzero(ends)]

    return read


@pytest.mark.parametrize(
    "spans", [[], [(1, 12, 1)], [(1, 3, 0), (3, 8, 1), (8, 9, 1)], [(6, 9, 0), (9, 12, 0)]]
)
def test_targets_are_read_back_as_their_spans(terms, spans):
    scores = tag_targets(STARTS, ENDS, spans, 2) + 1e-4
    for part in (scores[:, :3], scores[:, 3:]):
        part /= part.sum(axis=1, keepdims=True)
    assert terms(scores) == spans


@pytest.mark.parametrize(("begins", "expected"), [(0.45, [(1, 5, 0)]), (0.3, [])])
def test_doubt_keeps_a_word_whole_or_drops_it_whole(terms, begins, expected):
    scores = np.tile(np.float32([1, 0, 0, 1, 0]), (len(STARTS), 1))
    scores[1:3, :3] = [1 - begins, begins, 0], [0.4, 0.05, 0.55]
    assert terms(scores) == expected


def test_terms_never_overlap_or_take_in_a_mark(terms):
    rng, count = np.random.default_rng(0), 0
    for _ in range(200):
        parts = [rng.dirichlet([0.4] * size, len(STARTS)) for size in (3, 2)]
        edges = [at for start, end, _ in terms(np.hstack(parts)) for at in (start, end)]
        assert edges == sorted(edges) and 0 not in edges
        count += len(edges)
    assert count > 200
