"""Rank the targets of a phrasebook that is too large for one classifier."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rbmt.translation.matching.cells import Cells
from rbmt.translation.matching.lexical import Spelling
from rbmt.translation.matching.matcher import Ranked
from rbmt.translation.matching.ranking import BIAS, SHARPNESS, fit_head
from rbmt.translation.matching.space import Query, Space
from rbmt.translation.matching.sparse_rows import largest

GLANCE = 8  # sources that the index of words proposes
SHORTLIST = 64
WIDEST = 4_096  # sources searched for further candidates
NEAR_COPY = 0.6
CLEAR_LEAD = 0.15
CELLS_FROM = 10_000  # sources; fewer are as quickly compared one and all
OPENED = 8  # cells, for a shortlist; chapter 11 compares other numbers
WIDEST_BY_CELLS = 256


class ShortlistMatcher(NamedTuple):
    """Fits the classifier for each query, to its nearest sources alone.

    A near copy of one source, which the index of words finds, needs no classifier.
    Without ``cells``, any other query is compared with every source.
    """

    space: Space
    labels: np.ndarray
    cells: Cells | None = None
    opened: int = OPENED
    held: np.ndarray | None = None

    @classmethod
    def of(cls, space: Space, labels: np.ndarray) -> "ShortlistMatcher":
        """With cells, if the sources are many and have vectors of meaning."""
        pays = len(labels) >= CELLS_FROM and space.meanings.size
        return cls(space, labels, Cells(space.meanings) if pays else None)

    def match(self, queries: Sequence[Query], top: int) -> list[list[Ranked]]:
        return [self._match(query, top) for query in queries]

    def without(self, held: np.ndarray) -> "ShortlistMatcher":
        return self._replace(held=held)

    def _match(self, query: Query, top: int) -> list[Ranked]:
        spelling = self.space.lexical.read(query.tokens)
        rows = self.space.index.sharing(spelling.known, GLANCE)
        ranked = self._by_similarity(query, spelling, rows, max(top, 2))
        if not _settled(ranked):
            nearby = np.union1d(rows, self._nearest(query, spelling, SHORTLIST))
            shortlist = self._by_similarity(query, spelling, nearby, len(nearby))
            ranked = self._by_head(shortlist)
        size, widest = SHORTLIST, min(len(self.labels), max(WIDEST, SHORTLIST * top))
        wanted = min(top, self.space.lexical.n_targets)
        while len(ranked) < wanted and size < 4 * widest:
            listed = {found.label for found in ranked}
            last = ranked[-1].score if ranked else np.inf
            wider = self._nearest(query, spelling, size)
            ranked += [
                found._replace(score=min(found.score, last))
                for found in self._by_similarity(query, spelling, wider, size)
                if found.label not in listed
            ]
            size *= 4
        return ranked[:top]

    def _nearest(self, query: Query, spelling: Spelling, size: int) -> np.ndarray:
        if self.cells and size <= WIDEST_BY_CELLS:
            opened = self.opened * size // SHORTLIST
            by_meaning = self.cells.nearest(query.meaning, size, opened)
            by_words = self.space.index.sharing(spelling.known, size)
            rows = self._learned(np.union1d(by_meaning, by_words))
            return rows[largest(self.space.similarities(query, spelling, rows), size)]
        similarities = self.space.similarities(query, spelling)
        if self.held is not None:
            similarities[self.held] = -np.inf
        return largest(similarities, size)

    def _learned(self, rows: np.ndarray) -> np.ndarray:
        return rows if self.held is None else rows[~self.held[rows]]

    def _by_similarity(
        self, query: Query, spelling: Spelling, rows: np.ndarray, top: int
    ) -> list[Ranked]:
        """The ``top`` targets of these rows, each scored by its nearest."""
        rows = self._learned(rows)
        distances = (-self.space.similarities(query, spelling, rows)).tolist()
        labels = self.labels[rows].tolist()
        found: dict[int, Ranked] = {}
        for distance, row, label in sorted(
            zip(distances, rows.tolist(), labels, strict=True)
        ):
            if label in found:
                found[label].rows.append(row)
                found[label].similarities.append(-distance)
            elif len(found) < top:
                found[label] = Ranked(label, -SHARPNESS * distance, [row], [-distance])
        return list(found.values())

    def _by_head(self, ranked: list[Ranked]) -> list[Ranked]:
        sizes = [len(found.rows) for found in ranked]
        if len(sizes) < 2 or max(sizes) == 1:  # there is nothing to learn
            return ranked
        rows = np.array([row for found in ranked for row in found.rows])
        similarities = np.array([s for found in ranked for s in found.similarities])
        numbers = np.arange(len(ranked)).repeat(sizes)
        head = fit_head(self.space.gram(rows) + BIAS, numbers)
        scores = ((similarities + BIAS) @ head).tolist()
        scored = [
            Ranked(found.label, score, found.rows, found.similarities)
            for found, score in zip(ranked, scores, strict=True)
        ]
        return sorted(scored, key=lambda found: -found.score)


def _settled(ranked: list[Ranked]) -> bool:
    if len(ranked) < 2:
        return False
    first, second = ranked[0].similarities[0], ranked[1].similarities[0]
    return first > NEAR_COPY and first - second > CLEAR_LEAD
