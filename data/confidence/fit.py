"""Fit weights.json, the translator's models of confidence, on validation data.

    python data/confidence/fit.py [--cache FOLDER] [KIND ...]

No test query is read. The kinds "multilingual encoder" and "entailment" need the
verified extra. The cache keeps the models' outputs between runs.
"""

import argparse
import json
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from rbmt import Phrasebook
from rbmt.study.data import benchmarks
from rbmt.study.data.benchmarks import Benchmark, reduced
from rbmt.translation.deciding import calibration, presets, verifier
from rbmt.translation.deciding.calibration import Trial
from rbmt.translation.deciding.confidence import (
    FITTED_SHARE,
    TYPICAL_WORTH,
    WEIGHTS_FILE,
    WORDINGS_COLUMN,
    Cases,
    Confidence,
    Model,
    Truth,
    chance,
)
from rbmt.translation.deciding.evidence import Entailment, Evidence
from rbmt.translation.deciding.learning import Known, learn
from rbmt.translation.deciding.objector import Objector
from rbmt.translation.deciding.repeats import Repeats
from rbmt.translation.matching import neural
from rbmt.translation.matching.entries import Entries

PENALTY = 1e-3
PRECISION = 0.95
TYPICAL = 400
UNOFFERED = 0.01  # of the queries that have a target, the share that may get "none"
HELD_OUT = 600
# By wordings a target: the queries, the weight, and the seeds that choose the targets.
OPEN_SETS = {1: (600, 0.5, [1, 4]), 2: (600, 0.5, [2, 3]), 5: (1_000, 1.5, [5, 6])}
SCARCE = ("banking77, 1", "banking77, 2", "clinc150, 1", "clinc150, 2")
LOOSE = ("banking77, 5", "clinc150, 5")
TATOEBA_SEEDS = 3
TINY_BOOKS = (2, 3, 3, 5, 5, 8, 12, 20)  # targets


class Kind(NamedTuple):
    preset: str
    english: bool
    model: str | None = None
    # The cost of a mistake on few wordings of loose categories. So few answers are
    # sure there, that they cannot make up for those that a bold threshold admits.
    scarce_cost: float = 1


KINDS = {
    "word vectors": Kind("lexical", True),
    "spelling": Kind("lexical", False),
    "encoder": Kind("neural", True, neural.DEFAULT_MODEL),
    "multilingual encoder": Kind("verified", False, scarce_cost=2),
    "entailment": Kind("verified", True, scarce_cost=2),
}


class Book(NamedTuple):
    """A benchmark, and how much it counts. Without queries, its own rows are used."""

    name: str
    benchmark: Benchmark
    weight: float
    tiny: bool = False


class Tried(NamedTuple):
    """A book's queries, and the rows that a translator would hold out of it."""

    name: str
    weight: float
    wordings: float
    evidence: np.ndarray
    truth: np.ndarray
    stopped: np.ndarray  # by a guard
    held_evidence: np.ndarray
    held_truth: np.ndarray


def books(kind: Kind) -> Iterator[Book]:
    """Loose categories, strict rewordings and the hotel, with few and many wordings."""
    hotel = benchmarks.hotel("validation")
    yield Book("hotel, 5", hotel, 2)
    yield Book("hotel, held out", replace(hotel, queries=[], expected=[]), 1)
    for wordings in 1, 2:
        yield Book(f"hotel, {wordings}", reduced(hotel, 120, wordings, wordings), 1)
    for name in "banking77", "clinc150":
        for wordings, (size, weight, seeds) in OPEN_SETS.items():
            for seed in seeds:
                found = benchmarks.open_set(name, "validation", wordings, size, seed)
                yield Book(f"{name}, {wordings}", found, weight)
    weights = {"en": 1.0} if kind.english else {"en": 1.0, "ja": 1.5, "id": 1.5}
    for language, weight in weights.items():
        for seed in range(TATOEBA_SEEDS):
            found = benchmarks.one_wording(language, "validation", 300, seed)
            yield Book(f"tatoeba, {language}", found, weight)
    for seed, n_targets in enumerate(TINY_BOOKS * 3):
        found = reduced(hotel, n_targets, (1, 2, 3)[seed % 3], 100 + seed)
        yield Book("tiny", found, 1, tiny=True)


def tried(book: Book, kind: Kind, cache: Path | None) -> Tried:
    phrasebook, queries = book.benchmark.phrasebook, book.benchmark.queries
    expected = book.benchmark.expected
    if book.tiny:
        queries, expected = with_nearest_misses(book.benchmark)
    if not kind.english and phrasebook.source_lang == "en":
        # Few sets outside English have several wordings, so English stands in.
        phrasebook = Phrasebook(**phrasebook.to_dict() | {"source_lang": "und"})
    entries = Entries(phrasebook)
    plan = presets.plan(kind.preset, kind.english, kind.model, None)
    with remembered(kind, plan, cache):
        proposer = learn(entries, kind.preset, plan, Known())
        held = list(calibration.held_out(proposer, calibration.affordable(proposer)))
        if queries:
            trials = calibration.asked(proposer, Repeats(entries), queries, expected)
        else:
            trials = list(calibration.held_out(proposer, HELD_OUT))
    objector = Objector(entries)
    stopped = [bool(objector.objection(t.proposal, strict=True)) for t in trials]
    return Tried(
        book.name,
        book.weight,
        entries.wordings,
        *as_arrays(trials),
        np.array(stopped, bool),
        *as_arrays(held),
    )


def as_arrays(trials: list[Trial]) -> tuple[np.ndarray, np.ndarray]:
    evidence = np.array([trial.proposal.evidence for trial in trials])
    return evidence, np.array([trial.truth for trial in trials], int)


def with_nearest_misses(tiny: Benchmark) -> tuple[list[str], list[str | None]]:
    """The queries of a few hotel targets, and the near miss written after each."""
    chosen = [
        row
        for row, target in enumerate(tiny.expected)
        if target or (row and tiny.expected[row - 1])
    ]
    return [tiny.queries[row] for row in chosen], [tiny.expected[row] for row in chosen]


@contextmanager
def remembered(kind: Kind, plan: presets.Plan, cache: Path | None) -> Iterator[None]:
    """Lend the models what they computed in earlier runs."""
    models = [*presets.encoders(kind.preset, plan.models)]
    models += [verifier.verifier(plan.entailment)] if plan.entailment else []
    files = {m: cache / f"{Path(m.name).name}.pkl" for m in models} if cache else {}
    for model, file in files.items():
        if file.exists():
            model.remembered |= pickle.loads(file.read_bytes())
    yield
    for model, file in files.items():
        file.write_bytes(pickle.dumps(model.remembered))


def collect(kind: Kind, cache: Path | None) -> list[Tried]:
    every = (tried(book, kind, cache) for book in books(kind))
    return [book for book in every if len(book.truth)]


def case_weights(every: list[Tried], kind: Kind) -> np.ndarray:
    """The books of one name share its weight, a quarter of it for near misses."""
    names = np.concatenate([[book.name] * len(book.truth) for book in every])
    truth = np.concatenate([book.truth for book in every])
    weights = np.zeros(len(names))
    for name, weight in {book.name: book.weight for book in every}.items():
        own = names == name
        cases = Cases(np.zeros(0), truth[own], np.ones(own.sum()))
        weights[own] = weight * cases.mixed(FITTED_SHARE)
    weights[np.isin(names, SCARCE) & (truth != Truth.RIGHT)] *= kind.scarce_cost
    return weights


def fit_model(X: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> Model:
    """On evidence scaled to unit variance, which the penalty then treats alike."""
    wordings = X[:, [WORDINGS_COLUMN]]
    mean = X.mean(axis=0)
    spread = X.std(axis=0).clip(1e-9)  # without word vectors, tightness is constant
    Z = (X - mean) / spread
    regression = LogisticRegression(C=1 / PENALTY, max_iter=1000)
    regression.fit(np.hstack([Z, wordings * Z]), truth, weights / weights.sum())

    plain, per_wording = np.split(regression.coef_.T, 2)
    plain, per_wording = plain / spread[:, None], per_wording / spread[:, None]
    offsets = regression.intercept_ - mean @ plain
    plain[WORDINGS_COLUMN] -= mean @ per_wording
    return Model(plain, per_wording, offsets, 0.0, Cases(*[np.zeros(0)] * 3))


def scores_of(model: Model, evidence: np.ndarray) -> np.ndarray:
    return np.array([model.scores(row) for row in evidence]).reshape(-1, len(Truth))


def boldest(model: Model, setting: str, values: np.ndarray, some: list[Tried]) -> Model:
    """With the first value at which these books, together, deliver the precision."""
    held = [scores_of(model, book.held_evidence) for book in some]
    asked = [scores_of(model, book.evidence) for book in some]
    for value in values:
        model, right = replace(model, **{setting: round(float(value), 2)}), []
        for book, own, scores in zip(some, held, asked, strict=True):
            looseness = book.evidence[0, Evidence._fields.index("looseness")]
            adapted = Confidence(
                model, own, book.held_truth, False, book.wordings, looseness
            )
            sure = chance(scores, FITTED_SHARE, adapted.shift)
            answered = ~book.stopped & (
                sure >= adapted.threshold(PRECISION, FITTED_SHARE)
            )
            right += (book.truth[answered] == Truth.RIGHT).tolist()
        if sum(right) >= PRECISION * len(right):
            break
    return model


def typical_cases(cases: Cases) -> Cases:
    """Evenly spaced in order of truth and confidence, so both keep their shares."""
    order = np.lexsort((chance(cases.scores, FITTED_SHARE), cases.truth))
    places = (np.arange(TYPICAL) + 0.5) / TYPICAL * cases.weights.sum()
    chosen = order[np.searchsorted(cases.weights[order].cumsum(), places)]
    worth = np.full(TYPICAL, TYPICAL_WORTH / TYPICAL)
    return Cases(cases.scores[chosen].round(2), cases.truth[chosen], worth)


def fitted(every: list[Tried], kind: Kind) -> dict:
    """One kind's entry in weights.json."""
    X, truth, stopped = (
        np.concatenate([getattr(book, field) for book in every])
        for field in ("evidence", "truth", "stopped")
    )
    similarities = X[truth != Truth.NEAR_MISS, Evidence._fields.index("similarity")]
    X, truth, weights = (
        X[~stopped],
        truth[~stopped],
        case_weights(every, kind)[~stopped],
    )
    model = fit_model(X, truth, weights)
    typical = typical_cases(Cases(scores_of(model, X), truth, weights))
    model = replace(model, typical=typical)
    # The hotel's rewordings are easy, and would pay for mistakes on real queries.
    loose = [book for book in every if book.name in LOOSE]
    model = boldest(model, "leeway", np.arange(1.5, 0.4, -0.05), loose)
    strict = [book for book in every if book.name.startswith("tatoeba")]
    model = boldest(model, "least_trust", np.linspace(1, 0, 21), strict)

    def named(table: np.ndarray) -> dict[str, list[float]]:
        names = Evidence._fields + Entailment._fields
        return dict(zip(names, table.round(4).tolist(), strict=False))

    return {
        "weights": named(model.weights),
        "per_wording": named(model.per_wording),
        "offsets": model.offsets.round(4).tolist(),
        "least_similarity": round(float(np.quantile(similarities, UNOFFERED)), 3),
        "least_trust": model.least_trust,
        "leeway": model.leeway,
        "typical_scores": typical.scores.tolist(),
        "typical_truth": typical.truth.tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    for name in arguments.kinds:
        entry = fitted(collect(KINDS[name], arguments.cache), KINDS[name])
        saved = json.loads(WEIGHTS_FILE.read_bytes()) if WEIGHTS_FILE.exists() else {}
        lines = [
            f"{json.dumps(kind)}: {json.dumps(value, separators=(',', ':'))}"
            for kind, value in sorted((saved | {name: entry}).items())
        ]
        WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
