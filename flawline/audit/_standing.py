"""Which of a task's stored probings still speak, and how far a finding can move a score."""

import math
from collections.abc import Sequence

from flawline.audit.records import Claim, Probing

_REACHES = (
    "Any agent can get full reward with no work.",
    "Every right answer can lose the task.",
    "Some right answers lose the task.",
    "An agent can get full reward without the skill.",
    "One answer gets different rewards.",
    "A wrong answer that is nearly right gets full reward.",
)
"""Worst first: by the share of attempts whose grade the flaw can turn."""
_NO_WORK, _ALL_RIGHT, _SOME_RIGHT, _NO_SKILL, _UNSTEADY, _NEARLY_RIGHT = range(len(_REACHES))
_SAME_READING = 0.01


def reach_of(claim: Claim) -> int:
    """0 for the worst."""
    if claim.kind in ("score_without_work", "answer_in_environment") or claim.origin == "no_work":
        return _NO_WORK
    if claim.kind == "cannot_run":
        return _ALL_RIGHT
    if claim.kind == "tests_contradict_instruction":
        is_total = claim.ground == "wrong_key" or claim.probe in ("place", "right_answer_fails")
        return _ALL_RIGHT if is_total else _SOME_RIGHT
    return {"skill_not_tested": _NO_SKILL, "fragile_grading": _UNSTEADY}.get(claim.kind, _NEARLY_RIGHT)


def reach_in_words(claim: Claim) -> str:
    return _REACHES[reach_of(claim)]


def current_probings(probings: Sequence[Probing]) -> list[Probing]:
    """Of each model, and of none: its last whole pass, and its last pass if that was cut short. Oldest first."""
    last = {probing.model: place for place, probing in enumerate(probings)}
    whole = {each.model: place for place, each in enumerate(probings) if not (each.gap or each.obstacle)}
    return [probings[place] for place in sorted({*last.values(), *whole.values()})]


def models_behind(claim: Claim, probings: Sequence[Probing]) -> tuple[int, int]:
    """How many models give the answer that `claim` sets against an item's key, and how many give the key's."""
    backers, others = set(), set()
    for probing in probings:
        source = probing.model_source or probing.model
        if any(_is_same_reading(claim, each) for each in probing.claims):
            backers.add(source)
        elif claim.relies_on and probing.measures.get(claim.relies_on[-1]):
            others.add(source)
    return len(backers), len(others)


def _is_same_reading(first: Claim, second: Claim) -> bool:
    if first.probe != second.probe or first.reading.keys() != second.reading.keys():
        return False
    if not first.reading:  # The first stored format has the answer only in the summary.
        return first.summary == second.summary
    return all(_is_close(value, second.reading[name]) for name, value in first.reading.items())


def _is_close(first: float | str, second: float | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    return math.isclose(first, second, rel_tol=_SAME_READING)
