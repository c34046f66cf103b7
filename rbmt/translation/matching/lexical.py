"""How alike a query and the sources are in spelling."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rbmt.translation.matching import lexical_features as lexicon
from rbmt.translation.matching.lexical_features import COLUMNS
from rbmt.translation.matching.sparse_rows import (
    Rows,
    ones,
    scale_rows,
    squared_lengths,
    stacked,
)

CHUNK = 10_000


class Spelling(NamedTuple):
    """A query's two vectors, each as long as the root of its share."""

    letters: np.ndarray
    pairs: np.ndarray
    known: np.ndarray  # the `LexicalSpace.numbers` of its words


class LexicalSpace:
    """A weighted sum of two cosines: of runs of letters, and of pairs of words.

    The sources' runs are ``words @ runs`` (sources by words, words by runs). That
    product is many times larger than its factors, and is not kept.
    """

    def __init__(
        self,
        sources: Sequence[list[str]],
        labels: np.ndarray,
        english: bool,
        letters_share: float,
        pairs_share: float,
    ) -> None:
        self.english, self.n_targets = english, int(labels.max()) + 1
        self.letters_share, self.pairs_share = letters_share, pairs_share
        distinct = dict.fromkeys(chain.from_iterable(sources))
        self.vocabulary = {word: number for number, word in enumerate(distinct)}
        numbered = [{self.vocabulary[word] for word in source} for source in sources]
        self.words = ones(numbered, len(self.vocabulary))
        self.pairs = ones(list(map(lexicon.hashed_pairs, sources)), COLUMNS)
        self.runs = stacked([self._runs(word) for word in self.vocabulary])

        owners = ones(labels[:, None].tolist(), self.n_targets).T.tocsr()
        words_of_targets = owners @ self.words
        self.word_rarity = self._rarity(words_of_targets)
        self._run_rarity = self._rarity(words_of_targets, self.runs)
        self.pair_rarity = self._rarity(owners @ self.pairs)

        self.runs.data *= self._run_rarity[self.runs.indices]
        self.pairs.data *= self.pair_rarity[self.pairs.indices]
        starts = range(0, len(sources), CHUNK)
        energy = [
            squared_lengths(self.words[i : i + CHUNK] @ self.runs) for i in starts
        ]
        scale_rows(self.words, np.concatenate(energy), letters_share)
        scale_rows(self.pairs, squared_lengths(self.pairs), pairs_share)

    def _runs(self, word: str) -> lexicon.Runs:
        runs = lexicon.hashed_letters(word)
        stress = lexicon.emphasis(word, self.english, self.n_targets)
        return runs if stress == 1 else runs._replace(values=stress * runs.values)

    def weighted_runs(self, word: str) -> lexicon.Runs:
        number, ends = self.vocabulary.get(word), self.runs.indptr
        if number is None:
            columns, values = self._runs(word)
            return lexicon.Runs(columns, values * self._run_rarity[columns])
        span = slice(ends.item(number), ends.item(number + 1))
        return lexicon.Runs(self.runs.indices[span], self.runs.data[span])

    def _rarity(
        self, targets: sparse.csr_array, expansion: sparse.csr_array | None = None
    ) -> np.ndarray:
        """For each column, from the number of targets that have it."""
        counts = np.zeros((targets if expansion is None else expansion).shape[1])
        for start in range(0, self.n_targets, CHUNK):
            chunk = targets[start : start + CHUNK]
            if expansion is not None:
                chunk = chunk @ expansion
            counts += np.bincount(chunk.indices, minlength=len(counts))
        return lexicon.rarity(counts, self.n_targets).astype(np.float32)

    def read(self, words: list[str]) -> Spelling:
        """What no source has still counts in the query's length."""
        letters, pairs = np.zeros((2, COLUMNS), np.float32)
        if words:
            runs = [self.weighted_runs(word) for word in dict.fromkeys(words)]
            columns = np.concatenate([word.columns for word in runs], dtype=np.intp)
            values = np.concatenate([word.values for word in runs])
            np.add.at(letters, columns, values)
            totals = letters[columns]
            scale = math.sqrt(self.letters_share / (totals @ values))
            letters[columns] = totals * scale

            columns = np.array(lexicon.hashed_pairs(words))
            values = self.pair_rarity[columns]
            pairs[columns] = values * math.sqrt(self.pairs_share / (values @ values))
        return Spelling(letters, pairs, self.numbers(words))

    def similarities(
        self, query: Spelling, rows: np.ndarray | None = None
    ) -> np.ndarray:
        """The query's similarity to these sources, or to all."""
        if rows is None:
            return self.words @ (self.runs @ query.letters) + self.pairs @ query.pairs
        words = Rows.of(self.words, rows)
        by_word = Rows.of(self.runs, words.columns).times(query.letters)
        by_letters = np.bincount(words.owners, words.values * by_word, len(rows))
        return by_letters + Rows.of(self.pairs, rows).times(query.pairs)

    def gram(self, rows: np.ndarray) -> np.ndarray:
        """The similarity of each of these sources to each other."""
        letters, pairs = self.words[rows] @ self.runs, self.pairs[rows]
        return (letters @ letters.T).toarray() + (pairs @ pairs.T).toarray()

    def numbers(self, words: list[str]) -> np.ndarray:
        """The numbers of those of these words that a source has, in rising order."""
        known = {self.vocabulary[word] for word in words if word in self.vocabulary}
        return np.array(sorted(known), np.intp)
