"""The figures of Yang and Wang (arXiv:2610.06668), from their counts, and statistics worked by hand."""

import json
from itertools import combinations

import pytest

from flawline import stats
from tests.support.projects import shared

INTERVALS = {
    (23, 25): (75, 98),
    (24, 25): (80, 99),
    (25, 25): (87, 100),
    (13, 25): (33, 70),
    (19, 25): (57, 89),
    (27, 30): (74, 97),
    (30, 30): (89, 100),
    (28, 30): (79, 98),
    (23, 30): (59, 88),
    (3, 30): (3, 26),
    (7, 30): (12, 41),
    (0, 30): (0, 11),
}


@pytest.fixture
def published():
    return json.loads(shared("twins/published-figures.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("counts", INTERVALS)
def test_the_published_intervals(counts):
    assert tuple(round(100 * end) for end in stats.wilson(*counts)) == INTERVALS[counts]


@pytest.mark.parametrize("outcome", ["solve", "unwarned_detection", "confirmatory_detection"])
def test_the_published_contrasts(published, outcome):
    contrasts = published[outcome]["planned_contrasts"]
    p_values = [stats.mcnemar_exact(each["only_1"], each["only_2"]) for each in contrasts]
    found = [(float(f"{p:.3g}"), float(f"{held:.3g}")) for p, held in zip(p_values, stats.holm(p_values), strict=True)]
    assert found == [(each["p"], each["p_holm"]) for each in contrasts] and len(found) == 6


def test_the_published_kappas(published):
    coding = published["coding"]
    three = stats.merge_classes(coding["confusion"], [[0], [2], [1, 3]])
    assert round(stats.cohen_kappa(coding["confusion"]), 2) == coding["all"]["kappa_4"]
    assert round(stats.cohen_kappa(three), 2) == coding["all"]["kappa_3"]


def test_holm_agrees_with_statsmodels():
    from statsmodels.stats.multitest import multipletests

    p_values = [0.04, 0.001, 0.6, 0.04, 0.013, 1.0, 0.012, 0.0, 0.3]
    assert stats.holm(p_values) == pytest.approx(list(multipletests(p_values, method="holm")[1]))


def test_merging_classes():
    assert stats.merge_classes([[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[1], [0, 2]]) == [[5, 10], [10, 20]]
    with pytest.raises(ValueError, match="exactly one group"):
        stats.merge_classes([[1, 2], [3, 4]], [[0], [0, 1]])


def test_cochran_q():
    # Columns total 4, 2, 1 and rows 3, 2, 1, 1, 0: Q = 2·(3·21 − 49)/(3·7 − 15), and p = exp(−Q/2).
    rows = [[1, 1, 1], [1, 1, 0], [1, 0, 0], [1, 0, 0], [0, 0, 0]]
    assert stats.cochran_q(rows) == pytest.approx((14 / 3, 2, 0.096972), rel=1e-5)
    assert stats.cochran_q([[1, 1], [0, 0]]) == (0, 1, 1)


@pytest.mark.parametrize("rows", [[], [[1]], [[1, 0], [1]], [[2, 0]]])
def test_cochran_q_refuses_what_is_not_a_table_of_successes(rows):
    with pytest.raises(ValueError, match="Cochran"):
        stats.cochran_q(rows)


@pytest.mark.parametrize("k", [1, 2, 3, 5])
@pytest.mark.parametrize("successes", [0, 2, 5])
def test_pass_at_k_and_all_of_k_are_means_over_the_subsets(successes, k):
    subsets = list(combinations([True] * successes + [False] * (5 - successes), k))
    assert stats.pass_at_k(successes, 5, k) == pytest.approx(sum(map(any, subsets)) / len(subsets))
    assert stats.all_of_k(successes, 5, k) == pytest.approx(sum(map(all, subsets)) / len(subsets))


def test_only_trials_that_all_have_scored_are_compared():
    first = {"a": True, "b": True, "c": False, "d": None, "e": True, "f": False}
    second = {"a": True, "b": False, "c": False, "d": True, "f": True, "g": True}
    assert stats.pair_up(first, second) == stats.Paired(both=1, only_first=1, only_second=1, neither=1)
    repeats = stats.over_repeats([first, second, first])
    assert (repeats.n, repeats.at_least_once, repeats.every_time, repeats.flips) == (4, 3, 1, 2)
