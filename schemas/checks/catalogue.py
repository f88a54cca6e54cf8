"""The checks of each table, by name. `suites.py` has their expectations, and a benchmark adds rules of its own."""

from dataclasses import dataclass
from typing import Any

from flawline.checks import Rule, Severity

LEAST_READABLE = 0.9
LEAST_UNCUT = 0.95


@dataclass(frozen=True)
class Check:
    """`problem` completes "3 of 30 ..."."""

    name: str
    severity: Severity
    description: str
    problem: str = ""

    @classmethod
    def of(cls, rule: Rule[Any]) -> "Check":
        return cls(rule.name, rule.severity, rule.description, rule.problem)


INPUTS = Check("inputs_intact", "error", "The stored data and earlier tables that this one rests on are undamaged.")
SHAPE = Check("shape", "error", "pandera: the table has its declared columns, types, ranges and unique keys.")
ONE_ROW_EACH = Check(
    "one_row_per_item",
    "error",
    "Each item that was asked for has exactly one row, and no other item has any.",
    "rows are of items that were not asked for",
)

CONTENT_CHECKS: dict[str, tuple[Check, ...]] = {
    "items": (Check("distinct_items", "warning", "No question is asked twice.", "items have a copy"),),
    "replies": (
        ONE_ROW_EACH,
        Check(
            "coverage",
            "warning",
            "Every item got a reply that can be scored.",
            "items are not scored, through a provider's error, a block, a prompt too long, or not being asked",
        ),
        Check(
            "truncation",
            "warning",
            f"At least {LEAST_UNCUT:.0%} of the replies end before the output cap and the time limit.",
            "replies were cut off by the output cap or the time limit, and count as no answer",
        ),
    ),
    "grades": (
        ONE_ROW_EACH,
        Check(
            "grades_fit_replies",
            "error",
            "Each scored reply has one of the benchmark's outcomes, and no other reply has.",
            "grades are not among the benchmark's outcomes, or do not fit the reply's status",
        ),
        Check(
            "parse_rate",
            "warning",
            f"At least {LEAST_READABLE:.0%} of the whole replies hold a readable answer.",
            "whole replies hold no readable answer",
        ),
        Check(
            "graded_without_fault",
            "warning",
            "The grader got through every reply.",
            "replies met a fault in the grader, and are not scored. Their label grader_fault says which",
        ),
    ),
    "judgements": (
        Check("judges_answered", "warning", "Every judge that was asked gave a verdict.", "judgements lack a verdict"),
    ),
    "results": (
        ONE_ROW_EACH,
        Check(
            "denominator_kept",
            "error",
            "Judging has moved no reply into or out of the denominator.",
            "results are scored where the reply is not, or the reverse",
        ),
    ),
    "labels": (
        Check(
            "labels_have_evidence",
            "error",
            "Each label has its evidence and its source, and blames the model only for a scored reply.",
            "labels lack their evidence or source, or blame a reply that is not scored",
        ),
        Check(
            "labelled_without_fault",
            "warning",
            "The rules that find causes got through every reply.",
            "labels are grader_fault: the rules failed on that reply, and it has no cause",
        ),
    ),
    "scores": (
        Check(
            "scores_consistent",
            "error",
            "Each value lies within its interval, and each rate equals its counts.",
            "scores contradict their own interval or counts",
        ),
    ),
    "audit_tasks": (Check("parts_present", "warning", "Each task has all its parts.", "tasks lack a part"),),
    "audit_verdicts": (
        Check(
            "flawed_is_signed",
            "error",
            "Each flawed verdict names the person who confirmed it.",
            "flawed tasks are called so by nobody",
        ),
        Check("none_awaiting", "warning", "No proved flaw is waiting for a person.", "tasks await confirmation"),
    ),
}

UP_TO_DATE = Check("up_to_date", "error", "The prompts, the model's settings and the judges are those of the run.")
