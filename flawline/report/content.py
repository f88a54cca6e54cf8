"""What a report is made from, and the blocks in which a benchmark adds analyses of its own. All text is plain."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from flawline.checks import Finding
from flawline.records import Case, Json, Score

if TYPE_CHECKING:
    from flawline.benchmark import Benchmark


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


@dataclass(frozen=True)
class SplitReport:
    benchmark: "Benchmark"
    split: str
    dataset_hash: str
    source: str
    items: int
    checks: Mapping[str, Finding]
    evaluations: Sequence[Evaluation]


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str


@dataclass(frozen=True)
class Verbatim:
    """Code, a command or a quoted passage."""

    kind: ClassVar[str] = "verbatim"
    caption: str
    text: str


class Linked(str):
    """A cell that leads to the items behind it, given as cases or by the ids of items or their groups."""

    evaluation: Evaluation
    trials: frozenset[str]

    def __new__(cls, text: object, evaluation: Evaluation, behind: Iterable[Case | str]) -> "Linked":
        cell = super().__new__(cls, text)
        cell.evaluation = evaluation
        cell.trials = frozenset(each if isinstance(each, str) else each.item.id for each in behind)
        return cell


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    """`svg` is markup, and must come from `flawline.report.charts.to_figure`, which escapes the text in it."""

    kind: ClassVar[str] = "figure"
    caption: str
    svg: str


@dataclass(frozen=True)
class Contrast:
    """Two texts side by side, with the words in which they differ marked if `marks_changes`."""

    kind: ClassVar[str] = "contrast"
    captions: tuple[str, str]
    texts: tuple[str, str]
    marks_changes: bool = False


Block = Paragraph | Verbatim | Table | Figure | Contrast


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    is_public: bool = False
    """Set it if the blocks hold no item's id, text or key, and no reply. `report --public` leaves out the others,
    and every `Verbatim` and `Contrast`."""


@dataclass(frozen=True)
class AuditedTask:
    """`verdict` is needs_input, not_audited, awaiting_confirmation, flawed or clean. `summary` is one sentence.

    A public report leaves out `summary` and `blocks`, which may quote the task, and `kinds` until they are confirmed.
    """

    task_id: str
    verdict: str
    summary: str = ""
    blocks: Sequence[Block] = ()
    kinds: Sequence[str] = ()
    """The kinds of flaw that were proved, by which the tasks can be filtered."""


@dataclass(frozen=True)
class AuditReport:
    """One suite's audit. `state` is a sentence, which also stands beside the scores if the suite is our own split.

    `sections` are about the whole suite.
    """

    suite: str
    state: str
    verdict_counts: Mapping[str, int]
    tasks: Sequence[AuditedTask]
    sections: Sequence[Section] = ()
    benchmark: str | None = None
    split: str | None = None
    dataset_hash: str | None = None
    """Of our own split as it was audited, or of an outside suite's tasks."""
    flawed_item_ids: Sequence[str] = ()
    """The items of our own split whose flaw a named person has confirmed."""
    command: str = ""
    """The command that repeats the audit."""
    checks: Mapping[str, Finding] = field(default_factory=dict)
