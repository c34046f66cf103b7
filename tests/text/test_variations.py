import numpy as np

from rbmt.text.variations import regroup, sample


def test_samples_have_the_given_lengths_and_follow_equation_103():
    rng = np.random.default_rng(0)
    topics, mix = rng.dirichlet(np.ones(6), 3).T, rng.dirichlet(np.ones(3), 4)
    lengths = np.array([20_000, 20_000, 3, 0])
    drawn = sample(topics, mix, lengths, rng).toarray()
    assert drawn.sum(axis=1).tolist() == lengths.tolist()
    np.testing.assert_allclose(drawn[:2] / 20_000, mix[:2] @ topics.T, atol=0.012)


def test_k_means_gives_each_variation_to_the_original_near_it():
    originals = np.array([[9.0, 0], [0, 0], [0, 0], [0, 9]])
    generated = np.array([[1.0, 8], [8, 1], [1, 1]])
    assert regroup(originals, generated).tolist() == [3, 0, 1]
