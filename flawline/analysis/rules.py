"""The data checks that only analysis has."""

from collections.abc import Sequence
from typing import Any

from flawline.analysis._hard.judging import is_hard, is_told_from_truth
from flawline.analysis.diagnosis import indistinct_mistakes
from flawline.analysis.grading import FAILURE
from flawline.analysis.items import Key, brief_of, key_of
from flawline.analysis.values import leaves
from flawline.checks import Rule
from flawline.records import Case, Item


def _has_usable_key(items: Sequence[Item]) -> dict[str, float]:
    usable: dict[str, float] = {}
    for item in items:
        key, brief = key_of(item), brief_of(item)
        asked = {f"{file}:{column}" for file, columns in brief.tables.items() for column in columns}
        usable[item.id] = bool(key.checks) and all(
            (check.name in asked or f"- {check.name} (" in brief.instruction)
            and None not in leaves(key.expected.get(check.name))
            for check in key.checks
        )
    return usable


def _indistinct(items: Sequence[Item]) -> dict[str, float]:
    return {item.id: _count_indistinct(key_of(item)) for item in items}


def _count_indistinct(key: Key) -> int:
    """The oversights of a hard task share a label, and so need differ only from the truth."""
    if is_hard(key):
        return sum(not is_told_from_truth(mistake, key) for mistake in key.mistakes.values())
    return len(indistinct_mistakes(key))


def _labels_of_failures(cases: Sequence[Case]) -> dict[str, float]:
    return {case.item.id: len(case.labels) for case in cases if case.outcome == FAILURE}


def _has_sandbox(cases: Sequence[Case]) -> dict[str, float]:
    return {case.item.id: case.reply.detail.get("ending") != "sandbox_fault" for case in cases}


RULES: tuple[Rule[Any], ...] = (
    Rule(
        "usable_keys",
        "items",
        "error",
        "Each check has a finite answer, and the instruction asks for it.",
        "items check something that has no answer or is not asked for",
        _has_usable_key,
        least=1,
    ),
    Rule(
        "mistakes_distinct",
        "items",
        "error",
        "Each known mistake gives other values than the truth and the other mistakes.",
        "items have mistakes that cannot be told apart, so that a cause could be misnamed",
        _indistinct,
        most=0,
    ),
    Rule(
        "sandbox_worked",
        "replies",
        "warning",
        "The sandbox ran every piece of code.",
        "episodes are not scored because the sandbox failed; the error of each reply says how",
        _has_sandbox,
        least=1,
    ),
    Rule(
        "failures_explained",
        "labels",
        "error",
        "Each failure has a label.",
        "failures have no label",
        _labels_of_failures,
        least=1,
    ),
)
