"""Paired trials that succeed or fail in clusters, as the instances of one task do."""

from collections import defaultdict
from dataclasses import astuple, dataclass

from flawline.benchmark import Metric
from flawline.report.content import Evaluation
from flawline.stats import Paired, pair_up


@dataclass(frozen=True)
class Clustered(Paired):
    """The counts of all the trials, and those of each cluster."""

    clusters: tuple[Paired, ...]

    @classmethod
    def of(cls, clusters: list[Paired]) -> "Clustered":
        both, only_first, only_second, neither = map(sum, zip((0, 0, 0, 0), *map(astuple, clusters), strict=True))
        return cls(both, only_first, only_second, neither, tuple(cluster for cluster in clusters if cluster.n))

    @property
    def gains(self) -> list[int]:
        """By cluster, the second side's successes less the first's."""
        return [cluster.only_second - cluster.only_first for cluster in self.clusters]

    @property
    def p(self) -> float:
        """The exact chance of so large a total if each cluster's gain could as well be a loss.

        With one trial in each cluster this is McNemar's exact test.
        """
        chances = {0: 1.0}
        for gain in filter(None, self.gains):
            spread: dict[int, float] = defaultdict(float)
            for total, chance in chances.items():
                spread[total + gain] += chance / 2
                spread[total - gain] += chance / 2
            chances = spread
        seen = abs(sum(self.gains))
        return min(1.0, sum(chance for total, chance in chances.items() if abs(total) >= seen))

    @property
    def design_effect(self) -> float:
        """How many trials are worth one that is independent: from 1 to the mean size of a cluster.

        It is the variance that the test assumes, over the one that it would assume without clusters.
        """
        mean_size, differing = self.n / len(self.clusters), self.only_first + self.only_second
        if not differing:
            return mean_size
        return min(max(sum(gain**2 for gain in self.gains) / differing, 1.0), mean_size)


def pair_scores(first: Evaluation, second: Evaluation, metric: Metric) -> Paired:
    """The trials behind two scores, clustered by their items' stratum if the metric says so."""
    ones, others = first.scores[metric.name].trials, second.scores[metric.name].trials
    if not metric.is_clustered:
        return pair_up(ones, others)
    strata = {case.item.id: case.item.stratum for case in first.cases}
    clusters: dict[str, dict[str, bool | None]] = defaultdict(dict)
    for item_id, trial in ones.items():
        clusters[strata.get(item_id, item_id)][item_id] = trial
    return Clustered.of([pair_up(cluster, others) for cluster in clusters.values()])
