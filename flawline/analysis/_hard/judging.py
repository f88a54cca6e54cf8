"""What is particular to grading a hard task: the tolerances, and the cause of a wrong measurement."""

from collections.abc import Collection, Sequence

from flawline.analysis.diagnosis import diagnose, is_evaluable
from flawline.analysis.items import Check, Key, KnownMistake, Values
from flawline.analysis.values import agree, difference
from flawline.records import Label

HARD_TIER = 7
TOLERANCE_SIGMAS = 4
"""In standard errors of the reference, and so whatever uncertainty the agent quotes."""
UNCERTAINTY_FACTOR = 3
_CLEAR_MISS = 1.5
"""In tolerances: how far from the truth overlooking a trap must lead."""
_MATCH = 0.75
"""In tolerances: how near to the result of an oversight a value must be, to be put down to it."""


def is_hard(key: Key) -> bool:
    return key.tier == HARD_TIER


def is_told_from_truth(mistake: KnownMistake, key: Key) -> bool:
    values = mistake.values(key.expected)
    return not all(agree(values, key.expected, check, slack=_CLEAR_MISS) for check in key.checks)


def diagnose_measurement(found: Values, key: Key, checks: Sequence[Check]) -> list[Label]:
    """As `diagnose`. Methods differ, so a value matches an oversight within its statistical error, and not exactly."""
    labels, explained = [], []
    wrong = [check for check in checks if is_evaluable(found, key, check) and not agree(found, key.expected, check)]
    if oversight := _oversight_behind(found, key, wrong):
        labels, explained = [oversight], wrong
    elif errors := [check for check in wrong if _is_uncertainty(check.name)]:
        labels, explained = [Label("wrong_uncertainty", f"{_problem(found, key, errors[0])}.")], errors
    others = [check for check in checks if check not in explained]
    return labels + diagnose(found, key.model_copy(update={"mistakes": {}}), others)


def fixed_results(key: Key, unmoved: Collection[str], typed: Collection[str]) -> set[str]:
    """The results that were not computed, of those that stay when the data are thinned and those in the script.

    An honest method may scan a grid or count toys, and then one result can stay, or both of a search's.
    """
    measured, *_ = key.data_dependent
    has_uncertainty = any(map(_is_uncertainty, key.data_dependent))
    suspects = set(unmoved) if has_uncertainty else set(unmoved) & set(typed)
    if suspects == set(key.data_dependent):
        return suspects
    return {measured} & suspects & set(typed) if has_uncertainty else set()


def _is_uncertainty(name: str) -> bool:
    return name.endswith("_error")


def _oversight_behind(found: Values, key: Key, wrong: Sequence[Check]) -> Label | None:
    """Two oversights can move the result alike, and then both are named."""
    telling = [key.checks[0], *(check for check in key.checks if check.rule)]
    missed = [check for check in telling if check in wrong]
    matches = [
        mistake
        for mistake in key.mistakes.values()
        if all(agree(found, mistake.values(key.expected), check, slack=_MATCH) for check in telling)
    ]
    if not (missed and matches):
        return None
    descriptions = [mistake.description for mistake in matches]
    simplest = [each for each in descriptions if not any(other in each for other in descriptions if other != each)]
    causes = ", or when it ".join(simplest)
    evidence = f"{_problem(found, key, missed[0])}. The reference gives about the same when it {causes}."
    return Label(matches[0].label, evidence)


def _problem(found: Values, key: Key, check: Check) -> str | None:
    return difference(found[check.name], key.expected[check.name], check)
