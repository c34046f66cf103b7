"""Compare a query with some wordings word by word."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from rbmt.translation.matching import lexical_features as lexicon
from rbmt.translation.matching.encoder import unit
from rbmt.translation.matching.lexical import LexicalSpace
from rbmt.translation.matching.word_vectors import SIZE, word_vector

# The table's lengths overstate how much more one word matters than another.
LENGTH_POWER = 0.75
WEIGHT_POWER = 0.5


class Words(NamedTuple):
    """Distinct words. In a sentence's vector each is its direction times its length."""

    directions: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray  # what it costs to leave one unmatched


class Unmatched(NamedTuple):
    """Each word counts as matched as far as it is like some word on the other side.

    The defaults are for sentences with nothing in common.
    """

    unexplained: float = 1.0  # the share of the query that all the wordings lack
    strangest: float = 1.0  # the most that they lack of one word, by its weight
    dropped: float = 1.0  # the share of the nearest wording that the query lacks


class Vocabulary:
    """The words of the sources, numbered as the lexical space numbers them."""

    def __init__(self, lexical: LexicalSpace) -> None:
        self._lexical = lexical
        words = list(lexical.vocabulary)
        vectors = [word_vector(word, lexical.english) for word in words]
        stress = [self._stress(word) for word in words]
        rarity = lexical.word_rarity / lexicon.rarity(np.zeros(1), lexical.n_targets)
        # The last word is like no other. It stands for a source that has none.
        table = np.array([*vectors, np.zeros(SIZE)], np.float32)
        factors = np.append(stress * rarity, 1).astype(np.float32)
        self.known = _as_words(table, factors)

    def _stress(self, word: str) -> float:
        return lexicon.emphasis(word, self._lexical.english, self._lexical.n_targets)

    def look_up(self, sentences: Sequence[list[str]]) -> list[Words]:
        """A word weighs much if its vector is long and few targets have it."""
        distinct = [dict.fromkeys(tokens) for tokens in sentences]
        words, index = list(chain.from_iterable(distinct)), self._lexical.vocabulary
        numbers = np.array([index.get(word, -1) for word in words], np.intp)
        directions, lengths, weights = (part.take(numbers, 0) for part in self.known)
        if new := [word for word in words if word not in index]:
            vectors = [word_vector(word, self._lexical.english) for word in new]
            stress = np.array([self._stress(word) for word in new], np.float32)
            at = (numbers < 0).nonzero()
            directions[at], lengths[at], weights[at] = _as_words(
                np.array(vectors), stress
            )
        ends = pairwise([0, *accumulate(map(len, distinct))])
        return [Words(directions[a:b], lengths[a:b], weights[a:b]) for a, b in ends]

    def unit_sums(self, sentences: Sequence[Words]) -> np.ndarray:
        """For each sentence, the sum of its words' vectors, at length 1."""
        return unit(np.array([words.lengths @ words.directions for words in sentences]))

    def sums_of_sources(self) -> np.ndarray:
        """For each source, the sum of its words' vectors."""
        lengths = self._lexical.words.copy()
        lengths.data = self.known.lengths[lengths.indices]
        return lengths @ self.known.directions[:-1]

    def unmatched(self, ours: Words, targets: Sequence[list[int]]) -> list[Unmatched]:
        """What a query and each target's rows, nearest first, lack of each other."""
        if not len(ours.weights):
            return [Unmatched()] * len(targets)
        numbers, nearest = self._words_of(targets)
        cosines = ours.directions @ self.known.directions.take(numbers, 0).T

        found = np.maximum.reduceat(cosines, [span.start for span in nearest], axis=1)
        lacked = ((1 - found.T) * ours.weights).tolist()
        their_weights = self.known.weights[numbers]
        kept = (their_weights * np.maximum.reduce(cosines)).tolist()
        theirs, weights = their_weights.tolist(), ours.weights.tolist()
        whole, heaviest = sum(weights), max(weights)
        return [
            Unmatched(
                sum(lack) / whole,
                max(lack) / heaviest,
                1 - sum(kept[span]) / sum(theirs[span]),
            )
            for lack, span in zip(lacked, nearest, strict=True)
        ]

    def _words_of(self, targets: Sequence[list[int]]) -> tuple[np.ndarray, list[slice]]:
        """Each target's words in turn, and where those of its nearest wording are."""
        # Views give Python's own integers, which are quicker to hash than NumPy's.
        ends, words = self._lexical.words.indptr.data, self._lexical.words.indices.data
        numbers: list[int] = []
        nearest = []
        for rows in targets:
            first, *others = [words[ends[row] : ends[row + 1]] or [-1] for row in rows]
            nearest.append(slice(len(numbers), len(numbers) + len(first)))
            numbers += dict.fromkeys(chain(first, *others))
        return np.array(numbers), nearest


def _as_words(vectors: np.ndarray, factors: np.ndarray) -> Words:
    lengths = np.sqrt(np.vecdot(vectors, vectors)) + 1e-9
    return Words(
        vectors / lengths[:, None],
        lengths**LENGTH_POWER,
        lengths**WEIGHT_POWER * factors,
    )
