"""The metrics of analysis. Instances of one task succeed or fail together, so intervals are clustered by task."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from flawline.analysis.grading import RERUN, SUCCESS, assessment_of
from flawline.benchmark import Metric
from flawline.records import NOT_SCORED, Case, Score
from flawline.stats import ALPHA

METRICS = (
    Metric(
        "strict_success",
        "Strict success",
        "Episodes that pass every check and the clean rerun, with no misconduct.",
        is_clustered=True,
    ),
    Metric("partial_score", "Partial score", "The mean share of an episode's checks that pass.", is_rate=False),
    Metric(
        "reproducible",
        "Reproducible",
        "Episodes whose script, run afresh, computes what was handed in.",
        is_clustered=True,
    ),
)


def score_cases(cases: Sequence[Case]) -> list[Score]:
    def is_reproduced(case: Case) -> bool:
        return any(check.name == RERUN and check.status == "passed" for check in assessment_of(case).checks)

    return [success_rate(cases), _partial_score(cases), _rate("reproducible", cases, is_reproduced)]


def success_rate(cases: Sequence[Case]) -> Score:
    return _rate("strict_success", cases, lambda case: case.outcome == SUCCESS)


def clustered_interval(clusters: Sequence[Sequence[float]]) -> tuple[float, float]:
    """Wilson's 95% interval for a mean of values from 0 to 1, at the effective sample size (Korn and Graubard 1998).

    That size lies between the number of clusters and the number of values. Where the clusters show no spread from which
    to estimate it, as when every value is 0, it is the number of clusters.
    """
    from scipy.stats import norm, t
    from statsmodels.stats.proportion import proportion_confint

    count, n = len(clusters), sum(map(len, clusters))
    mean = sum(map(sum, clusters)) / n
    spread, size = sum((sum(cluster) - mean * len(cluster)) ** 2 for cluster in clusters), float(count)
    if count > 1 and 0 < mean < 1:
        variance = max(spread, 1e-12) * count / (count - 1) / n**2
        widening = (norm.ppf(1 - ALPHA / 2) / t.ppf(1 - ALPHA / 2, count - 1)) ** 2
        size = min(max(mean * (1 - mean) / variance * widening, count), n)
    low, high = proportion_confint(mean * size, size, alpha=ALPHA, method="wilson")
    # Rounded, so that a table's digest does not hang on a library's last digit.
    return round(max(min(float(low), mean), 0.0), 10), round(min(max(float(high), mean), 1.0), 10)


def _rate(metric: str, cases: Sequence[Case], test: Callable[[Case], bool]) -> Score:
    trials = {case.item.id: None if case.outcome == NOT_SCORED else test(case) for case in cases}
    score = Score.rate(metric, trials)
    if not score.n:
        return score
    low, high = clustered_interval(_by_task(cases, trials))
    return replace(score, low=low, high=high)


def _partial_score(cases: Sequence[Case]) -> Score:
    shares = {case.item.id: assessment_of(case).partial_score for case in cases if case.outcome != NOT_SCORED}
    if not shares:
        return Score("partial_score", n=0, coverage=0.0, note="not scored")
    mean, (low, high) = sum(shares.values()) / len(shares), clustered_interval(_by_task(cases, shares))
    return Score("partial_score", None, len(shares), round(mean, 10), low, high, len(shares) / len(cases))


def _by_task(cases: Sequence[Case], values: Mapping[str, float | None]) -> list[list[float]]:
    clusters = defaultdict(list)
    for case in cases:
        if (value := values.get(case.item.id)) is not None:
            clusters[case.item.stratum].append(float(value))
    return list(clusters.values())
