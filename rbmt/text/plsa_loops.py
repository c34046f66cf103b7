"""The inner loops of `plsa_kernel`. Importing this module needs numba.

Rows are `width` long and fill whole cache lines. The innermost loop is spelled out as
vector instructions, which keep a term's row and its sums in the processor's registers.
"""

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from rbmt.text.plsa_kernel import CACHE_LINE, Visits

FAST = ("fast",)  # lets the compiler reorder sums, and fuse them with products
LANE = ir.IntType(32)

# What this decorates is called without its first argument.
_instructions: Any = intrinsic(prefer_literal=True)


def _lines(builder: Any, width: int, lanes: int, data: Any, row: Any) -> list:
    """Pointers to the cache lines of one row, each typed as one vector."""
    vector = ir.VectorType(data.type.pointee, lanes).as_pointer()
    first = builder.gep(data, [builder.mul(row, row.type(width))])
    starts = (builder.gep(first, [row.type(k)]) for k in range(0, width, lanes))
    return [builder.bitcast(start, vector) for start in starts]


def _dot(builder: Any, left: list, right: list) -> Any:
    """``left @ right``."""
    terms = [builder.fmul(x, y, flags=FAST) for x, y in zip(left, right, strict=True)]
    total = reduce(partial(builder.fadd, flags=FAST), terms)
    # Adding half of the lanes to the others, again and again, sums them all.
    half = lanes = total.type.count
    while half := half // 2:
        turn = ir.VectorType(LANE, lanes)([(k + half) % lanes for k in range(lanes)])
        total = builder.fadd(total, builder.shuffle_vector(total, total, turn))
    return builder.extract_element(total, LANE(0))


def _add(builder: Any, lines: list, times: Any, row: list) -> None:
    """``lines += times * row``."""
    factor = row[0].type(ir.Undefined)
    for lane in range(factor.type.count):
        factor = builder.insert_element(factor, times, LANE(lane))
    for line, values in zip(lines, row, strict=True):
        product = builder.fmul(factor, values, flags=FAST)
        builder.store(builder.fadd(builder.load(line), product, flags=FAST), line)


@_instructions
def _visit(
    _: Any,
    topics: Any,
    mix: Any,
    term_sums: Any,
    document_sums: Any,
    documents: Any,
    counts: Any,
    ratios: Any,
    places: Any,
    common: Any,
    width: Any,
) -> Any:
    """For one term i, whose sums are in a given row::

    for n in range(begin, end):
        j = documents[n]
        ratio = counts[n] / (common + topics[i] @ mix[j])
        term_sums[row] += ratio * mix[j]
        document_sums[j] += ratio * topics[i]

    The ratios are all found first and kept in `ratios`, so no sum waits for one.
    """
    arrays = topics, mix, term_sums, document_sums, documents, counts, ratios
    lanes = 8 * CACHE_LINE // common.bitwidth

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        *values, places, common, _ = args
        topics, mix, term_sums, document_sums, documents, counts, ratios = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(arrays, values, strict=True)
        )
        i, row, begin, end = cgutils.unpack_tuple(builder, places)
        lines = partial(_lines, builder, width.literal_value, lanes)
        topic = [builder.load(line) for line in lines(topics, i)]

        def at(array: Any, index: Any) -> Any:
            return builder.load(builder.gep(array, [index]))

        with cgutils.for_range(builder, end, start=begin) as loop:
            j = builder.zext(at(documents, loop.index), i.type)
            own = [builder.load(line) for line in lines(mix, j)]
            total = builder.fadd(common, _dot(builder, topic, own))
            place = builder.gep(ratios, [builder.sub(loop.index, begin)])
            builder.store(builder.fdiv(at(counts, loop.index), total), place)

        stored = lines(term_sums, row)
        sums = [cgutils.alloca_once_value(builder, builder.load(x)) for x in stored]
        with cgutils.for_range(builder, end, start=begin) as loop:
            j = builder.zext(at(documents, loop.index), i.type)
            ratio = at(ratios, builder.sub(loop.index, begin))
            _add(builder, sums, ratio, [builder.load(line) for line in lines(mix, j)])
            _add(builder, lines(document_sums, j), ratio, topic)
        for total, line in zip(sums, stored, strict=True):
            builder.store(builder.load(total), line)

    return numba.void(*arrays, places, common, width), emit


@cache
def compiled_step(width: int, real: type) -> Callable:
    """One EM step in place, compiled for rows of this width and precision.

    It leaves the topics as expected counts, and if more steps follow, divides the
    mixes by the topics' totals instead. The products are the same, and a pass over
    the terms is saved.
    """

    def step(
        visits: Visits,
        common: np.ndarray,
        pseudo: np.ndarray,
        topics: np.ndarray,
        mix: np.ndarray,
        term_sums: np.ndarray,
        document_sums: np.ndarray,
        hold_topics: bool,
        more_steps: bool,
    ) -> None:
        starts, documents, counts = visits.starts, visits.documents, visits.counts
        # Sums that are not needed later share the last row, which stays in cache.
        shared = len(topics)
        ratios: np.ndarray = np.empty(len(mix), real)  # a term is once in a document
        for v, term in enumerate(visits.terms):
            i = np.intp(term)
            row = shared if hold_topics or (visits.first[v] and visits.last[v]) else i
            places = i, row, starts[v], starts[v + 1]
            _visit(
                topics,
                mix,
                term_sums,
                document_sums,
                documents,
                counts,
                ratios,
                places,
                common[i],
                width,
            )
            if visits.last[v] and not hold_topics:
                for k in range(width):
                    topics[i, k] = topics[i, k] * term_sums[row, k] + pseudo[k]
                for k in range(width):
                    term_sums[row, k] = 0

        # Summing by document gives each topic's total without a pass over terms.
        totals = pseudo * np.float64(len(topics)) + 1e-30
        lengths: np.ndarray = np.empty(len(mix), real)
        for j in range(len(mix)):
            length = real(0)
            for k in range(width):
                expected = mix[j, k] * document_sums[j, k]
                totals[k] += expected
                mix[j, k] = expected + pseudo[k]
                length += mix[j, k]
                document_sums[j, k] = 0
            lengths[j] = length
        scale = np.ones_like(pseudo)
        if more_steps and not hold_topics:
            scale = (1 / totals).astype(real)
        for j in range(len(mix)):
            share = real(1) / lengths[j]
            for k in range(width):
                mix[j, k] *= share * scale[k]

    # A cache file for each variant, or workers that compile at once mix them up.
    step.__qualname__ = f"step_{width}_{real.__name__}"
    return numba.njit(step, fastmath=True, error_model="numpy", cache=True)
