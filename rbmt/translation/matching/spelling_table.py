"""`LexicalSpace.similarities`, for many queries against a small phrasebook."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from rbmt.translation.matching import lexical_features as lexicon
from rbmt.translation.matching.lexical import LexicalSpace
from rbmt.translation.matching.sparse_rows import Rows

REMEMBERED = 5_000  # words; at most 40 MB


class _Word(NamedTuple):
    runs: lexicon.Runs
    products: np.ndarray  # with each source's runs


class SpellingTable:
    """A query's runs are the sum of its words', so each word is compared only once."""

    def __init__(self, space: LexicalSpace) -> None:
        self._space, self._n_sources = space, space.words.shape[0]
        self._with_run = (space.words @ space.runs).T.tocsr()
        self._with_pair = space.pairs.T.tocsr()
        self._words: dict[str, _Word] = {}

    def of(self, queries: Sequence[list[str]]) -> np.ndarray:
        """Each query's similarity to every source."""
        table = self._by_pairs(queries)
        for row, query in zip(table, queries, strict=True):
            if query:
                row += self._by_letters(query)
        return table

    def _by_pairs(self, queries: Sequence[list[str]]) -> np.ndarray:
        pairs = [lexicon.hashed_pairs(query) for query in queries]
        columns = np.fromiter(chain.from_iterable(pairs), np.intp)
        owners = np.arange(len(queries)).repeat([len(own) for own in pairs])
        values = self._space.pair_rarity[columns]
        squared = np.bincount(owners, values**2)
        values = values * np.sqrt(self._space.pairs_share / squared[owners])

        held = Rows.of(self._with_pair, columns)
        cells = owners[held.owners] * self._n_sources + held.columns
        table = np.zeros((len(queries), self._n_sources), np.float32)
        products = (values[held.owners] * held.values).astype(np.float32)
        np.add.at(table.ravel(), cells, products)
        return table

    def _by_letters(self, query: list[str]) -> np.ndarray:
        words = [self._words.get(w) or self._learn(w) for w in dict.fromkeys(query)]
        columns = np.concatenate([word.runs.columns for word in words], dtype=np.intp)
        values = np.concatenate([word.runs.values for word in words])
        totals = np.zeros(lexicon.COLUMNS, np.float32)
        np.add.at(totals, columns, values)
        scale = math.sqrt(self._space.letters_share / (totals[columns] @ values))
        return scale * np.add.reduce([word.products for word in words])

    def _learn(self, word: str) -> _Word:
        if len(self._words) >= REMEMBERED:
            self._words = {}
        runs = self._space.weighted_runs(word)
        held = Rows.of(self._with_run, runs.columns)
        products = runs.values[held.owners] * held.values
        sums = np.bincount(held.columns, products, self._n_sources)
        learned = self._words[word] = _Word(runs, sums.astype(np.float32))
        return learned
