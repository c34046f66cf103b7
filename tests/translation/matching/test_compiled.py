"""The compiled steps against the plain ones, which other tests tie to the equations."""

import pickle
import sys

import numpy as np
import pytest

from rbmt import Phrasebook, Translator
from rbmt.study.data import benchmarks, large_phrasebook
from rbmt.translation import matching
from rbmt.translation.deciding.presets import RECIPES
from rbmt.translation.language.sentence import read
from rbmt.translation.matching import space as spaces
from rbmt.translation.matching import word_index
from rbmt.translation.matching.entries import Entries
from rbmt.translation.matching.lexical import LexicalSpace

pytest.importorskip("numba")

QUERIES = [
    *benchmarks.hotel("validation").queries[::40],
    "room room room",
    "zzqx vvkj",
    "部屋 please",
    "?",
]
WORDLESS = 0  # the row of a source without a word


@pytest.fixture(scope="module")
def both():
    hotel = Phrasebook.hotel()
    book = Phrasebook(["$", *hotel.sources], ["?", *hotel.targets], source_lang="en")
    entries = Entries(book)
    arguments = entries.sentences, entries.labels, RECIPES["word vectors"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spaces, "COMPILED_FROM", 0)
        fast = spaces.Space(*arguments)
    plain = spaces.Space(*arguments)
    assert type(plain.lexical) is LexicalSpace is not type(fast.lexical)
    return plain, fast


@pytest.mark.parametrize("text", QUERIES)
def test_similarities_agree(both, text):
    plain, fast = (space.lexical for space in both)
    words, rows = read(text).tokens, np.arange(0, plain.words.shape[0], 7)
    wanted = plain.similarities(plain.read(words))
    spelling = fast.read(words)
    assert fast.similarities(spelling, rows) == pytest.approx(wanted[rows], abs=1e-5)
    assert fast.similarities(spelling) == pytest.approx(wanted, abs=1e-5)


def test_meanings_agree(both):
    sentences = list(map(read, QUERIES))
    plain, fast = (
        np.array([query.meaning for query in space.read_many(sentences)])
        for space in both
    )
    assert fast == pytest.approx(plain, abs=1e-5)
    assert plain[:-1].any(axis=1).all() and not fast[-1].any()


def test_gram_matrices_agree(both):
    rows = np.array([WORDLESS, 5, 5, *range(90, 10, -3)])
    plain, fast = (space.lexical.gram(rows) for space in both)
    assert fast == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize("budget", [0, 30, 10_000])
@pytest.mark.parametrize("text", QUERIES)
def test_the_indexes_read_the_same_sources_and_keep_the_best(
    both, text, budget, monkeypatch
):
    monkeypatch.setattr(word_index, "BUDGET", budget)
    lexical = both[0].lexical
    known = lexical.numbers(read(text).tokens)
    plain, fast = (space.index.sharing(known, 10_000) for space in both)
    assert sorted(fast) == sorted(plain)

    # Sources that tie may be chosen either way, so their weights are compared.
    monkeypatch.setattr(word_index, "BUDGET", 10_000)
    shared = lexical.words[:, known] @ lexical.word_rarity[known] ** 2
    for space in both:
        kept = np.sort(shared[space.index.sharing(known, 8)])
        assert kept == pytest.approx(np.sort(shared[shared > 0])[-8:], rel=1e-5)


@pytest.mark.parametrize("text", QUERIES)
def test_unmatched_words_agree(both, text):
    targets = [[3, 1, 2], [40], [WORDLESS], [WORDLESS, 9], [9, WORDLESS]]
    plain, fast = (
        np.array(space.vocabulary.unmatched(space.read(read(text)).words, targets))
        for space in both
    )
    assert fast == pytest.approx(plain, abs=1e-5)


def test_a_compiled_translator_answers_alike_and_can_be_pickled(monkeypatch):
    book, queries, _ = large_phrasebook.generate(1_100, 30)
    plain = Translator().fit(book).translate_many(queries)
    monkeypatch.setattr(spaces, "COMPILED_FROM", 0)
    translator = Translator().fit(book)
    fast = translator.translate_many(queries)
    assert [r.translation for r in fast] == [r.translation for r in plain]
    assert any(result.translation for result in fast)
    assert pickle.loads(pickle.dumps(translator)).translate_many(queries) == fast


def test_without_numba_the_plain_steps_serve(both, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    for name in "compiled", "loops":
        monkeypatch.delitem(sys.modules, f"{matching.__name__}.{name}")
        monkeypatch.delattr(matching, name)
    monkeypatch.setattr(spaces, "COMPILED_FROM", 0)
    book = Phrasebook(["I need a taxi", "where is the pool"], ["Taksi", "Kolam"])
    translator = Translator().fit(book)
    assert type(translator.proposer.space.lexical) is LexicalSpace
    assert translator.translate("we need a taxi").candidates[0].target == "Taksi"
