import math

import pytest
from scipy.optimize import minimize_scalar

from flawline.comparison.paired import interval_of, power_at, trials_to_settle
from flawline.stats import Paired


def score_statistic(paired, difference):
    """With the likelihood maximised numerically, where the product has a closed form."""
    up, down, n = paired.only_second, paired.only_first, paired.n

    def misfit(falling):
        shares = ((up, falling + difference), (down, falling), (n - up - down, 1 - 2 * falling - difference))
        return -sum(count * math.log(share) for count, share in shares if count)

    falling = minimize_scalar(misfit, bounds=(max(0, -difference), (1 - difference) / 2), options={"xatol": 1e-12}).x
    return (up - down - n * difference) / math.sqrt(n * (2 * falling + difference * (1 - difference)))


@pytest.mark.parametrize("counts", [(1, 7, 1, 12), (70, 8, 0, 22), (5, 0, 0, 5), (0, 3, 4, 0), (900, 41, 59, 1000)])
def test_the_interval_ends_where_the_score_test_starts_to_reject(counts):
    low, high = interval_of(Paired(*counts))
    assert score_statistic(Paired(*counts), low) == pytest.approx(1.96, abs=1e-3)
    assert score_statistic(Paired(*counts), high) == pytest.approx(-1.96, abs=1e-3)


def test_the_interval_reaches_an_end_only_where_every_trial_changed():
    # With every trial discordant one way, it is Wilson's interval for 10 of 10, stretched to (-1, 1).
    assert interval_of(Paired(0, 0, 10, 0)) == pytest.approx((2 * 0.72247 - 1, 1), abs=1e-4)
    assert interval_of(Paired(0, 10, 0, 0)) == pytest.approx((-1, 1 - 2 * 0.72247), abs=1e-4)


def enumerated_power(n, up, down):
    def rejects(first, second):
        return (
            2 * sum(math.comb(first + second, k) for k in range(min(first, second) + 1)) / 2 ** (first + second) < 0.05
        )

    return sum(
        math.comb(n, a) * math.comb(n - a, b) * up**a * down**b * (1 - up - down) ** (n - a - b)
        for a in range(n + 1)
        for b in range(min(a, n - a + 1))
        if rejects(a, b)
    )


def test_the_size_that_settles_a_difference_has_the_power_and_one_fewer_has_not():
    paired = Paired(5, 1, 6, 8)
    n = trials_to_settle(paired)
    assert enumerated_power(n - 1, 0.3, 0.05) < 0.8 <= enumerated_power(n, 0.3, 0.05)
    assert power_at(n, paired) == pytest.approx(enumerated_power(n, 0.3, 0.05))


def test_no_size_settles_a_difference_of_nothing():
    assert trials_to_settle(Paired(5, 3, 3, 5)) is None
    assert trials_to_settle(Paired(0, 50_000, 50_001, 0)) is None
