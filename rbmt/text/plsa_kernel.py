"""The EM steps of `plsa`, compiled with numba. `plsa.run` calls them where it can.

The arithmetic is in double precision unless the counts are in single precision,
as in scikit-learn. Single precision is faster, but EM magnifies its rounding.
"""

from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

CACHE_LINE = 64  # bytes
BLOCK = 1024  # documents whose mixes stay in cache while the terms stream past


class Visits(NamedTuple):
    """The counts, a block of documents at a time. A visit is one term in one block."""

    terms: np.ndarray
    first: np.ndarray  # whether it is the term's first visit
    last: np.ndarray
    starts: np.ndarray  # where each visit begins in the two arrays below
    documents: np.ndarray
    counts: np.ndarray


@cache
def available() -> bool:
    """Whether numba is installed. Without it PLSA runs in NumPy, more slowly."""
    return find_spec("numba") is not None


def run(
    counts: csr_array,
    topics: np.ndarray,
    mix: np.ndarray,
    steps: int,
    common: np.ndarray,
    pseudo_count: float,
    hold_topics: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """EM where p(term | document) is in proportion to `common` plus equation 3.

    The compiled loops check nothing: `plsa.run` sees that the shapes agree, and that
    there is a count and a step.
    """
    from rbmt.text.plsa_loops import compiled_step

    real = np.float32 if counts.dtype == np.float32 else np.float64
    (T, K), N = topics.shape, len(mix)
    visits, common = _visits(counts, real), common.astype(real)
    by_term, term_sums, by_document, document_sums = (
        _aligned(rows, K, real) for rows in (T, T + 1, N, N)
    )
    by_term[:, :K], by_document[:, :K] = topics, mix
    arrays = by_term, by_document, term_sums, document_sums
    width = by_term.shape[1]
    pseudo = np.where(np.arange(width) < K, pseudo_count, 0).astype(real)

    step = compiled_step(width, real)
    for left in reversed(range(steps)):
        step(visits, common, pseudo, *arrays, hold_topics, left > 0)

    # Normalised in double precision, so that they can be sampled from.
    if not hold_topics:
        unvisited = np.bincount(visits.terms, minlength=T) == 0
        by_term[unvisited] = pseudo
        topics = by_term[:, :K] / by_term[:, :K].sum(axis=0, dtype=float)
    mix = by_document[:, :K]
    return topics, mix / mix.sum(axis=1, keepdims=True, dtype=float)


def _visits(counts: csr_array, real: type) -> Visits:
    terms, lengths, documents, values = [], [], [], []
    for begin in range(0, counts.shape[0], BLOCK):
        block = counts[begin : begin + BLOCK].tocsc()
        block.sum_duplicates()
        holders = np.diff(block.indptr)
        terms.append(np.flatnonzero(holders))
        lengths.append(holders[terms[-1]])
        documents.append(block.indices + begin)
        values.append(block.data)

    visited = np.concatenate(terms).astype(np.uint32)
    turns = np.arange(len(visited))
    earliest, latest = np.full(counts.shape[1], len(turns)), np.full(counts.shape[1], 0)
    np.minimum.at(earliest, visited, turns)
    np.maximum.at(latest, visited, turns)
    return Visits(
        terms=visited,
        first=earliest[visited] == turns,
        last=latest[visited] == turns,
        starts=np.append(0, np.concatenate(lengths).cumsum()),
        documents=np.concatenate(documents).astype(np.uint32),
        counts=np.concatenate(values).astype(real),
    )


def _aligned(rows: int, columns: int, real: type) -> np.ndarray:
    """Zeros, with each row padded to whole cache lines."""
    lanes = CACHE_LINE // np.dtype(real).itemsize
    width = -(-columns // lanes) * lanes
    memory: np.ndarray = np.zeros(rows * width + lanes, real)
    skip = -memory.ctypes.data // memory.itemsize % lanes
    return memory[skip : skip + rows * width].reshape(rows, width)
