"""Intervals and tests. scipy and statsmodels are imported on first use, because they are slow to load."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

ALPHA = 0.05

Trials = Mapping[str, bool | None]
"""Success or failure by item. None was not scored."""


@lru_cache(maxsize=4096)
def wilson(successes: int, n: int) -> tuple[float, float]:
    """The 95% Wilson score interval. With no trials it is (0, 1)."""
    if not 0 <= successes <= n:
        raise ValueError(f"successes must lie between 0 and n, but {successes} of {n} was given")
    if n == 0:
        return 0.0, 1.0
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(successes, n, alpha=ALPHA, method="wilson")
    return 0.0 if successes == 0 else float(low), 1.0 if successes == n else float(high)


@lru_cache(maxsize=4096)
def mcnemar_exact(only_first: int, only_second: int) -> float:
    """Two-sided exact p-value from the counts of items that only one of two models got right."""
    if only_first < 0 or only_second < 0:
        raise ValueError(f"counts cannot be negative, but {only_first} and {only_second} were given")
    from statsmodels.stats.contingency_tables import mcnemar

    return float(mcnemar([[0, only_first], [only_second, 0]], exact=True).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm-adjusted p-values, in the order given."""
    if not all(0 <= p <= 1 for p in p_values):
        raise ValueError("p-values must lie between 0 and 1")
    # statsmodels' own runs the garbage collector at each call, which takes up to a second in a loaded process.
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=lambda index: p_values[index])):
        adjusted[index] = highest = max(highest, min(1.0, float(p_values[index]) * (len(p_values) - rank)))
    return adjusted


def cohen_kappa(confusion_matrix: Sequence[Sequence[int]]) -> float:
    """Cohen's kappa. It is NaN where it is undefined: no cases, or both raters always chose the same one class."""
    return cohen_kappa_interval(confusion_matrix)[0]


def cohen_kappa_interval(confusion_matrix: Sequence[Sequence[int]]) -> tuple[float, float, float]:
    """Kappa and the ends of its large-sample 95% interval, clipped to [-1, 1]."""
    import numpy as np
    from statsmodels.stats.inter_rater import cohens_kappa

    table = np.asarray(confusion_matrix, dtype=float)
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise ValueError("the confusion matrix must be square")
    if table.diagonal().max() == table.sum():
        return math.nan, math.nan, math.nan
    with np.errstate(all="ignore"):
        result = cohens_kappa(table)
    low, high = np.clip([result.kappa_low, result.kappa_upp], -1, 1)
    return float(result.kappa), float(low), float(high)


def merge_classes(confusion_matrix: Sequence[Sequence[int]], groups: Sequence[Sequence[int]]) -> list[list[int]]:
    """The confusion matrix of a coarser scheme, whose classes are `groups` of the present ones, by position."""
    if sorted(index for group in groups for index in group) != list(range(len(confusion_matrix))):
        raise ValueError("each class must be in exactly one group")
    return [[sum(confusion_matrix[i][j] for i in rows for j in columns) for columns in groups] for rows in groups]


@dataclass(frozen=True)
class Paired:
    """Two sets of trials, over those that both have scored."""

    both: int
    only_first: int
    only_second: int
    neither: int

    @property
    def n(self) -> int:
        return self.both + self.only_first + self.only_second + self.neither

    @property
    def p(self) -> float:
        return mcnemar_exact(self.only_first, self.only_second)


def shared_trials(trials: Sequence[Trials]) -> list[list[bool]]:
    """A row for each item that all have scored, with a column for each set of trials."""
    rows = ([each.get(name) for each in trials] for name in (trials[0] if trials else ()))
    return [[bool(trial) for trial in row] for row in rows if None not in row]


def pair_up(first: Trials, second: Trials) -> Paired:
    counts = Counter(map(tuple, shared_trials([first, second])))
    return Paired(counts[True, True], counts[True, False], counts[False, True], counts[False, False])


def won_alone(first: Trials, second: Trials) -> tuple[str, ...]:
    """The trials that succeeded in `first`, and were scored and failed in `second`."""
    return tuple(name for name, result in first.items() if (result, second.get(name)) == (True, False))


def cochran_q(successes: Sequence[Sequence[int]]) -> tuple[float, int, float]:
    """Q, its degrees of freedom and its p-value, from a row of 0 or 1 for each item with a column for each model.

    Where the models agree on every item, Q is 0 and p is 1.
    """
    widths = {len(row) for row in successes}
    if len(widths) != 1 or min(widths) < 2 or any(value not in (0, 1) for row in successes for value in row):
        raise ValueError("Cochran's Q needs one or more items, each with a 0 or 1 for the same two or more models")
    freedom = widths.pop() - 1
    if all(len(set(row)) == 1 for row in successes):
        return 0.0, freedom, 1.0
    from statsmodels.stats.contingency_tables import cochrans_q

    result = cochrans_q([[int(value) for value in row] for row in successes])
    return float(result.statistic), freedom, float(result.pvalue)


def pass_at_k(successes: int, n: int, k: int) -> float:
    """The chance that at least one of k repeats succeeds, estimated without bias from one item's n repeats."""
    return 1 - all_of_k(n - successes, n, k)


def all_of_k(successes: int, n: int, k: int) -> float:
    """The chance that each of k repeats succeeds, estimated without bias from one item's n repeats."""
    if not (0 <= successes <= n and 1 <= k <= n):
        raise ValueError(f"successes must lie between 0 and n, and k between 1 and n, but n is {n} and k is {k}")
    return math.comb(successes, k) / math.comb(n, k)


@dataclass(frozen=True)
class Repeats:
    """Counts of the `n` items that all `k` rounds scored. A repeat is never counted as a new item."""

    k: int
    n: int
    per_round: tuple[int, ...]
    at_least_once: int
    every_time: int

    @property
    def flips(self) -> int:
        return self.at_least_once - self.every_time


def over_repeats(rounds: Sequence[Trials]) -> Repeats:
    rows = shared_trials(rounds)
    per_round = tuple(sum(row[column] for row in rows) for column in range(len(rounds)))
    return Repeats(len(rounds), len(rows), per_round, sum(map(any, rows)), sum(map(all, rows)))
