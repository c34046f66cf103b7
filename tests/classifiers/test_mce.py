import numpy as np
import pytest
from numpy.testing import assert_allclose

from rbmt.classifiers import mce


@pytest.fixture
def scores():
    rng = np.random.default_rng(0)
    return rng.normal(size=(12, 4)), rng.integers(4, size=12)


def test_a_perfect_classifier_has_no_loss():
    y = np.array([0, 1, 2, 1])
    assert mce.empirical_loss(np.eye(3)[y], y, mce.zero_one_cost(3)) == 0


def test_cost_rows_are_decisions():
    cost = np.array([[0, 5], [1, 0]])
    always_first = np.array([[1.0, 0.0]] * 2)
    assert mce.empirical_loss(always_first, np.array([0, 1]), cost) == 2.5
    assert_allclose(mce.conditional_risk(np.array([0.8, 0.2]), cost), [1.0, 0.8])


@pytest.mark.parametrize("eta", [0.1, 1, 50])
def test_two_classes_give_the_score_difference(eta):
    g = np.array([[1.0, 3.0], [-900.0, 900.0]])
    assert_allclose(mce.misclassification(g, np.array([0, 1]), eta), [2, -1800])


def test_measure_matches_the_literal_formula_and_its_limit(scores):
    g, y = scores
    others = np.array([np.delete(row, m) for row, m in zip(g, y, strict=True)])
    own = g[np.arange(len(y)), y]
    literal = np.log(np.exp(3 * others).mean(axis=1)) / 3 - own
    assert_allclose(mce.misclassification(g, y, 3), literal)
    assert_allclose(mce.misclassification(g, y, 1e9), others.max(axis=1) - own)


def test_alpha_moves_the_midpoint_to_minus_alpha():
    assert mce.smooth_loss(np.array(-2.0), xi=3, alpha=2) == 0.5


def test_gradient_matches_finite_differences(scores):
    g, y = scores
    gradient = mce.score_gradient(g, y, 2, 2.5, 0.3) / len(y)
    for index in np.ndindex(g.shape):
        step = np.zeros_like(g)
        step[index] = 1e-6
        up, down = (mce.smooth_error(g + s, y, 2, 2.5, 0.3) for s in (step, -step))
        assert gradient[index] == pytest.approx((up - down) / 2e-6, abs=1e-9)


def test_descent_goes_downhill_within_its_limit():
    assert_allclose(mce.descend(np.zeros(2), np.array([1, -9]), 0.5, 2), [-0.5, 2])
    assert_allclose(mce.step_sizes(4, 4), [4, 3, 2, 1])
