"""How likely a match is to be right, and how likely is likely enough.

The constants were fitted to validation rows of BANKING77 and CLINC150 and to
held-out rows of the hotel phrasebook, in phrasebooks of 1 to 150 targets with 1 to 5
sources each. A phrasebook's own held-out rows then move them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# Weights of similarity, known share and log(targets), then the offset.
SCOPE = {"lexical": (22.5, 4.2, -1.0, -3.9), "neural": (29.2, 0.0, -0.85, -5.6)}
MOST_TARGETS = 150  # the constants are not extrapolated further
PRIOR_ROWS = 20
LEAST_THRESHOLD = 0.05
HIGHEST_CONFIDENCE = 0.999  # 1 is kept for exact matches


@dataclass(frozen=True)
class HeldOut:
    """Predictions for a phrasebook's rows by models that had not seen them.

    A row is not ``answerable`` if its target had no other source to learn from.
    """

    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    answerable: np.ndarray
    confidence: np.ndarray
    chance: np.ndarray  # of being right, for a query known to be in scope

    @property
    def correct(self) -> np.ndarray:
        return self.predicted == self.truth


def sigmoid(x: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(x / 2)) / 2


class Confidence(NamedTuple):
    """Two logistic curves: is the query in scope, and if so is the winner right?"""

    gap: float
    offset: float
    similarity: float
    known: float
    scope_offset: float

    @classmethod
    def prior(cls, space: str, n_targets: int, gap_unit: float = 1) -> "Confidence":
        size = float(np.log(min(n_targets, MOST_TARGETS)))
        similarity, known, per_size, offset = SCOPE[space]
        scope = similarity, known, offset + per_size * size
        return cls(3.9 / gap_unit**0.5, -0.2 - 0.52 * size, *scope)

    def chance(self, gap: np.ndarray) -> np.ndarray:
        """Of the winner being right, if the query is in scope."""
        return sigmoid(self.gap * np.sqrt(gap) + self.offset)

    def of(self, evidence: np.ndarray) -> np.ndarray:
        """The confidence for rows of (gap, similarity, known)."""
        gap, similarity, known = evidence.T
        scope = self.similarity * similarity + self.known * known
        in_scope = sigmoid(scope + self.scope_offset)
        return HIGHEST_CONFIDENCE * in_scope * self.chance(gap)

    def adapted(self, gaps: np.ndarray, correct: np.ndarray) -> "Confidence":
        """The likeliest curve given these outcomes, with this one as the prior."""
        inputs = np.column_stack([np.sqrt(gaps), np.ones(len(gaps))])
        weights = start = np.array([self.gap, self.offset])
        stiffness = np.diag(np.array([self.gap / 4, 1.0]) ** -2)
        # A bound on the curvature, so that every step is an improvement.
        step = np.linalg.inv(inputs.T @ inputs / 4 + stiffness)
        for _ in range(300):
            error = sigmoid(inputs @ weights) - correct
            weights = weights - step @ (
                inputs.T @ error + stiffness @ (weights - start)
            )
        return self._replace(gap=max(float(weights[0]), 0), offset=float(weights[1]))


def lowest_threshold(
    confidence: np.ndarray, chance: np.ndarray, precision: float
) -> float:
    """The lowest threshold whose answers are expected to be
    right often enough."""
    order = np.argsort(-confidence)
    expected = chance[order].cumsum() / (1 + np.arange(len(order)))
    enough = confidence[order][expected >= precision]
    return float(enough[-1]) if len(enough) else precision


def threshold(held_out: HeldOut, n_targets: int, precision: float) -> float:
    """The held-out rows' threshold, or a default as far as they are too few."""
    rows = held_out.answerable
    found = lowest_threshold(
        held_out.confidence[rows], held_out.chance[rows], precision
    )
    default = precision ** max(13 - 2.4 * np.log(n_targets), 2)
    trust = rows.sum() / (rows.sum() + PRIOR_ROWS)
    # Held-out rows are all in scope: however well they do, nonsense must not pass.
    floor = max(precision**13, LEAST_THRESHOLD)
    blend = found - (1 - trust) * (found - default)
    return 1.0 if precision == 1 else float(max(blend, floor))
