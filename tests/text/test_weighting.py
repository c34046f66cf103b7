import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score

from rbmt.text import lsa
from rbmt.text.channel import target_posterior
from rbmt.text.weighting import (
    Vocabulary,
    information_gain,
    inverse_document_frequency,
    tf_idf,
)


def test_counts_merge_stems_and_drop_unknown_terms():
    vocabulary = Vocabulary.of(["rooms and rooms", "the room bill"])
    assert vocabulary.words == ["bill", "rooms"]
    counts = vocabulary.count(["a room, two rooms", "", "taxi"])
    assert counts.toarray().tolist() == [[0, 2], [0, 0], [0, 0]]


def test_information_gain_is_mutual_information():
    rng = np.random.default_rng(0)
    counts, y = rng.poisson(0.5, (60, 8)), rng.choice([2, 5, 9], 60)
    counts[:, 0], counts[:, 1] = 0, 3
    expected = [mutual_info_score(y, column > 0) / np.log(2) for column in counts.T]
    assert information_gain(csr_array(counts), y) == pytest.approx(expected, abs=1e-12)


def test_tf_idf_by_hand():
    counts = csr_array([[2.0, 1, 0], [0, 1, 0], [0, 0, 0]])
    weighted = tf_idf(counts, inverse_document_frequency(counts)).toarray()
    expected = [[2 / 3 * np.log(3), np.log(1.5) / 3, 0], [0, np.log(1.5), 0], [0, 0, 0]]
    np.testing.assert_allclose(weighted, expected)


def test_projection_recovers_the_singular_vectors():
    dense = np.random.default_rng(0).random((9, 12))
    U, sigma, V = lsa.decompose(csr_array(dense), 3)
    np.testing.assert_allclose(sigma, np.linalg.svd(dense)[1][:3])
    np.testing.assert_allclose(lsa.project(csr_array(dense), U, sigma), V)
    np.testing.assert_allclose(lsa.project(csr_array(dense.T), V, sigma), U)


def test_target_posterior_is_bayes_rule():
    posterior = target_posterior(np.array([0.2, 0.1]), np.array([0.1, 0.6]))
    assert posterior == pytest.approx([0.25, 0.75])
