import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from rbmt.retrieval import JelinekMercerRanker, VectorSpaceRanker
from rbmt.retrieval.rankers import (
    jelinek_mercer,
    log_likelihood,
    log_likelihood_slope,
    maximum_likelihood,
    ranking,
)

rng = np.random.default_rng(0)
COUNTS = rng.poisson(0.9, (9, 12))
QUERIES = rng.poisson(0.7, (4, 12))
LAMBDAS = rng.uniform(0.1, 0.9, 9)
RANKERS = [JelinekMercerRanker, VectorSpaceRanker]


def test_a_score_worked_by_hand():
    ranker = JelinekMercerRanker(0.5).fit([[3, 1], [0, 4]])
    assert_allclose(np.exp(ranker.scores([[1, 1]])), [[9 * 7 / 256, 3 * 13 / 256]])


@pytest.mark.parametrize("weights", [None, np.arange(1.0, 13)])
def test_sparse_scores_and_slopes_equal_the_equations(weights):
    ranker = JelinekMercerRanker(LAMBDAS, weights).fit(sparse.coo_matrix(COUNTS))
    weights = COUNTS.sum(axis=0) if weights is None else weights
    own, background = maximum_likelihood(COUNTS), weights / weights.sum()
    models = jelinek_mercer(own, background, LAMBDAS[:, None])
    assert_allclose(ranker.scores(QUERIES), log_likelihood(QUERIES.T, models).T)
    slopes = log_likelihood_slope(QUERIES.T, own, background, LAMBDAS[:, None]).T
    assert_allclose(ranker.slopes(QUERIES), slopes * LAMBDAS * (1 - LAMBDAS))


def test_probabilities_sum_to_one_over_the_vocabulary():
    scores = JelinekMercerRanker(LAMBDAS).fit(COUNTS).scores(np.eye(12))
    assert_allclose(np.exp(scores).sum(axis=0), 1)


def test_vector_space_scores_are_cosines():
    counts = np.array([[2, 1, 0], [0, 1, 1], [0, 0, 3], [0, 0, 1]])
    vectors = counts * np.log(4 / np.array([1, 2, 3]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert_allclose(VectorSpaceRanker().fit(counts).scores(counts), vectors @ vectors.T)


@pytest.mark.parametrize("ranker", RANKERS)
def test_unseen_words_and_empty_texts_give_finite_scores(ranker):
    fitted = ranker().fit([[1, 2, 0], [0, 1, 0], [0, 0, 0]])
    empty, unseen, seen, mixed = fitted.scores(
        [[0, 0, 0], [0, 0, 5], [1, 0, 0], [1, 0, 5]]
    )
    assert empty.tolist() == unseen.tolist() == [0, 0, 0]
    assert np.isfinite(seen).all()
    assert_allclose(mixed, seen)


def test_a_long_query_does_not_underflow():
    ranker = JelinekMercerRanker().fit(COUNTS)
    assert_allclose(ranker.scores(10_000 * QUERIES), 10_000 * ranker.scores(QUERIES))


@pytest.mark.parametrize("ranker", RANKERS)
def test_memory_follows_the_counts_not_the_shape(ranker):
    counts = sparse.eye_array(5_000, 50_000, format="csr")
    tracemalloc.start()
    scores = ranker().fit(counts).scores(counts[[7]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores.argmax() == 7
    assert peak < 20e6


def test_ties_keep_the_order_of_the_collection():
    assert ranking(np.array([0.0, 1, 0, 1])).tolist() == [1, 3, 0, 2]


@pytest.mark.parametrize("lam", [0, 1, np.nan, [0.5, 0.5]])
def test_bad_lambda_is_refused(lam):
    with pytest.raises(ValueError, match="lam must"):
        JelinekMercerRanker(lam).fit(COUNTS)


@pytest.mark.parametrize("background", [[1], [1, 0], [1, -1]])
def test_bad_background_is_refused(background):
    with pytest.raises(ValueError, match="background must"):
        JelinekMercerRanker(background=background).fit([[1, 1]])


@pytest.mark.parametrize("ranker", RANKERS)
def test_bad_counts_are_refused(ranker):
    with pytest.raises(ValueError, match="Negative"):
        ranker().fit([[1, -1]])
    with pytest.raises(ValueError, match="one vocabulary"):
        ranker().fit(COUNTS).scores([[1, 1]])
