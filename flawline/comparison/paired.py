"""The difference of two rates over the same trials, its interval, and the size that would settle it."""

import math
from statistics import NormalDist

from flawline.comparison._clusters import Clustered
from flawline.stats import ALPHA, Paired

POWER = 0.8
MOST_TRIALS = 10_000_000


def difference_of(paired: Paired) -> float:
    """The second rate less the first."""
    return (paired.only_second - paired.only_first) / paired.n


def interval_of(paired: Paired) -> tuple[float, float]:
    """Tango's 95% score interval for the difference. For clustered trials, at their effective number."""
    share = 1 / paired.design_effect if isinstance(paired, Clustered) else 1
    up, down, n = share * paired.only_second, share * paired.only_first, share * paired.n
    return _lower_end(up, down, n), 0.0 - _lower_end(down, up, n)


def trials_to_settle(paired: Paired, alpha: float = ALPHA) -> int | None:
    """The size at which the exact test has 80% power, if the true rates are the ones seen. None if none has."""
    if paired.only_first == paired.only_second:
        return None
    low, high = 0, 8
    while power_at(high, paired, alpha) < POWER:
        low, high = high, 2 * high
        if high > MOST_TRIALS:
            return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if power_at(middle, paired, alpha) < POWER else (low, middle)
    return high


def power_at(n: int, paired: Paired, alpha: float = ALPHA) -> float:
    """The chance that `n` trials show the difference that was seen, summed over how many of them disagree."""
    import numpy as np
    from scipy.stats import binom

    differing = paired.only_first + paired.only_second
    share = differing / paired.n
    reach = 7 * math.sqrt(n * share * (1 - share)) + 7
    counts = np.arange(max(1, int(n * share - reach)), min(n, int(n * share + reach)) + 1)
    # The largest minority that the two-sided test still rejects.
    critical = binom.ppf(alpha / 2, counts, 0.5) - 1
    minority = min(paired.only_first, paired.only_second) / differing
    return float(binom.pmf(counts, n, share) @ binom.cdf(critical, counts, minority))


def _lower_end(up: float, down: float, n: float) -> float:
    from scipy.optimize import brentq

    z = NormalDist().inv_cdf(1 - ALPHA / 2)

    def excess(difference: float) -> float:
        # `falling` is the likeliest chance of a trial going down, given the difference.
        linear, constant = -up - down + (2 * n - up + down) * difference, -down * difference * (1 - difference)
        falling = (math.sqrt(max(linear**2 - 8 * n * constant, 0)) - linear) / (4 * n)
        return up - down - n * difference - z * math.sqrt(max(n * (2 * falling + difference * (1 - difference)), 0))

    return -1.0 if down == n else float(brentq(excess, -1, (up - down) / n - 1e-9))
