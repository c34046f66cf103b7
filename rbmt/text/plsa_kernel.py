"""`plsa.em_step` compiled with numba, in single precision, for large collections."""

from collections.abc import Callable
from functools import cache

import numba
import numpy as np
from scipy.sparse import csr_array

from rbmt.text.plsa import PSEUDO_COUNT, Background, Parameters, pairs

LANES = 16  # rows are padded to whole cache lines
BLOCK = 4096  # documents whose mixes stay in cache while the terms stream past


def run(
    counts: csr_array,
    topics: np.ndarray,
    mix: np.ndarray,
    steps: int,
    background: Background | None = None,
) -> Parameters:
    """The topics and the mixes after `steps` rounds of EM from the given ones."""
    (N, T), K = counts.shape, topics.shape[1]
    # The compiled loops do not check their indices.
    if topics.shape != (T, K) or mix.shape != (N, K):
        raise ValueError(
            f"Counts of shape {(N, T)} need topics of shape {(T, K)} and a mix of "
            f"shape {(N, K)}, not {topics.shape} and {mix.shape}."
        )
    i, j = pairs(counts)
    order = np.argsort(j // BLOCK * T + i, kind="stable")
    i, j = i[order].astype(np.uint32), j[order].astype(np.uint32)
    count = counts.data[order].astype(np.float32)
    common = np.zeros(T, np.float32)
    if background:
        common[:] = background.terms * background.weight / (1 - background.weight)

    width = -(-K // LANES) * LANES
    pseudo = np.where(np.arange(width) < K, PSEUDO_COUNT, 0).astype(np.float32)
    by_term, term_sums, by_document, document_sums = (
        _aligned(rows, width) for rows in (T, T, N, N)
    )
    by_term[:, :K], by_document[:, :K] = topics, mix
    gather, rescale = _compiled(width)
    for _ in range(steps):
        gather(i, j, count, common, by_term, by_document, term_sums, document_sums)
        rescale(by_term, by_document, term_sums, document_sums, pseudo)
    return by_term[:, :K], by_document[:, :K]


def _aligned(rows: int, width: int) -> np.ndarray:
    memory = np.zeros(rows * width + LANES, np.float32)
    skip = -memory.ctypes.data // memory.itemsize % LANES
    return memory[skip : skip + rows * width].reshape(rows, width)


@cache
def _compiled(width: int) -> tuple[Callable, Callable]:
    """Loops of a length known when compiling unroll into vector instructions."""

    @numba.njit(fastmath=True, error_model="numpy")
    def gather(
        terms: np.ndarray,
        documents: np.ndarray,
        count: np.ndarray,
        common: np.ndarray,
        topics: np.ndarray,
        mix: np.ndarray,
        term_sums: np.ndarray,
        document_sums: np.ndarray,
    ) -> None:
        for n in range(len(count)):
            i, j = terms[n], documents[n]
            p = common[i]
            for k in range(width):
                p += topics[i, k] * mix[j, k]
            ratio = count[n] / p
            for k in range(width):
                term_sums[i, k] += ratio * mix[j, k]
            for k in range(width):
                document_sums[j, k] += ratio * topics[i, k]

    @numba.njit(fastmath=True, error_model="numpy")
    def rescale(
        topics: np.ndarray,
        mix: np.ndarray,
        term_sums: np.ndarray,
        document_sums: np.ndarray,
        pseudo: np.ndarray,
    ) -> None:
        # Summing by document gives each topic's total without a pass over terms.
        totals = pseudo * np.float64(len(topics)) + 1e-30
        for j in range(len(mix)):
            length = np.float32(0)
            for k in range(width):
                expected = mix[j, k] * document_sums[j, k]
                totals[k] += expected
                mix[j, k] = expected + pseudo[k]
                length += mix[j, k]
            for k in range(width):
                mix[j, k] /= length
                document_sums[j, k] = 0
        scale = (1 / totals).astype(np.float32)
        for i in range(len(topics)):
            for k in range(width):
                topics[i, k] = (topics[i, k] * term_sums[i, k] + pseudo[k]) * scale[k]
                term_sums[i, k] = 0

    return gather, rescale
