"""Which rounds stand on a leaderboard, in what order, and above which floor."""

import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from flawline.benchmark import Metric
from flawline.report.content import Evaluation, SplitReport

LEAST_COVERAGE = 0.8
"""Below it, the items that were scored may be quite unlike the rest, so the score is shown and not ranked."""
_NIGHT = re.compile(r"nightly-(\d{4}-\d\d-\d\d)")


def night_of(round: str) -> date | None:
    try:
        return date.fromisoformat(match[1]) if (match := _NIGHT.fullmatch(round)) else None
    except ValueError:
        return None


def by_way_of_asking(evaluations: Sequence[Evaluation]) -> dict[tuple[str, str], list[Evaluation]]:
    rounds = defaultdict(list)
    for each in evaluations:
        rounds[each.model, each.variant].append(each)
    return rounds


def standing_round(rounds: Sequence[Evaluation]) -> Evaluation:
    """The newest of the current, whole rounds. The first of numbered repeats stands for them, and never the best."""

    def fitness(each: Evaluation) -> tuple[bool, bool, bool, float]:
        coverage = next((score.coverage for score in each.scores.values() if score.coverage is not None), 1)
        is_current = len(each.stale) < len(each.scores)
        return coverage >= LEAST_COVERAGE, is_current, not each.is_partial, min(coverage, LEAST_COVERAGE)

    def age(each: Evaluation) -> tuple[str, str]:
        night, started = night_of(each.round), each.logbook[0].started_at
        return night.isoformat() if night else started[:10], started

    best = max(map(fitness, rounds))
    fit = [each for each in rounds if fitness(each) == best]
    newest = max(fit, key=age)
    repeats = [each for each in fit if each.round.isdecimal()]
    return min(repeats, key=lambda each: int(each.round)) if newest.round.isdecimal() else newest


def without_old_nights(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    """What is analysed in full, so that a night's report does not grow with the history."""
    kept = set()
    for rounds in by_way_of_asking(evaluations).values():
        nights = [each for each in rounds if night_of(each.round)]
        kept |= {id(standing_round(rounds)), id(max(nights, key=lambda each: each.round, default=None))}
    return [each for each in evaluations if not night_of(each.round) or id(each) in kept]


def metrics_of(split: SplitReport) -> list[Metric]:
    """The headline is first: the benchmark's own, unless no model has a value for it and one has for another."""
    models = [each for each in split.evaluations if not each.is_baseline] or split.evaluations
    present = [m for m in split.benchmark.metrics if any(m.name in each.scores for each in split.evaluations)]
    shown = [metric for metric in present if metric.is_summarised] or present
    headline = next((m for m in shown if any(value_of(each, m) is not None for each in models)), shown[0])
    return [headline, *(metric for metric in shown if metric is not headline)]


def value_of(each: Evaluation, metric: Metric) -> float | None:
    return each.scores[metric.name].value if metric.name in each.scores else None


def has_low_coverage(each: Evaluation, metric: Metric) -> bool:
    coverage = each.scores[metric.name].coverage if metric.name in each.scores else None
    return coverage is not None and coverage < LEAST_COVERAGE


def _can_be_ranked(each: Evaluation, metric: Metric) -> bool:
    return metric.name not in each.stale and value_of(each, metric) is not None and not has_low_coverage(each, metric)


def merit(each: Evaluation, metric: Metric) -> float:
    """Higher is better, whichever way the metric runs."""
    value = value_of(each, metric)
    return float("-inf") if value is None else value if metric.is_higher_better else -value


def leaderboard(split: SplitReport) -> list[Evaluation]:
    """Models by their headline score, then partial runs, thinly covered ones, stale ones and baselines."""
    metric = metrics_of(split)[0]
    return sorted(
        map(standing_round, by_way_of_asking(split.evaluations).values()),
        key=lambda each: (
            each.is_baseline,
            metric.name in each.stale,
            value_of(each, metric) is None,
            has_low_coverage(each, metric),
            each.is_partial,
            -merit(each, metric),
        ),
    )


def contenders(board: Sequence[Evaluation], metric: Metric) -> list[Evaluation]:
    """The models that can be ranked. Partial runs are, only where no current run was asked the whole split."""
    current = [each for each in board if not each.is_baseline and metric.name not in each.stale]
    whole = [each for each in current if not each.is_partial]
    return [each for each in whole or current if _can_be_ranked(each, metric)]


def _ranks(values: Mapping[str, float | None]) -> dict[str, int]:
    """Higher is better, and equal values share a place."""
    known = {name: value for name, value in values.items() if value is not None}
    return {name: 1 + sum(other > value for other in known.values()) for name, value in known.items()}


def floor_of(board: Sequence[Evaluation], metric: Metric) -> Evaluation | None:
    """The baseline that gets most without doing the work."""
    baselines = [each for each in board if each.is_baseline and _can_be_ranked(each, metric)]
    return max(baselines, key=lambda each: (not each.is_partial, merit(each, metric)), default=None)


def commands(split: SplitReport, runs: Sequence[tuple[Evaluation, int]]) -> list[str]:
    """The fewest commands that repeat these runs, each given with the number of items that it asked for."""
    models: dict[tuple[str, ...], list[Evaluation]] = defaultdict(list)
    for each, items in runs:
        limit = ("--limit", str(items)) if each.is_partial else ()
        models["--variant", each.variant, "--round", each.round, *limit].append(each)
    lines = []
    for options, group in models.items():
        named = [each.model for each in group if not each.is_baseline] or ["baselines"]
        chosen = [word for model in named for word in ("--model", model)]
        lines.append(shlex.join(["flawline", "run", split.benchmark.name, "--split", split.split, *chosen, *options]))
    return lines
