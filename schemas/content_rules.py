"""The rules that hold for every benchmark. A benchmark adds its own."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from flawline._faults import GRADER_FAULT, has_fault
from flawline.benchmark import Benchmark
from flawline.checks import Rule
from flawline.digests import digest
from flawline.records import NO_ANSWER, NOT_SCORED, UNSCORED_STATUSES, Case, Item, Score

LEAST_READABLE = 0.9
LEAST_UNCUT = 0.95


def rules_for(benchmark: Benchmark, stage: str) -> list[Rule[Any]]:
    """The subjects are items at `items`, scores at `scores`, and cases in between."""
    return [rule for rule in (*_COMMON, *_outcome_rules(benchmark), *benchmark.rules) if rule.stage == stage]


def _each(test: Callable[[Case], bool], among: Callable[[Case], bool] = lambda case: True) -> Any:
    return lambda cases: {case.item.id: test(case) for case in cases if among(case)}


def _is_scored(case: Case) -> bool:
    return case.reply.status not in UNSCORED_STATUSES


def _copies(items: Sequence[Item]) -> dict[str, float]:
    digests = {item.id: digest(item.inputs) for item in items}
    counts = Counter(digests.values())
    return {item_id: counts[content] for item_id, content in digests.items()}


def _is_consistent(scores: Sequence[Score]) -> dict[str, float]:
    return {
        score.metric: score.low is not None
        and score.high is not None
        and score.low - 1e-9 <= score.value <= score.high + 1e-9
        and (score.successes is None or abs(score.value * (score.n or 0) - score.successes) < 1e-6)
        for score in scores
        if score.value is not None
    }


def _outcome_rules(benchmark: Benchmark) -> list[Rule[Case]]:
    known = {NO_ANSWER, *(outcome.name for outcome in benchmark.outcomes)}

    def fits(outcome: str, case: Case) -> bool:
        return outcome in known if _is_scored(case) and not has_fault(case) else outcome == NOT_SCORED

    return [
        Rule(
            "grades_fit_replies",
            "grades",
            "error",
            "Each scored reply has one of the benchmark's outcomes, and no other reply has.",
            "grades do not fit the reply's status",
            _each(lambda case: fits(case.grade.outcome, case)),
            least=1,
        ),
        Rule(
            "denominator_kept",
            "results",
            "error",
            "Judging has moved no reply into or out of the denominator.",
            "results are scored where the reply is not, or the reverse",
            _each(lambda case: fits(case.outcome, case)),
            least=1,
        ),
    ]


_COMMON: tuple[Rule[Any], ...] = (
    Rule("distinct_items", "items", "warning", "No question is asked twice.", "items have a copy", _copies, most=1),
    Rule(
        "coverage",
        "replies",
        "warning",
        "Every item got a reply that can be scored.",
        "items are not scored, through a provider's error, a block, a prompt too long, or not being asked",
        _each(_is_scored),
        least=1,
    ),
    Rule(
        "truncation",
        "replies",
        "warning",
        f"At least {LEAST_UNCUT:.0%} of the replies end before the output cap and the time limit.",
        "replies were cut off by the output cap or the time limit, and count as no answer",
        _each(lambda case: case.reply.status == "ok", among=_is_scored),
        least=1,
        mostly=LEAST_UNCUT,
    ),
    Rule(
        "parse_rate",
        "grades",
        "warning",
        f"At least {LEAST_READABLE:.0%} of the whole replies hold a readable answer.",
        "whole replies hold no readable answer",
        _each(lambda case: case.grade.outcome != NO_ANSWER, among=lambda case: case.reply.status == "ok"),
        least=1,
        mostly=LEAST_READABLE,
    ),
    Rule(
        "graded_without_fault",
        "grades",
        "warning",
        "The grader got through every reply.",
        "replies met a fault in the grader, and are not scored. Their label grader_fault says which",
        _each(lambda case: not has_fault(case)),
        least=1,
    ),
    Rule(
        "judges_answered",
        "judgements",
        "warning",
        "Every judge that was asked gave a verdict.",
        "judged replies lack a verdict from some judge",
        _each(
            lambda case: all(j.verdict is not None for j in case.judgements), among=lambda case: bool(case.judgements)
        ),
        least=1,
    ),
    Rule(
        "labels_have_evidence",
        "labels",
        "error",
        "Each label has its evidence and its source, and blames the model only for a scored reply.",
        "labelled replies have a label without evidence or source, or are not scored",
        _each(
            lambda case: all(
                label.evidence.strip() and label.source and (_is_scored(case) or label.label == "provider_error")
                for label in case.labels
            ),
            among=lambda case: bool(case.labels),
        ),
        least=1,
    ),
    Rule(
        "labelled_without_fault",
        "labels",
        "warning",
        "The rules that find causes got through every reply.",
        "replies have no cause, through a fault in the rules. Their label grader_fault says which",
        _each(lambda case: all(each.label != GRADER_FAULT for each in case.labels), among=lambda c: not has_fault(c)),
        least=1,
    ),
    Rule(
        "scores_consistent",
        "scores",
        "error",
        "Each value lies within its interval, and each rate equals its counts.",
        "scores contradict their own interval or counts",
        _is_consistent,
        least=1,
    ),
)
