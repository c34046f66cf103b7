import numpy as np
import pytest
from numpy.testing import assert_allclose

from rbmt.retrieval import npcc
from rbmt.retrieval.losses import pair_sums, soft_rank_loss, standardised, top_one_loss
from rbmt.retrieval.rankers import ranking


def query(seed, size=12):
    rng = np.random.default_rng(seed)
    return rng.normal(-500, 1, size), rng.integers(0, 3, size).astype(float)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("k", [1, 4, 12, 30])
def test_sharp_limits(seed, k):
    scores, gains = query(seed)
    exact = npcc(gains[ranking(scores)][:k], pool=gains)
    assert top_one_loss(scores, gains, k, 1e5)[0] == pytest.approx(exact[0])
    assert soft_rank_loss(scores, gains, k, 1e5)[0] == pytest.approx(exact[-1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "loss, settings",
    [(top_one_loss, {}), (top_one_loss, {"gamma": 0.7}), (soft_rank_loss, {})],
)
def test_gradients_match_finite_differences(seed, loss, settings):
    scores, gains = query(seed)

    def at(shift):
        return loss(scores + shift, gains, 6, 2.5, **settings)

    numeric = [(at(h)[0] - at(-h)[0]) / 2e-5 for h in 1e-5 * np.eye(12)]
    assert np.abs(numeric).max() > 1e-3
    assert_allclose(at(0)[1], numeric, atol=1e-7)


def test_blurring_every_rank_is_not_rewarded():
    _, gains = query(0)
    assert soft_rank_loss(np.zeros(12), gains, 3, 1.0)[0] == pytest.approx(1)


@pytest.mark.parametrize("eta", [1, 5, 50])
def test_the_grid_agrees_with_all_pairs(eta):
    scores, gains = query(0, size=800)
    value, gradient = soft_rank_loss(scores, gains, 100, eta)
    exact_value, exact = soft_rank_loss(scores, gains, 100, eta, sums=pair_sums)
    assert 0 < abs(value - exact_value) < 1e-3
    assert np.linalg.norm(gradient - exact) < 0.01 * np.linalg.norm(exact)


def test_stretching_the_scores_changes_only_the_unstandardised_loss():
    scores, gains = query(0)
    plain = [soft_rank_loss(c * scores, gains, 4, 2)[0] for c in (1, 9)]
    fixed = [standardised(soft_rank_loss, c * scores, gains, 4, 2)[0] for c in (1, 9)]
    assert plain[0] != pytest.approx(plain[1])
    assert fixed[0] == pytest.approx(fixed[1])
