import math

import pytest

from flawline.stats import cohen_kappa, holm, mcnemar_exact, wilson


@pytest.mark.parametrize(
    ("successes", "n", "interval"), [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))]
)
def test_wilson_gives_newcombes_published_intervals(successes, n, interval):
    assert wilson(successes, n) == pytest.approx(interval, abs=5e-5)


def test_a_paired_test_sees_what_an_unpaired_one_misses():
    assert mcnemar_exact(8, 0) == pytest.approx(2 / 2**8)
    assert mcnemar_exact(0, 0) == 1


def test_holm_keeps_the_order_and_never_falls():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_kappa():
    assert cohen_kappa([[20, 5], [10, 15]]) == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert math.isnan(cohen_kappa([[9, 0], [0, 0]]))
