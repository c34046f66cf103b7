from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rbmt.retrieval import cc, cg, dcg, ndcg, npcc, pcc
from rbmt.retrieval.measures import rank_penalty, recall_depths

# Gains, then DCG, NDCG, PCC and NPCC at ranks 1 to 3, in thousandths.
TABLE_15 = [
    (
        (2, 1, 0),
        (2000, 3000, 3000),
        (667, 1000, 1000),
        (406, 1142, 2142),
        (105, 295, 553),
    ),
    (
        (2, 0, 1),
        (2000, 2000, 2631),
        (667, 667, 877),
        (406, 2406, 2774),
        (105, 622, 717),
    ),
    (
        (1, 2, 0),
        (1000, 3000, 3000),
        (333, 1000, 1000),
        (1104, 1374, 2374),
        (285, 355, 613),
    ),
    (
        (1, 0, 2),
        (1000, 1000, 2262),
        (333, 333, 754),
        (1104, 3104, 3239),
        (285, 802, 837),
    ),
    ((0, 2, 1), (0, 2000, 2631), (0, 667, 877), (3000, 3271, 3639), (775, 845, 940)),
    ((0, 1, 2), (0, 1000, 2262), (0, 333, 754), (3000, 3736, 3871), (775, 965, 1000)),
]


@pytest.mark.parametrize("row", TABLE_15, ids="ABCDEF")
def test_table_15(row):
    gains, *columns = row
    for measure, column in zip((dcg, ndcg, pcc, npcc), columns, strict=True):
        assert_allclose(1000 * measure(gains), column, atol=0.5)


def test_plain_sums():
    assert cg([2, 0, 1]).tolist() == [2, 2, 3]
    assert_allclose(cc([2, 0, 1]), [0.1353, 1.1353, 1.5032], atol=5e-5)


def test_documents_past_the_list_cost_nothing():
    assert rank_penalty(np.arange(1, 11), k=3).sum() == 6


def test_a_relevant_list_beats_an_irrelevant_one_from_the_same_pool():
    pool = [2, 2, 2, 0, 0, 0]
    assert npcc([2, 2, 2], pool)[-1] == pytest.approx(np.exp(-2))
    assert npcc([0, 0, 0], pool)[-1] == npcc([2, 2, 2])[-1] == 1


def test_only_npcc_minds_a_tail_of_irrelevant_documents():
    short, long = [2, 1, 0], [2, 1, 0, 0, 0]
    assert ndcg(short, long)[-1] == ndcg(long)[-1]
    assert npcc(short, long)[-1] < npcc(long)[-1]


@pytest.mark.parametrize("measure", [ndcg, npcc])
def test_the_largest_value_over_all_lists_is_one(measure):
    pool = np.random.default_rng(0).uniform(0, 3, 5)
    values = [measure(gains, pool)[-1] for gains in permutations(pool, 3)]
    assert max(values) == pytest.approx(1)


def test_lists_with_nothing_in_them():
    assert ndcg([0, 0]).tolist() == [0, 0]
    assert ndcg([]).size == npcc([]).size == 0


def test_very_high_grades_do_not_underflow():
    assert_allclose(npcc([1002, 1000, 1001]), npcc([2, 0, 1]))


def test_recall_depths():
    gains = [2, 0, 1, 0, 0, 1, 2, 0, 1, 0]
    assert recall_depths(gains, [20, 30, 60, 100]).tolist() == [1, 3, 6, 9]
    with pytest.raises(ValueError, match="relevant"):
        recall_depths([0, 0], [20])


@pytest.mark.parametrize("gains", [[1, -1], [np.nan], [[1, 2]], 2])
def test_bad_grades_are_refused(gains):
    with pytest.raises(ValueError, match="rades"):
        npcc(gains)


def test_the_pool_must_hold_the_list():
    with pytest.raises(ValueError, match="pool"):
        ndcg([2, 2], pool=[2, 1, 0])
