"""What a report is made from, and the blocks in which a benchmark adds analyses of its own. All text is plain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flawline.benchmark import Benchmark
from flawline.checks import Finding
from flawline.records import Score
from flawline.report._blocks import Block, Contrast, Figure, Paragraph, Section, Table, Verbatim
from flawline.report._cells import Linked, Numeric, Pooled
from flawline.report._evaluation import Call, Evaluation, LogbookEntry

__all__ = [
    "AuditReport",
    "AuditedTask",
    "Block",
    "Call",
    "Contrast",
    "Evaluation",
    "Figure",
    "Linked",
    "LogbookEntry",
    "Numeric",
    "Paragraph",
    "Pooled",
    "Section",
    "SplitReport",
    "Table",
    "Verbatim",
]


@dataclass(frozen=True)
class SplitReport:
    benchmark: Benchmark
    split: str
    dataset_hash: str
    source: str
    items: int
    checks: Mapping[str, Finding]
    evaluations: Sequence[Evaluation]


@dataclass(frozen=True)
class AuditedTask:
    """`verdict` is needs_input, not_audited, awaiting_confirmation, flawed or clean. `summary` is one sentence, or
    empty if the blocks open with one.

    A public report leaves out `summary` and `blocks`, which may quote the task, and `kinds` until they are confirmed.
    """

    task_id: str
    verdict: str
    summary: str = ""
    blocks: Sequence[Block] = ()
    kinds: Sequence[str] = ()
    """The kinds of flaw that were proved, by which the tasks can be filtered."""
    note: str = ""
    """Shown beside its name in the list, in place of the kinds. A public report leaves it out."""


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
    verdict_titles: Mapping[str, str] = field(default_factory=dict)
    """For an audit that has verdicts of its own, as a list of suspect keys does."""
    corrected: Mapping[str, Score] = field(default_factory=dict)
    """By a run's title, its headline with the corrections that people have made to the split."""
    headline: str = ""
    """What it found, in one sentence that names no task."""
    kind_titles: Mapping[str, str] = field(default_factory=dict)
    """The tasks' `kinds` in a reader's words."""
