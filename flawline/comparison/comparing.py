"""What differs between two collections, and whether it is more than chance."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from flawline.benchmark import Metric
from flawline.comparison._clusters import Clustered, pair_scores
from flawline.comparison.choosing import Match
from flawline.comparison.paired import difference_of, interval_of, trials_to_settle
from flawline.errors import RefusedInput, suggest
from flawline.records import NOT_SCORED, Case
from flawline.stats import ALPHA, Paired, holm


@dataclass(frozen=True)
class Change:
    item_id: str
    outcomes: tuple[str, str]
    labels: tuple[list[str], list[str]]


@dataclass(frozen=True)
class Difference:
    """B's rate less A's. `p_adjusted` allows for all the tests of one command, by Holm's method."""

    metric: Metric
    paired: Paired
    unpaired: int
    difference: float
    low: float
    high: float
    p_adjusted: float
    items_to_settle: int | None
    """The size of a split of this make-up. A metric may count only some of its items, or count them in pairs."""

    @property
    def rates(self) -> tuple[float, float]:
        paired = self.paired
        return (paired.both + paired.only_first) / paired.n, (paired.both + paired.only_second) / paired.n

    @property
    def verdict(self) -> str:
        """Of B: better, worse or open."""
        if self.p_adjusted >= ALPHA:
            return "open"
        return "better" if (self.difference > 0) == self.metric.is_higher_better else "worse"


@dataclass(frozen=True)
class Comparison:
    """`changes` and `labels` are of the items that both sides have scored."""

    match: Match
    differences: list[Difference]
    changes: list[Change]
    labels: dict[str, tuple[int, int]]


def compare(matches: Sequence[Match], metric_names: Sequence[str] = ()) -> list[Comparison]:
    """With no metric named, the headline."""
    known = {metric.name for match in matches for metric in match.split.benchmark.metrics}
    for name in set(metric_names) - known:
        raise RefusedInput(f"There is no metric {name!r}.{suggest(name, known)}")
    tests = [(match, m, _pair(match, m)) for match in matches for m in _metrics(match, metric_names)]
    adjusted = holm([paired.p for _, _, paired in tests])
    differences: dict[int, list[Difference]] = {}
    for (match, metric, paired), p in zip(tests, adjusted, strict=True):
        asked = {*match.first.scores[metric.name].trials, *match.second.scores[metric.name].trials}
        needed = _items_to_settle(match, metric, paired, ALPHA / len(tests)) if p >= ALPHA else None
        differences.setdefault(id(match), []).append(
            Difference(metric, paired, len(asked) - paired.n, difference_of(paired), *interval_of(paired), p, needed)
        )
    return [
        Comparison(match, differences[id(match)], *_changes(match)) for match in matches if id(match) in differences
    ]


def _items_to_settle(match: Match, metric: Metric, paired: Paired, alpha: float) -> int | None:
    if isinstance(paired, Clustered):
        return None  # That takes more tasks, and a fresh split has the same ones.
    trials = trials_to_settle(paired, alpha)
    return trials and math.ceil(trials * len(match.first.cases) / len(match.first.scores[metric.name].trials))


def _metrics(match: Match, names: Sequence[str]) -> list[Metric]:
    metrics = match.split.benchmark.metrics
    if names:
        return [metric for metric in metrics if metric.name in names]
    return [next((m for m in metrics if m.name in match.first.scores and m.name in match.second.scores), metrics[0])]


def _pair(match: Match, metric: Metric) -> Paired:
    place, sides = f"{match.split.benchmark.name} {match.split.split}", (match.first, match.second)
    if not metric.is_rate:
        raise RefusedInput(f"{metric.name} is not a rate, so it has no paired test.")
    for each in sides:
        score = each.scores.get(metric.name)
        if metric.name in each.stale:
            raise RefusedInput(
                f"{place}, {each.title}: the score is stale, because {each.stale[metric.name]}. `flawline report` "
                "rebuilds tables, and repeating the run asks again. --split and --variant narrow the comparison."
            )
        if score is None or score.value is None:
            raise RefusedInput(
                f"{place}, {each.title}: {metric.name} has no value ({(score and score.note) or 'no items'})."
            )
    paired = pair_scores(*sides, metric)
    if not paired.n:
        raise RefusedInput(f"{place}: no item was scored for both {sides[0].title} and {sides[1].title}.")
    return paired


def _labels(case: Case) -> list[str]:
    return list(dict.fromkeys(label.label for label in case.labels))


def _changes(match: Match) -> tuple[list[Change], dict[str, tuple[int, int]]]:
    others = {case.item.id: case for case in match.second.cases if case.outcome != NOT_SCORED}
    pairs = [(c, others[c.item.id]) for c in match.first.cases if c.outcome != NOT_SCORED and c.item.id in others]
    changes = [
        Change(one.item.id, (one.outcome, other.outcome), (_labels(one), _labels(other)))
        for one, other in pairs
        if one.outcome != other.outcome or set(_labels(one)) != set(_labels(other))
    ]
    changes.sort(key=lambda change: change.outcomes[0] == change.outcomes[1])
    first, second = (Counter(label for pair in pairs for label in _labels(pair[side])) for side in (0, 1))
    moved = sorted(first.keys() | second.keys(), key=lambda label: (-abs(second[label] - first[label]), label))
    return changes, {label: (first[label], second[label]) for label in moved if first[label] != second[label]}
