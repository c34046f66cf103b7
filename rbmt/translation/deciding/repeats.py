"""Queries that repeat a source, and so need no model of confidence."""

from typing import NamedTuple

from rbmt.translation.deciding.confidence import HIGHEST_CONFIDENCE
from rbmt.translation.deciding.decision import REFUSED, Decision
from rbmt.translation.deciding.proposals import Proposal
from rbmt.translation.language import slots
from rbmt.translation.language.sameness import SameSentences, moods_clash
from rbmt.translation.language.sentence import Sentence, read, split_sentences
from rbmt.translation.matching.contenders import CONTENDERS
from rbmt.translation.matching.entries import Entries

EXACT = "exact match"
SAME = "the same sentence, but for a courtesy or its spelling"
SENSES = "this source has several translations: choose the one that you mean"
RIVAL = 0.4  # an entry less similar than this shares no more than a word by chance


class Repeat(NamedTuple):
    """The phrasebook's rows that a query repeats, best first, and what follows."""

    decision: Decision
    rows: list[int]
    translation: str | None = None
    free_text: bool = False  # a pattern's slot took words, and not just a number


class Repeats:
    """Finds exact matches, the same sentence spelled otherwise, and patterns."""

    def __init__(self, entries: Entries) -> None:
        self.entries, self.book = entries, entries.book
        self._same = SameSentences(entries.sentences)
        sources, targets = self.book.sources, self.book.targets
        self._templates = slots.Templates(sources, targets, entries.language)

    def find(self, query: Sentence) -> Repeat | None:
        return self._exact(query) or self._same_sentence(query) or self._pattern(query)

    def is_source(self, text: str) -> bool:
        return bool(self.book.exact(text))

    def _exact(self, query: Sentence) -> Repeat | None:
        """Among sources that differ only in case or punctuation, the very one wins."""
        if self.book.refuses(query.text):
            return Repeat(Decision("none", 0.0, REFUSED), [])
        rows = [
            row
            for row in self.book.exact(query.text)
            if not moods_clash(query, read(self.book.written[row], query.language))
        ]
        if not rows:
            return None
        rivals = len({self.book.targets[row] for row in rows})
        if self.book.needs_choice(rows):
            return Repeat(Decision("ask", 1 / rivals, SENSES), rows)
        reason = EXACT if rivals == 1 else f"{EXACT}, of a source with {rivals} targets"
        return Repeat(Decision("answer", 1.0, reason), rows, self.book.targets[rows[0]])

    def _same_sentence(self, query: Sentence) -> Repeat | None:
        """A source but for a courtesy, a contraction, an accent or an evident typo."""
        found = self._same.find(query)
        if not found:
            return None
        if max(found) >= len(self.entries.rows):
            return Repeat(Decision("none", 0.0, REFUSED), [])
        rows = [self.entries.rows[entry] for entry in found]
        if any(self.book.blanks[row] for row in rows):
            return None
        rivals = len({self.book.targets[row] for row in rows})
        if rivals > 1:
            return Repeat(Decision("ask", 1 / rivals, SENSES), rows)
        decision = Decision("answer", HIGHEST_CONFIDENCE, SAME)
        return Repeat(decision, rows, self.book.targets[rows[0]])

    def _pattern(self, query: Sentence) -> Repeat | None:
        fit = self._templates.fit(query)
        if not fit:
            return None
        decision = Decision("answer", HIGHEST_CONFIDENCE, "fits a pattern")
        return Repeat(decision, [fit.row], fit.translation, fit.free_words > 0)

    def stands(self, repeat: Repeat, proposal: Proposal) -> bool:
        """A slot of text could hold anything, so it never beats a nearer entry."""
        if not repeat.free_text:
            return True
        target = self.book.targets[repeat.rows[0]]
        nearest = max(proposal.ranked[:CONTENDERS], key=lambda r: r.similarities[0])
        if self.entries.is_refusal(nearest.label):
            return False
        unrivalled = nearest.similarities[0] < RIVAL
        return unrivalled or self.entries.targets[nearest.label] == target

    def spans(self, repeat: Repeat | None, n_sentences: int) -> bool:
        """Whether a message repeats one source as a whole, and must not be split."""
        if repeat and repeat.free_text:  # its slot may have swallowed a sentence
            source = self.book.sources[repeat.rows[0]]
            return len(split_sentences(source, self.entries.language)) >= n_sentences
        return repeat is not None
