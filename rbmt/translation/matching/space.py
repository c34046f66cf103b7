"""One similarity between sentences, from their spelling and their meaning."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from rbmt.translation.language.sentence import Sentence
from rbmt.translation.language.spelling import UNSPACED
from rbmt.translation.matching.blocks import Block, fit_block, row_by_row
from rbmt.translation.matching.encoder import Encoder, unit
from rbmt.translation.matching.lexical import LexicalSpace, Spelling
from rbmt.translation.matching.spelling_table import SpellingTable
from rbmt.translation.matching.word_index import WordIndex
from rbmt.translation.matching.word_vectors import SIZE
from rbmt.translation.matching.words import Vocabulary, Words

SAMPLE = 100  # sources, to tell the script by
COMPILED_FROM = 30_000  # sources; beside learning so many, loading numba costs little


class Recipe(NamedTuple):
    """The shares of four cosines in the similarity, and two refinements."""

    letters: float
    pairs: float
    word_vectors: float = 0.0
    encoders: float = 0.0  # which split it evenly
    stretch: float = 0.0  # of the last two blocks; see `blocks.stretch`
    word_match: float = 0.0  # in a contender's score; see `contenders.compared`


class Query(NamedTuple):
    sentence: Sentence
    tokens: list[str]
    words: Words
    meaning: np.ndarray


class _Classes(NamedTuple):
    lexical: type[LexicalSpace] = LexicalSpace
    vocabulary: type[Vocabulary] = Vocabulary
    word_index: type[WordIndex] = WordIndex
    block: type[Block] = Block


def _classes_for(n_sources: int) -> _Classes:
    if n_sources < COMPILED_FROM:
        return _Classes()
    try:
        from rbmt.translation.matching import compiled
    except (ImportError, RuntimeError):  # no numba, or no folder for its cache
        return _Classes()
    return _Classes(
        compiled.CompiledLexicalSpace,
        compiled.CompiledVocabulary,
        compiled.CompiledWordIndex,
        compiled.CompiledBlock,
    )


class Space:
    """The sources as vectors, whose inner product is a weighted mean of cosines.

    ``embeddings`` are the encoders' vectors of the sources, one array for each.
    """

    def __init__(
        self,
        sources: Sequence[Sentence],
        labels: np.ndarray,
        recipe: Recipe,
        encoders: Sequence[Encoder] = (),
        embeddings: Sequence[np.ndarray] = (),
    ) -> None:
        tokens = [source.tokens for source in sources]
        self.recipe = recipe = _for_script(recipe, tokens)
        self.encoders, self.embeddings = encoders, embeddings
        self._classes = _classes_for(len(sources))
        self.lexical = self._classes.lexical(
            tokens, labels, sources[0].english, recipe.letters, recipe.pairs
        )
        self.vocabulary = self._classes.vocabulary(self.lexical)

        vectors, origins = list(embeddings), [encoder.origin for encoder in encoders]
        shares = [recipe.encoders / len(encoders) for _ in encoders]
        if recipe.word_vectors:
            vectors.append(unit(self.vocabulary.sums_of_sources()))
            origins.append(np.zeros(SIZE, np.float32))
            shares.append(recipe.word_vectors)
        self._blocks = [
            self._classes.block(*fit_block(*block, recipe.stretch))
            for block in zip(vectors, origins, shares, strict=True)
        ]
        blocks = [b.of_sources(v) for b, v in zip(self._blocks, vectors, strict=True)]
        self.meanings = _side_by_side(blocks, len(sources))

    def read(self, sentence: Sentence) -> Query:
        return self.read_many([sentence])[0]

    def read_many(self, sentences: Sequence[Sentence]) -> list[Query]:
        if not sentences:
            return []
        tokens = [sentence.tokens for sentence in sentences]
        words = self.vocabulary.look_up(tokens)
        texts = [sentence.clean for sentence in sentences]
        vectors = [encoder.embed(texts) for encoder in self.encoders]
        if self.recipe.word_vectors:
            vectors.append(self.vocabulary.unit_sums(words))
        blocks = [b.of_queries(v) for b, v in zip(self._blocks, vectors, strict=True)]
        meanings = _side_by_side(blocks, len(sentences))
        if not all(tokens):
            meanings[[not own for own in tokens]] = 0
        return list(map(Query, sentences, tokens, words, meanings))

    def similarities(
        self, query: Query, spelling: Spelling, rows: np.ndarray | None = None
    ) -> np.ndarray:
        """The query's similarity to these sources, or to all."""
        meanings = self.meanings if rows is None else self.meanings.take(rows, axis=0)
        return self.lexical.similarities(spelling, rows) + meanings @ query.meaning

    def table(self, queries: Sequence[Query]) -> np.ndarray:
        """Each query's similarity to every source of a small phrasebook."""
        meanings = np.array([query.meaning for query in queries])
        by_spelling = self._spelling_table.of([query.tokens for query in queries])
        return by_spelling + row_by_row(meanings, self.meanings.T)

    @cached_property
    def index(self) -> WordIndex:
        return self._classes.word_index(self.lexical)

    @cached_property
    def _spelling_table(self) -> SpellingTable:
        return SpellingTable(self.lexical)

    def tightness(self, rows: list[int]) -> float:
        """The mean similarity, by meaning alone, of two of these sources."""
        if len(rows) < 2:
            return 0.0
        meanings = self.meanings.take(rows, axis=0)
        total = np.add.reduce(meanings)
        between = total @ total - np.vdot(meanings, meanings)
        return float(between) / (len(rows) * (len(rows) - 1))

    def gram(self, rows: np.ndarray) -> np.ndarray:
        """The similarity of each of these sources to each other."""
        meanings = self.meanings[rows]
        return self.lexical.gram(rows) + meanings @ meanings.T


def _side_by_side(blocks: list[np.ndarray], n_rows: int) -> np.ndarray:
    if len(blocks) == 1:
        return blocks[0]
    return np.hstack([np.zeros((n_rows, 0), np.float32), *blocks])


def _for_script(recipe: Recipe, sources: list[list[str]]) -> Recipe:
    """Without spaces a token is one character, so pairs matter as much as letters."""
    sample = list(chain.from_iterable(sources[:: 1 + len(sources) // SAMPLE]))
    if 2 * sum(bool(UNSPACED.match(token)) for token in sample) <= len(sample):
        return recipe
    half = (recipe.letters + recipe.pairs) / 2
    return recipe._replace(letters=half, pairs=half)
