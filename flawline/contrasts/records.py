"""What is compared."""

from collections.abc import Mapping
from dataclasses import dataclass

from flawline.benchmark import Metric
from flawline.report.content import Evaluation
from flawline.stats import Trials


@dataclass(frozen=True)
class Side:
    model: str
    variant: str
    round: str


@dataclass(frozen=True)
class Contrast:
    """Two collections on one rate. With no `split`, it holds on each."""

    benchmark: str
    split: str | None
    metric: str
    first: Side
    second: Side


@dataclass(frozen=True)
class Declared:
    name: str
    contrast: Contrast
    declared_at: str
    withdrawn_at: str | None = None


@dataclass(frozen=True)
class RestrictedMetric(Metric):
    """The metric `restricts`, over the trials that meet a condition. A contrast of that one is repeated on this."""

    restricts: str = ""


@dataclass(frozen=True)
class PartMetric(Metric):
    """A rate over a part of a split, on which models and repeats are compared although it is not summarised."""


@dataclass(frozen=True)
class Scored:
    """A collection, with the trials behind each of its rates that is current."""

    evaluation: Evaluation
    trials: Mapping[str, Trials]

    @property
    def side(self) -> Side:
        return Side(self.evaluation.model, self.evaluation.variant, self.evaluation.round)
