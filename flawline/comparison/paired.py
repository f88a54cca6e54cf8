"""Two rates over the same trials: their difference, its interval and test, and the size that would settle it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

from flawline.stats import ALPHA, mcnemar_exact

POWER = 0.8
MOST_TRIALS = 10_000_000

Trials = Mapping[str, bool | None]


@dataclass(frozen=True)
class Paired:
    """The trials that were scored on both sides, by which side succeeded."""

    both: int
    only_first: int
    only_second: int
    neither: int

    @classmethod
    def of(cls, first: Trials, second: Trials) -> "Paired":
        others = dict(second)
        pairs = [(trial, others.get(name)) for name, trial in first.items()]
        return cls(*(pairs.count(pair) for pair in ((True, True), (True, False), (False, True), (False, False))))

    @property
    def n(self) -> int:
        return self.both + self.only_first + self.only_second + self.neither

    @property
    def difference(self) -> float:
        """The second rate less the first."""
        return (self.only_second - self.only_first) / self.n

    @property
    def p(self) -> float:
        return mcnemar_exact(self.only_first, self.only_second)

    def interval(self) -> tuple[float, float]:
        """Tango's 95% score interval for the difference."""
        up, down = self.only_second, self.only_first
        return _lower_end(up, down, self.n), 0.0 - _lower_end(down, up, self.n)

    def trials_to_settle(self, alpha: float = ALPHA) -> int | None:
        """The size at which the exact test has 80% power, if the true rates are the ones seen. None if none has."""
        if self.only_first == self.only_second:
            return None
        low, high = 0, 8
        while self.power(high, alpha) < POWER:
            low, high = high, 2 * high
            if high > MOST_TRIALS:
                return None
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.power(middle, alpha) < POWER else (low, middle)
        return high

    def power(self, n: int, alpha: float = ALPHA) -> float:
        """The chance that `n` trials show the difference that was seen, summed over how many of them disagree."""
        import numpy as np
        from scipy.stats import binom

        differing = self.only_first + self.only_second
        share, reach = differing / self.n, 4 * math.sqrt(n) + 1
        counts = np.arange(max(0, int(n * share - reach)), min(n, int(n * share + reach)) + 1)
        # The largest minority that the two-sided test still rejects.
        critical = binom.ppf(alpha / 2, counts, 0.5) - 1
        minority = min(self.only_first, self.only_second) / differing
        return float(binom.pmf(counts, n, share) @ binom.cdf(critical, counts, minority))


def _lower_end(up: int, down: int, n: int) -> float:
    from scipy.optimize import brentq

    z = NormalDist().inv_cdf(1 - ALPHA / 2)

    def excess(difference: float) -> float:
        # `falling` is the likeliest chance of a trial going down, given the difference.
        linear, constant = -up - down + (2 * n - up + down) * difference, -down * difference * (1 - difference)
        falling = (math.sqrt(max(linear**2 - 8 * n * constant, 0)) - linear) / (4 * n)
        return up - down - n * difference - z * math.sqrt(max(n * (2 * falling + difference * (1 - difference)), 0))

    return -1.0 if down == n else float(brentq(excess, -1, (up - down) / n - 1e-12))
