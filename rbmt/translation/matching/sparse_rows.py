"""Small helpers for sparse matrices, where SciPy's own are slow for a few rows."""

from collections.abc import Sequence, Sized
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rbmt.translation.matching.lexical_features import COLUMNS, Runs


class Rows(NamedTuple):
    """The entries of some rows. An entry's owner is the place of its row among them."""

    n_rows: int
    owners: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, matrix: sparse.csr_array, rows: np.ndarray) -> "Rows":
        stops = matrix.indptr[1:].take(rows)
        lengths = stops - matrix.indptr.take(rows)
        owners = np.arange(len(rows)).repeat(lengths)
        places = (stops - lengths.cumsum()).take(owners) + np.arange(len(owners))
        columns, values = matrix.indices.take(places), matrix.data.take(places)
        return cls(len(rows), owners, columns, values)

    def times(self, vector: np.ndarray) -> np.ndarray:
        products = self.values * vector.take(self.columns)
        return np.bincount(self.owners, products, self.n_rows)


def ones(rows: Sequence[list[int] | set[int]], width: int) -> sparse.csr_array:
    """A matrix with a 1 in each row's columns."""
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    values = np.ones(len(columns), np.float32)
    return sparse.csr_array((values, columns, _ends(rows)), (len(rows), width))


def stacked(words: Sequence[Runs]) -> sparse.csr_array:
    """A matrix with a row for each word's runs."""
    columns = [word.columns for word in words]
    entries = (
        np.concatenate([np.zeros(0, np.float32), *(word.values for word in words)]),
        np.concatenate([np.zeros(0, np.int32), *columns]),
        _ends(columns),
    )
    return sparse.csr_array(entries, (len(words), COLUMNS))


def _ends(rows: Sequence[Sized]) -> np.ndarray:
    return np.cumsum([0, *map(len, rows)], dtype=np.int32)


def squared_lengths(matrix: sparse.csr_array) -> np.ndarray:
    squares = (matrix.data**2, matrix.indices, matrix.indptr)
    return sparse.csr_array(squares, matrix.shape) @ np.ones(COLUMNS, np.float32)


def scale_rows(matrix: sparse.csr_array, squared: np.ndarray, share: float) -> None:
    """In place, from these squared lengths to the share."""
    factors = np.sqrt(share / squared.clip(1e-30))
    matrix.data *= np.repeat(factors, np.diff(matrix.indptr))


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of the ``count`` largest values, in no special order."""
    if len(values) <= count:
        return np.arange(len(values))
    return (-values).argpartition(count)[:count]
