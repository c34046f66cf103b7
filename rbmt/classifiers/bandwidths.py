"""The three conventional bandwidths of section 2.1.1.

Each takes the standardised rows of one class, at least two of them.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from sklearn.neighbors import KDTree

from rbmt.classifiers.kernels import LOG_ROOT_TWO_PI, exp_in_place


def rule_of_thumb(X: np.ndarray) -> np.ndarray:
    """Equation 27: one bandwidth per feature."""
    N, D = X.shape
    sigma = X.std(axis=0, ddof=1)
    low, high = np.percentile(X, [25, 75], axis=0)
    robust = np.where(high > low, (high - low) / 1.34, sigma)
    factor = (4 / ((D + 2) * N)) ** (1 / (D + 4))
    return factor * np.minimum(sigma, robust)


def held_out_likelihood(X: np.ndarray, h: float) -> float:
    """The mean leave-one-out log density of equation 28."""
    N, D = X.shape
    total = 0.0
    for start in range(0, N, 256):
        terms = cdist(X[start : start + 256], X, "sqeuclidean") / (-2 * h**2)
        np.fill_diagonal(terms[:, start:], -np.inf)
        peak = terms.max(axis=1, keepdims=True)
        sums = exp_in_place(terms - peak).sum(axis=1)
        total += peak.sum() + np.log(sums).sum()
    return total / N - np.log(N - 1) - D * (np.log(h) + LOG_ROOT_TWO_PI)


def likelihood_bandwidth(X: np.ndarray, floor: float) -> float:
    """Equation 28: one bandwidth for the whole class."""
    widest = max(np.ptp(X, axis=0).max(), floor)
    best = minimize_scalar(
        lambda log_h: -held_out_likelihood(X, np.exp(log_h)),
        bounds=np.log([floor, widest]),
        options={"xatol": 0.01},
    )
    return np.exp(best.x)


def neighbour_bandwidths(X: np.ndarray) -> np.ndarray:
    """Equation 29: one bandwidth per sample."""
    N, D = X.shape
    k = min(int(np.ceil(np.sqrt(N))), N - 1)
    distances, _ = KDTree(X).query(X, k + 1)
    others = distances[:, 1:]  # the nearest is the sample itself
    return others.mean(axis=1, keepdims=True) / np.sqrt(D)


def starting_bandwidths(X: np.ndarray, rule: str, floor: float) -> np.ndarray:
    """The chosen rule's bandwidths, one per sample and feature, at least `floor`."""
    h: np.ndarray | float
    if len(X) == 1:
        h = 0.5  # No spread to measure: half that of the whole training set.
    elif rule == "rot":
        h = rule_of_thumb(X)
    elif rule == "mlcv":
        h = likelihood_bandwidth(X, floor)
    else:
        h = neighbour_bandwidths(X)
    return np.maximum(np.broadcast_to(h, X.shape), floor)
