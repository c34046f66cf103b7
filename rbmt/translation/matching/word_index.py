"""Find the sources that share a query's rarer words, without visiting the others."""

import numpy as np

from rbmt.translation.matching.lexical import LexicalSpace
from rbmt.translation.matching.sparse_rows import largest

BUDGET = 1_500  # sources read for one query, besides those of its rarest word


class WordIndex:
    """The sources that hold each word, weighted by its rarity."""

    def __init__(self, lexical: LexicalSpace) -> None:
        self._holders = lexical.words.T.tocsr()
        self._counts = np.diff(self._holders.indptr)
        self._holders.data *= np.repeat(lexical.word_rarity**2, self._counts)

    def sharing(self, known: np.ndarray, size: int) -> np.ndarray:
        """At most ``size`` sources that share the most weight with these words."""
        if not len(known):
            return np.zeros(0, np.intp)
        known = known[self._counts[known].argsort(kind="stable")]
        affordable = 1 + np.count_nonzero(self._counts[known[1:]].cumsum() <= BUDGET)
        ends = self._holders.indptr
        spans = [slice(ends.item(n), ends.item(n + 1)) for n in known[:affordable]]
        rows = np.concatenate([self._holders.indices[span] for span in spans])
        weights = np.concatenate([self._holders.data[span] for span in spans])
        order = rows.argsort(kind="stable")
        rows = rows[order]
        firsts = np.flatnonzero(np.append(True, rows[1:] != rows[:-1]))
        return rows[firsts[largest(np.add.reduceat(weights[order], firsts), size)]]
