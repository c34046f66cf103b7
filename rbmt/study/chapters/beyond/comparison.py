"""Chapter 10: how often is the first choice right, for the presets and their peers?"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from rbmt.study.chapters.beyond.setting import FILES, benchmark, models_or_skip
from rbmt.study.experiment import Experiment, Rows, Task
from rbmt.study.jobs import by_profile
from rbmt.text.tokens import stem, tokenize
from rbmt.translation.deciding import presets
from rbmt.translation.deciding.learning import Known, learn
from rbmt.translation.language.sentence import read
from rbmt.translation.matching.entries import Entries
from rbmt.translation.phrasebook import Phrasebook
from rbmt.translation.translator import Translator

SETS = ("Hotel", "BANKING77", "CLINC150", "Tatoeba, Indonesian", "Tatoeba, Japanese")
SYSTEMS = (
    "rapidfuzz",
    "thesis",
    "bm25s",
    "scikit-learn",
    "lexical",
    "neural",
    "verified",
)
ALL_QUERIES = 4_500
VERIFIED_QUERIES = 1_200

# Each query's best target.
Peer = Callable[[Phrasebook, list[str]], np.ndarray]


def _best(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return targets[scores.argmax(axis=1)]


def _stems(text: str) -> list[str]:
    return [stem(token) for token in tokenize(text)]


def edit_distance(book: Phrasebook, queries: list[str]) -> np.ndarray:
    from rapidfuzz import fuzz, process, utils

    options = {"scorer": fuzz.ratio, "processor": utils.default_process}
    scores = process.cdist(queries, book.sources, **options)  # type: ignore
    return _best(scores, np.array(book.targets))


def bm25(book: Phrasebook, queries: list[str]) -> np.ndarray:
    import bm25s

    pools = pd.Series(book.sources).groupby(book.targets).agg(" ".join)
    index = bm25s.BM25()
    index.index([_stems(pool) for pool in pools], show_progress=False)
    scores = [index.get_scores(_stems(query) or ["?"]) for query in queries]
    return _best(np.array(scores), pools.index.to_numpy())


def _logistic(X: np.ndarray, labels: list[str], queries: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=100, max_iter=300).fit(X, labels)
    return _best(model.decision_function(queries), model.classes_)


def tf_idf(book: Phrasebook, queries: list[str]) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union

    features = make_union(
        TfidfVectorizer(analyzer=_stems, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True),
    )
    X = features.fit_transform(book.sources)
    return _logistic(X, book.targets, features.transform(queries))


PEERS: dict[str, Peer] = {
    "rapidfuzz": edit_distance,
    "bm25s": bm25,
    "scikit-learn": tf_idf,
}


def ranked_first(preset: str, book: Phrasebook, queries: list[str]) -> np.ndarray:
    """By a preset's ranking alone, before anything is checked."""
    entries = Entries(book)
    plan = presets.plan(
        preset, entries.language == "en", Translator(preset).model, None
    )
    with models_or_skip():
        proposer = learn(entries, preset, plan._replace(entailment=None), Known())
    sentences = [read(query, entries.language) for query in queries]
    labels = [proposal.first.label for proposal in proposer.rank_many(sentences)]
    return np.array(entries.targets)[labels]


def first_choices(data: str, system: str, size: int, seed: int) -> Rows:
    """Accuracy on the test queries that have a target. Peers cannot use groups."""
    found = benchmark(data, "test", size, seed)
    whole = found.phrasebook
    book = Phrasebook(whole.sources, whole.targets, source_lang=whole.source_lang)
    pairs = zip(found.queries, found.expected, strict=True)
    queries, wanted = zip(*(pair for pair in pairs if pair[1]), strict=True)
    if system in PEERS:
        chosen = PEERS[system](book, list(queries))
    else:
        chosen = ranked_first(system, book, list(queries))
    return [{"queries": len(queries), "accuracy": 100 * np.mean(chosen == wanted)}]


def _tasks(profile: str, seed: int) -> Iterator[Task]:
    quick = ("rapidfuzz", "bm25s", "lexical")
    for data in by_profile(profile, SETS[:2], SETS):
        for system in by_profile(profile, quick, SYSTEMS):
            if data.startswith("Tatoeba") and system in ("thesis", "neural"):
                continue  # these two are for English
            size = VERIFIED_QUERIES if system == "verified" else ALL_QUERIES
            size = by_profile(profile, 300, size)
            yield {"data": data, "system": system, "size": size, "seed": seed}


FIRST_CHOICES = Experiment(
    "10/first-choices", first_choices, _tasks, FILES, {"accuracy": 1.5}, check_seconds=1
)
