"""Fit weights.json, the translator's models of confidence, on validation data.

    python data/confidence/fit.py [--cache FOLDER] [KIND ...]

No test query is read. The kinds "multilingual encoder" and "entailment" need the
verified extra. The cache keeps the models' outputs between runs.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from trials import KINDS, Kind, Tried, collect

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

PENALTY = 1e-3
PRECISION = 0.95
TYPICAL = 400
UNOFFERED = 0.01  # of the queries that have a target, the share that may get "none"
SCARCE = ("banking77, 1", "banking77, 2", "clinc150, 1", "clinc150, 2")
LOOSE = ("banking77, 5", "clinc150, 5")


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
