"""The few numbers that other pages need of a run, which are kept so that its replies are read only once."""

from collections import Counter
from dataclasses import dataclass, field

from flawline.benchmark import Benchmark
from flawline.records import NOT_SCORED, Json
from flawline.report._trials import pack_trials
from flawline.report.content import Evaluation
from flawline.report.standing import night_of
from flawline.review.agreement import reviews_of


@dataclass(frozen=True)
class Tally:
    items: int
    outcomes: dict[str, int]
    failure_labels: dict[str, int]
    """The number of failed replies that have each label, commonest first."""
    causes: dict[str, int]
    """The same, of each reply's first label alone: the later ones only describe it further."""
    reviewed_items: int = field(default=0, kw_only=True)
    cost_usd: float | None
    judging_usd: float | None
    model_versions: list[str]
    reviews: list[tuple[str, str | None, str]]
    """For each verdict that a person reviewed: who, what the judges had said, and what the person did."""
    trials: Json | None = None
    """Of a model's night: what later nights are tested against."""


def tally_of(benchmark: Benchmark, each: Evaluation) -> Tally:
    failed = [case for case in each.cases if case.outcome != NOT_SCORED and not benchmark.is_correct(case.outcome)]
    named = (name for case in failed for name in dict.fromkeys(label.label for label in case.labels))
    labels = Counter(name for name in named if name not in benchmark.marks)
    judging = list(each.judging_costs.values())
    return Tally(
        items=len(each.cases),
        outcomes=dict(Counter(case.outcome for case in each.cases)),
        failure_labels=dict(labels.most_common()),
        causes=dict(Counter(case.labels[0].label for case in failed if case.labels)),
        reviewed_items=sum(bool(reviews_of(case)) for case in each.cases),
        cost_usd=each.cost_usd,
        judging_usd=None if None in judging else sum(cost or 0.0 for cost in judging),
        model_versions=sorted({call.model_version for call in each.calls.values() if call.model_version}),
        reviews=[(r.by, r.judges_said, r.verdict) for case in each.cases for r in reviews_of(case)],
        trials=pack_trials(benchmark, each) if night_of(each.round) and not each.is_baseline else None,
    )
