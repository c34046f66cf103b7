"""Generating variations of a sentence from its topics (sections 4.2.3 and 4.3)."""

import numpy as np
from scipy.sparse import csr_array

from rbmt.text.weighting import tally


def sample(
    topics: np.ndarray,
    mix: np.ndarray,
    lengths: np.ndarray,
    rng: np.random.Generator,
) -> csr_array:
    """Equation 103: one bag of words for each row of mix."""
    T, K = topics.shape
    draws = rng.multinomial(lengths, mix)
    rows = np.repeat(np.tile(np.arange(len(mix)), K), draws.T.ravel())
    terms = np.zeros(len(rows), dtype=int)
    topic = np.repeat(np.arange(K), draws.sum(axis=0))
    for k in np.unique(topic):
        chosen = topic == k
        terms[chosen] = rng.choice(T, chosen.sum(), p=topics[:, k])
    return tally(rows, terms, (len(mix), T))


def regroup(originals: np.ndarray, generated: np.ndarray) -> np.ndarray:
    """The original whose k-means cluster each variation joins."""
    from sklearn.cluster import KMeans

    centres, owner = np.unique(originals.round(9), axis=0, return_index=True)
    means = KMeans(len(centres), init=centres, n_init=1)
    clusters = means.fit_predict(np.vstack([originals, generated]))
    return owner[clusters[len(originals) :]]
