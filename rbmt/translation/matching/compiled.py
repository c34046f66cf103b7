"""The steps of one query in a very large phrasebook, with loops compiled by numba.

Each method gives what its parent's does, but for rounding and the order of ties. The
parents spend most of their time on starting many small NumPy operations.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from rbmt.translation.matching import lexical_features as lexicon
from rbmt.translation.matching import loops, word_index
from rbmt.translation.matching.blocks import Block
from rbmt.translation.matching.lexical import LexicalSpace, Spelling
from rbmt.translation.matching.words import Unmatched, Vocabulary, Words

NO_RUNS = lexicon.Runs(np.zeros(0, np.int32), np.zeros(0, np.float32))


def _arrays(matrix: sparse.csr_array) -> loops.Matrix:
    return matrix.indptr, matrix.indices, matrix.data


class CompiledLexicalSpace(LexicalSpace):
    @cached_property
    def _matrices(self) -> tuple[loops.Matrix, loops.Matrix, loops.Matrix]:
        return _arrays(self.words), _arrays(self.runs), _arrays(self.pairs)

    def read(self, words: list[str]) -> Spelling:
        if not words:
            return super().read(words)
        known, new = self.numbers(words), NO_RUNS
        if unknown := [word for word in words if word not in self.vocabulary]:
            runs = map(self.weighted_runs, dict.fromkeys(unknown))
            new = lexicon.Runs(*map(np.concatenate, zip(*runs, strict=True)))
        vectors = loops.spelling(
            _arrays(self.runs),
            known,
            *new,
            self.letters_share,
            np.array(lexicon.hashed_pairs(words)),
            self.pair_rarity,
            self.pairs_share,
        )
        return Spelling(*vectors, known)

    def similarities(
        self, query: Spelling, rows: np.ndarray | None = None
    ) -> np.ndarray:
        if rows is None:
            return super().similarities(query)
        return loops.similarities(*self._matrices, query.letters, query.pairs, rows)

    def gram(self, rows: np.ndarray) -> np.ndarray:
        return loops.gram(*self._matrices, rows)


class CompiledWordIndex(word_index.WordIndex):
    def sharing(self, known: np.ndarray, size: int) -> np.ndarray:
        return loops.sharing(_arrays(self._holders), known, word_index.BUDGET, size)


class CompiledBlock(Block):
    def of_queries(self, vectors: np.ndarray) -> np.ndarray:
        return loops.stretched(vectors, *self)


class CompiledVocabulary(Vocabulary):
    def unit_sums(self, sentences: Sequence[Words]) -> np.ndarray:
        return np.array([loops.unit_sum(w.lengths, w.directions) for w in sentences])

    def unmatched(self, ours: Words, targets: Sequence[list[int]]) -> list[Unmatched]:
        if not len(ours.weights):
            return super().unmatched(ours, targets)
        theirs = _arrays(self._lexical.words), self.known.directions, self.known.weights
        both = *theirs, ours.directions, ours.weights
        return [Unmatched(*loops.unmatched(*both, np.array(rows))) for rows in targets]
