"""How near the bundled graph is to the cost of its arithmetic, and of its count of ops."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from ai_edge_litert import schema_py_generated as schema

import tfsent
from benchmarks.common import multiply_adds
from tfsent.graph import ops
from tfsent.graph.builder import ModelBuilder, Tensor
from tfsent.graph.weights import Matrix, dense
from tfsent.reporting.latency import measure
from tfsent.runtime.engine import Engine, pack_one


def _microseconds(shape: tuple[int, ...], link: Callable[[Tensor], Tensor], count: int) -> float:
    """For one more `link` in a chain, so without the cost of the call."""

    def chain(length: int) -> float:
        model = ModelBuilder()
        graph = model.signature("chain")
        x = graph.input("x", shape, np.float32)
        for _ in range(length):
            x = link(x)
        graph.output("y", x)
        return measure(Engine(model.serialize()).runner("chain"), [(np.ones(shape, "f"),)]).p50

    return (chain(1 + count) - chain(1)) / count


def _ops_run(content: bytes, signature: str, words: int) -> int:
    model = schema.ModelT.InitFromPackedBuf(content)
    (entry,) = (each for each in model.signatureDefs if each.signatureKey == signature.encode())
    operators = model.subgraphs[entry.subgraphIndex].operators
    count = len(operators)
    for loop in (op.builtinOptions for op in operators):
        if isinstance(loop, schema.WhileOptionsT):
            body, test = (
                model.subgraphs[at] for at in (loop.bodySubgraphIndex, loop.condSubgraphIndex)
            )
            kinds = [model.operatorCodes[op.opcodeIndex].builtinCode for op in body.operators]
            turns = -(-words // kinds.count(schema.BuiltinOperator.TANH))
            count += turns * (len(body.operators) + len(test.operators))
    return count


def floor_rows(corpora: list[list[str]]) -> list[list[str]]:
    model, run = tfsent.load(), tfsent.load_run()
    matrix = Matrix.store("square", np.random.default_rng(0).normal(size=(512, 512)), "int8")
    per_product = _microseconds((128, 512), lambda x: dense(x, matrix), 8) / (128 * 512 * 512)
    delegated = _microseconds((64,), ops.tanh, 500)
    builtin = _microseconds((64,), lambda x: ops.gather(x, np.arange(64)), 500)
    columns = []
    for texts in corpora:
        text = sorted(texts, key=len)[len(texts) // 2]
        length = model.info.lengths[bisect_left(model.info.lengths, len(text))]
        words, products = len(run.encoder.encode([text])["words"][0]), multiply_adds(run, [text])
        count = _ops_run(model.content, f"text_{length}", words)
        measured = measure(
            Engine(model.content).runner(f"text_{length}"), [(pack_one(text, length),)]
        )
        columns.append(
            {
                "characters, words": f"{len(text)}, {words}",
                "multiply-adds": f"{products:,.0f}",
                "µs for those, as in a large int8 product": f"{products * per_product:.1f}",
                "ops run": f"{count:,}",
                f"µs if each were a tanh ({1e3 * delegated:.0f} ns)": f"{count * delegated:.0f}",
                f"µs if each were a gather ({1e3 * builtin:.0f} ns)": f"{count * builtin:.0f}",
                "µs measured, in the interpreter": f"{measured.p50:.0f}",
            }
        )
    return [[name, *(column[name] for column in columns)] for name in columns[0]]
