"""Intervals and tests. scipy and statsmodels are imported on first use, because they are slow to load."""

import math
from collections.abc import Sequence

ALPHA = 0.05


def wilson(successes: int, n: int) -> tuple[float, float]:
    """The 95% Wilson score interval. With no trials it is (0, 1)."""
    if not 0 <= successes <= n:
        raise ValueError(f"successes must lie between 0 and n, but {successes} of {n} was given")
    if n == 0:
        return 0.0, 1.0
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(successes, n, alpha=ALPHA, method="wilson")
    return 0.0 if successes == 0 else float(low), 1.0 if successes == n else float(high)


def mcnemar_exact(only_first: int, only_second: int) -> float:
    """Two-sided exact p-value from the counts of items that only one of two models got right."""
    if only_first < 0 or only_second < 0:
        raise ValueError(f"counts cannot be negative, but {only_first} and {only_second} were given")
    from statsmodels.stats.contingency_tables import mcnemar

    return float(mcnemar([[0, only_first], [only_second, 0]], exact=True).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm-adjusted p-values, in the order given."""
    if len(p_values) == 0:
        return []
    from statsmodels.stats.multitest import multipletests

    return [float(p) for p in multipletests(p_values, method="holm")[1]]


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
