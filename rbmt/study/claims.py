"""The thesis's claims, and the rules that turn measurements into verdicts."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

CLAIMS = {
    1: "Kernel classifiers approach the Bayes error as samples grow",
    2: "Corrective learning lowers test error, most on small samples",
    3: "NNE with corrective learning beats a tuned SVM on most sets",
    4: "DIC and BIC are about equally accurate",
    5: "Incremental DIC needs the fewest parameters",
    6: "The variability objective errs less than the standard one",
    7: "The variability objective's error varies less with C",
    8: "Raising a cost lowers that confusion, and cost learning lowers it further",
    9: "On USPS, cost learning lowers risk and weighted confusion",
    10: "NPCC training beats the vector-space and maximum-likelihood rankers",
    11: "The WordNet background improves translation",
    12: "Generated variations improve translation, ten being best",
    13: "Multi-class margins beat binary ones, the variability objective most",
    14: "Graded judgments improve translation",
    15: "Retrieval beats phrase-based statistical translation in its domain",
    16: "Retrieval beats the Google and Microsoft translators of 2011",
}


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    INCONCLUSIVE = "inconclusive"
    NOT_TESTABLE = "not testable"


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% interval. ``f"{interval:+.1f}"`` prints all three."""

    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        mean, low, high = (
            format(value, spec).replace("-", "\N{MINUS SIGN}")
            for value in (self.mean, self.low, self.high)
        )
        return f"{mean} [{low}, {high}]"


@dataclass(frozen=True)
class Finding:
    """A claim's verdict, with the thesis's evidence, ours and the rule, as text."""

    id: int
    verdict: Verdict
    reported: str
    evidence: str
    rule: str


def mean_interval(values: ArrayLike) -> Interval:
    """Student's t interval for the mean of independent values."""
    sample = np.asarray(values, dtype=float)
    if sample.ndim != 1 or len(sample) < 2 or not np.isfinite(sample).all():
        raise ValueError("an interval needs two or more finite values")
    mean = float(sample.mean())
    half = float(stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample))
    return Interval(mean, mean - half, mean + half)


def paired(first: ArrayLike, second: ArrayLike) -> Interval:
    """The interval of ``first - second``, measured on the same units in order."""
    if np.shape(first) != np.shape(second):
        raise ValueError("paired measurements must have the same length")
    return mean_interval(np.asarray(first, float) - np.asarray(second, float))


def is_gain(gain: Interval, negligible: float = 0.0) -> Verdict:
    """Reproduced if surely above zero; not if surely no more than negligible."""
    if gain.low > 0:
        return Verdict.REPRODUCED
    if gain.high <= negligible:
        return Verdict.NOT_REPRODUCED
    return Verdict.INCONCLUSIVE


def is_tie(difference: Interval, margin: float) -> Verdict:
    """Reproduced if surely within the margin of zero; not if surely outside it."""
    if -margin <= difference.low and difference.high <= margin:
        return Verdict.REPRODUCED
    if difference.low > margin or difference.high < -margin:
        return Verdict.NOT_REPRODUCED
    return Verdict.INCONCLUSIVE


def all_of(*parts: Verdict) -> Verdict:
    """The verdict on a claim that needs every one of its parts to hold."""
    order = (Verdict.NOT_REPRODUCED, Verdict.NOT_TESTABLE, Verdict.INCONCLUSIVE)
    return next((worst for worst in order if worst in parts), Verdict.REPRODUCED)
