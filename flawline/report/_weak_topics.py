"""The topics on which a model fails more often than elsewhere, by more than chance."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flawline.benchmark import Benchmark
from flawline.records import NOT_SCORED, Case
from flawline.report.content import Evaluation
from flawline.stats import holm


@dataclass(frozen=True)
class Topic:
    """One run's scored cases of one topic. `p` is corrected for all `tests` of every run."""

    name: str
    cases: Sequence[Case]
    p: float
    tests: int


def weakest_topics(benchmark: Benchmark, runs: Sequence[Evaluation]) -> list[Topic | None]:
    """For each run, the topic with the least p, which may be chance. None if it has under two topics."""
    by_run = [_by_topic(benchmark, run) for run in runs]
    raw = {(place, name): p for place, topics in enumerate(by_run) for name, p in _p_values(benchmark, topics).items()}
    adjusted = dict(zip(raw, holm(list(raw.values())), strict=True))
    weakest: list[Topic | None] = []
    for place, topics in enumerate(by_run):
        if len(topics) < 2:
            weakest.append(None)
            continue
        _, name = min((raw[place, name], name) for name in topics)
        weakest.append(Topic(name, topics[name], adjusted[place, name], len(raw)))
    return weakest


def _by_topic(benchmark: Benchmark, run: Evaluation) -> dict[str, list[Case]]:
    """A group is kept whole, under its first item's topic."""
    topics, of_group = defaultdict(list), {}
    for case in run.cases:
        if case.outcome != NOT_SCORED:
            if case.item.group not in of_group:
                of_group[case.item.group] = benchmark.topic_of(case.item)
            topics[of_group[case.item.group]].append(case)
    return topics


def _p_values(benchmark: Benchmark, topics: Mapping[str, Sequence[Case]]) -> dict[str, float]:
    if len(topics) < 2:
        return {}
    counts = {name: _groups(benchmark, cases) for name, cases in topics.items()}
    totals: Counter[tuple[int, bool]] = Counter()
    for count in counts.values():
        totals.update(count)
    # Many small topics have the same counts, and so the same p.
    shapes = {name: frozenset(count.items()) for name, count in counts.items()}
    p_of = {shape: _chance_of(Counter(dict(shape)), totals) for shape in set(shapes.values())}
    return {name: p_of[shape] for name, shape in shapes.items()}


def _groups(benchmark: Benchmark, cases: Sequence[Case]) -> Counter[tuple[int, bool]]:
    """The number of groups, by their size and whether any of their items failed."""
    sizes = Counter(case.item.group for case in cases)
    failed = {case.item.group for case in cases if not benchmark.is_correct(case.outcome)}
    return Counter((size, group in failed) for group, size in sizes.items())


def _chance_of(own: Counter[tuple[int, bool]], totals: Counter[tuple[int, bool]]) -> float:
    """Of as many failed groups or more, if failures fell on topics at random: Fisher's one-sided exact test.

    A pair has two chances to fail, so it is weighed only against other pairs.
    """
    import numpy as np
    from scipy.stats import hypergeom

    chances, failures = np.ones(1), 0
    for size in {size for size, _ in own}:
        drawn, all_failed = own[size, True] + own[size, False], totals[size, True]
        of_size = hypergeom.pmf(np.arange(drawn + 1), all_failed + totals[size, False], all_failed, drawn)
        chances = np.convolve(chances, of_size)
        failures += own[size, True]
    return min(float(chances[failures:].sum()), 1.0)
