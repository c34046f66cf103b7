import itertools
import runpy
import warnings

import numpy as np
import pytest

from rbmt.paths import DATA
from rbmt.study import datasets
from rbmt.study.data.downloads import DataUnavailable
from rbmt.text import wordnet
from rbmt.text.associations import leacock_chodorow

WORDS = ["dog", "cats", "mice", "booked", "cheaper", "went", "quickly", "hot"]
WORDS += ["Paris", "leaves", "check_in", "better", "dental", "xyzzy"]


@pytest.fixture(scope="module")
def database():
    try:
        return datasets.wordnet_database()
    except DataUnavailable as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def reference(database):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            """Skip the slow mapping between versions, which only translations use."""

    nltk.data.path.append(str(database))
    with warnings.catch_warnings(action="ignore"):
        yield Reader(str(database / "corpora" / "wordnet"), None)
    nltk.data.path.remove(str(database))


def spelled(lemmas):
    return list(dict.fromkeys(x.name().lower().replace("_", " ") for x in lemmas))


def test_the_table_is_small_and_carries_the_notice():
    assert wordnet.TABLE.stat().st_size < 5e6
    assert "Princeton University" in wordnet.TABLE.with_name("LICENSE").read_text()


def test_the_shipped_table_is_what_the_script_builds(database):
    build = runpy.run_path(str(DATA / "wordnet" / "rebuild.py"))["build"]
    built = build(database / "corpora" / "wordnet")
    with np.load(wordnet.TABLE) as shipped:
        assert set(shipped) == set(built)
        for name, array in built.items():
            np.testing.assert_array_equal(shipped[name], array)


def test_look_ups():
    lexicon = wordnet.load()
    assert lexicon.base_forms("mice") == ["mouse"]
    assert "inexpensive" in lexicon.lemmas(lexicon.senses("cheaper")[0])
    assert lexicon.antonyms("hotter") == {"cold"}
    assert lexicon.senses("dog", "n", top=2) == lexicon.senses("dog")[:2]
    assert lexicon.senses("") == lexicon.senses("部屋") == []


def test_dog_and_cat():
    lexicon = wordnet.load()
    length = lexicon.path_length(lexicon.senses("dog")[0], lexicon.senses("cat")[0])
    assert leacock_chodorow(length, 19) == pytest.approx(2.0281, abs=1e-4)


@pytest.mark.parametrize("word", WORDS)
def test_senses_and_links_match_nltk(reference, word):
    lexicon = wordnet.load()
    theirs = list(dict.fromkeys(reference.synsets(word)))
    for ours, synset in zip(lexicon.senses(word), theirs, strict=True):
        lemmas = synset.lemmas()
        assert lexicon.lemmas(ours) == spelled(lemmas)
        expected = {
            "hypernym": synset.hypernyms() + synset.instance_hypernyms(),
            "similar": synset.similar_tos(),
            "derivation": [
                y.synset() for x in lemmas for y in x.derivationally_related_forms()
            ],
            "pertainym": [y.synset() for x in lemmas for y in x.pertainyms()],
            "antonym": [y.synset() for x in lemmas for y in x.antonyms()],
        }
        for kind, targets in expected.items():
            found = [lexicon.lemmas(to) for _, to in lexicon.links(ours, [kind])]
            assert sorted(found) == sorted(spelled(s.lemmas()) for s in set(targets))


@pytest.mark.parametrize("pos", "nv")
def test_path_lengths_match_nltk(reference, pos):
    lexicon = wordnet.load()
    senses = [
        pair
        for word in ("dog", "bill", "room", "pay", "taxi")
        for pair in zip(
            lexicon.senses(word, pos), reference.synsets(word, pos)[:3], strict=False
        )
    ]
    for (a, first), (b, second) in itertools.product(senses, repeat=2):
        hops = first.shortest_path_distance(second, simulate_root=pos == "v")
        assert lexicon.path_length(a, b) == hops + 1


def test_the_verbs_similarity_matches_nltk(reference):
    lexicon = wordnet.load()
    pay, book = (lexicon.senses(word, "v")[0] for word in ("pay", "book"))
    ours = leacock_chodorow(lexicon.path_length(pay, book), wordnet.MAX_DEPTH["v"])
    theirs = reference.synset("pay.v.01").lch_similarity(reference.synset("book.v.01"))
    assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("word", WORDS)
def test_the_possible_forms_hold_the_real_ones(word):
    net = wordnet.load()
    assert set(net.base_forms(word)) <= set(net.possible_forms(word))
