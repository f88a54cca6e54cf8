"""One collection as a report sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flawline.checks import Finding
from flawline.records import Case, Json, Score


@dataclass(frozen=True)
class Call:
    """How one item was asked. None means unknown."""

    prompt: str | None
    reasoning: str | None
    calls: int
    cost_usd: float | None
    latency_s: float | None
    input_tokens: int | None
    output_tokens: int | None
    model_version: str | None
    asked_at: str | None


@dataclass(frozen=True)
class LogbookEntry:
    started_at: str
    items: int
    settings: Json
    is_superseded: bool


@dataclass(frozen=True)
class Evaluation:
    """One collection. `stale` gives the reason for each metric that is not current.

    `cases`, `calls` and the scores' `trials` may be read from disk on first use.
    """

    split: str
    model: str
    variant: str
    round: str
    is_baseline: bool
    is_partial: bool
    judge: str | None
    is_self_judged: bool
    scores: Mapping[str, Score]
    stale: Mapping[str, str]
    cases: Sequence[Case]
    calls: Mapping[str, Call]
    judging_costs: Mapping[str, float | None]
    checks: Mapping[str, Finding]
    logbook: Sequence[LogbookEntry]
    """The collection itself, then those that it replaced."""
    split_sizes: Mapping[str, int] = field(default_factory=dict)
    """The number of items in each of the benchmark's frozen splits."""
    key_checks: Mapping[str, Finding] = field(default_factory=dict)
    """What outside software made of the split's keys, when it was frozen."""
    panel: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The judges that were asked."""
    version: str = ""
    """A digest that changes whenever anything above does. Pages are drawn again only then."""
    shared_usd: Mapping[str, float] = field(default_factory=dict)
    """By role, `answer` or `judge`: the part of its cost that another run of the split counts too."""
    conditions: Mapping[str, str] | None = None
    """Digests of how it was asked and judged, under `asking` and `judging`. Nights are compared only where they agree.

    It is empty if the run's tables are not sound. If it is None, `settings` and `judge` decide.
    """

    @property
    def title(self) -> str:
        return f"{self.model} · {self.variant} · round {self.round}"

    @property
    def settings(self) -> Json:
        return self.logbook[0].settings

    @property
    def cost_usd(self) -> float | None:
        """Of the model's own calls that were answered."""
        answered = [case for case in self.cases if case.reply.status not in ("error", "too_long", "not_asked")]
        costs = [self.calls[case.item.id].cost_usd for case in answered]
        return None if None in costs else sum(cost or 0.0 for cost in costs)
