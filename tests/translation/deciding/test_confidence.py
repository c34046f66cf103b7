import json
from dataclasses import replace

import numpy as np
import pytest

from rbmt.translation.deciding import confidence
from rbmt.translation.deciding.confidence import Cases, Confidence, Truth
from rbmt.translation.deciding.evidence import Entailment, Evidence
from rbmt.translation.deciding.presets import RECIPES

MODEL = replace(confidence.fitted("word vectors"), least_trust=0)


def test_every_kind_has_a_weight_for_each_piece_of_evidence():
    saved = json.loads(confidence.WEIGHTS_FILE.read_bytes())
    assert saved.keys() == RECIPES.keys()
    for kind, entry in saved.items():
        names = Evidence._fields + (Entailment._fields if kind == "entailment" else ())
        assert tuple(entry["weights"]) == tuple(entry["per_wording"]) == names


def test_bayes_rule_by_hand():
    scores = np.log([6, 1, 3])
    assert confidence.chance(scores, 0.25) == pytest.approx(6 / 10)
    assert confidence.chance(scores, 0.5) == pytest.approx(6 / 16)
    assert confidence.chance(scores, 0.25, np.log(2)) == pytest.approx(12 / 16)
    assert 6 / 7.5 < confidence.chance(scores, 0) < 6 / 7


def test_cases_are_mixed_to_a_share():
    cases = Cases(np.zeros((4, 3)), np.array([0, 1, 2, 2]), np.array([3, 1, 1, 1]))
    assert cases.mixed(0.2) == pytest.approx([0.6, 0.2, 0.1, 0.1])


def test_the_threshold_by_hand():
    sure, weights = np.array([0.86, 0.99, 0.93]), np.ones(3)
    assert confidence.lowest_threshold(sure, weights, 0.95) == 0.93
    assert confidence.lowest_threshold(sure, weights, 0.92) == 0.86
    assert confidence.lowest_threshold(sure, weights, 0.999) == 0.999


def test_many_sure_answers_do_not_pay_for_a_wild_one():
    sure, weights = np.array([0.99, 0.1]), np.array([1000, 1])
    assert confidence.lowest_threshold(sure, weights, 0.95) == pytest.approx(0.8)


def test_a_known_shift_is_recovered():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 3))
    chances = np.exp(scores + [-1, 0, 0])
    chances /= chances.sum(axis=1, keepdims=True)
    truth = (random.random((len(scores), 1)) > chances.cumsum(axis=1)).sum(axis=1)
    cases = Cases(scores, truth, np.ones(len(truth)))
    # Mixing changes the share of near misses, for which the scores must allow.
    share = np.mean(truth == Truth.NEAR_MISS)
    scores[:, 2] += np.log((1 - share) / share / 3)
    assert confidence.best_shift(cases) == pytest.approx(-1, abs=0.1)


@pytest.mark.parametrize(
    ("truth", "trusted", "sign"),
    [(Truth.WRONG, False, -1), (Truth.RIGHT, False, 0), (Truth.RIGHT, True, 1)],
)
def test_only_trusted_cases_add_confidence(truth, trusted, sign):
    adapted = Confidence(MODEL, np.zeros((100, 3)), np.full(100, truth), trusted)
    assert np.sign(adapted.shift) == sign


def test_without_cases_of_its_own_each_answer_must_reach_the_precision():
    alone = Confidence(MODEL, np.zeros((0, 3)), np.zeros(0, int))
    assert (alone.shift, alone.threshold(0.9, 0.25)) == (0, 0.9)
    trusting = Confidence(replace(MODEL, least_trust=0.5), *alone.own[:2])
    assert trusting.threshold(0.9, 0.25) < 0.9
    informed = Confidence(MODEL, MODEL.typical.scores, MODEL.typical.truth, wordings=5)
    assert 0.5 < informed.threshold(0.9, 0.25) < 0.85


def threshold(model, precision=0.9, **phrasebook):
    no_cases = np.zeros((0, 3)), np.zeros(0, int)
    return Confidence(model, *no_cases, **phrasebook).threshold(precision, 0.25)


def test_leeway_scales_the_odds_of_a_mistake():
    doubled, exact = replace(MODEL, leeway=2), replace(MODEL, leeway=1)
    # Odds of 1 to 9, doubled, are 2 to 9.
    assert threshold(doubled, 9 / 10, wordings=5) == pytest.approx(
        threshold(exact, 9 / 11, wordings=5)
    )


def test_many_real_queries_replace_the_leeway():
    scores, truth = (np.repeat(part, 20, axis=0) for part in MODEL.typical[:2])
    bold, exact = (
        Confidence(replace(MODEL, leeway=leeway), scores, truth, True)
        for leeway in (2, 1)
    )
    assert bold.threshold(0.9, 0.25) == pytest.approx(
        exact.threshold(0.9, 0.25), abs=0.01
    )


def test_trust_grows_with_the_wordings_and_falls_with_their_looseness():
    full = 0.9 - threshold(MODEL, wordings=5)
    assert 0.9 - threshold(MODEL, wordings=2) == pytest.approx(full / 4)
    assert 0.9 - threshold(MODEL, wordings=50) == pytest.approx(full)
    strict = replace(MODEL, least_trust=0.8)
    assert 0.9 - threshold(strict, looseness=0.25) == pytest.approx(0.6 * full)
    assert threshold(strict, looseness=1.2) == 0.9


def test_the_weights_change_with_the_wordings():
    evidence = np.zeros(len(Evidence._fields))
    evidence[[0, confidence.WORDINGS_COLUMN]] = 3, 2
    ones = np.ones((len(evidence), 3))
    model = replace(MODEL, weights=ones, per_wording=10 * ones, offsets=np.arange(3))
    assert model.scores(evidence) == pytest.approx([105, 106, 107])


def test_hopeless_cases_do_not_move_the_shift():
    even, hopeless = np.log([[2, 1, 1]] * 4), np.log([[1e-3, 1, 1]] * 4)
    truth = np.array([0, 0, 1, 2])
    alone = confidence.best_shift(Cases(even, truth, np.ones(4)))
    both = Cases(np.vstack([even, hopeless]), np.tile(truth, 2), np.ones(8))
    assert confidence.best_shift(both) == pytest.approx(alone, abs=0.05)


def test_ten_real_queries_with_a_target_earn_half_the_trust():
    truth = np.repeat([Truth.RIGHT, Truth.NEAR_MISS], [10, 3])
    cases = replace(MODEL, leeway=1), np.zeros((13, 3)), truth, True
    half, full = (Confidence(*cases, n).threshold(0.9, 0.25) for n in (1, 5))
    assert 0.9 - half == pytest.approx((0.9 - full) / 2)


def test_the_threshold_expects_the_share_of_near_misses():
    adapted = Confidence(MODEL, np.zeros((0, 3)), np.zeros(0, int), wordings=5)
    sure = confidence.chance(MODEL.typical.scores, 0.6).clip(max=0.994)
    expected = 0.8 / (0.8 + MODEL.leeway * 0.2)
    lowest = confidence.lowest_threshold(sure, MODEL.typical.mixed(0.6), expected)
    assert adapted.threshold(0.8, 0.6) == pytest.approx(lowest)
