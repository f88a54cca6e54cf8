"""What is particular to grading a hard task: the tolerances, and the cause of a wrong measurement."""

from collections.abc import Sequence

from flawline.analysis.items import Check, Key, KnownMistake, Values
from flawline.analysis.values import agree, difference, has_form, is_number, shown
from flawline.records import Label

HARD_TIER = 7
TOLERANCE_SIGMAS = 4
"""In standard errors of the reference, and so whatever uncertainty the agent quotes."""
UNCERTAINTY_FACTOR = 3
_CLEAR_MISS = 1.5
"""In tolerances: how far from the truth overlooking a trap must lead."""
_MATCH = 0.75


def is_told_from_truth(mistake: KnownMistake, key: Key) -> bool:
    values = mistake.values(key.expected)
    return not all(agree(values, key.expected, check, slack=_CLEAR_MISS) for check in key.checks)


def oversight_behind(found: Values, key: Key) -> Label | None:
    """The oversight whose result is the nearest to the agent's, if that is near and the agent's is wrong."""
    measured, *others = key.checks
    telling = [measured, *(check for check in others if check.rule)]
    wrong = [check for check in telling if not agree(found, key.expected, check)]
    matches = [
        mistake
        for mistake in key.mistakes.values()
        if all(agree(found, mistake.values(key.expected), check, slack=_MATCH) for check in telling)
    ]
    if not (wrong and matches):
        return None
    nearest = min(matches, key=lambda mistake: abs(mistake.changed[measured.name] - found[measured.name]))
    problem = difference(found[wrong[0].name], key.expected[wrong[0].name], wrong[0])
    return Label(nearest.label, f"{problem}. The reference gives about the same when it {nearest.description}.")


def wrong_uncertainty(found: Values, key: Key, checks: Sequence[Check]) -> Label | None:
    for check in checks:
        value, expected = found.get(check.name), key.expected[check.name]
        is_given = check.name.endswith("_error") and is_number(value) and has_form(value, expected)
        if is_given and not agree(found, key.expected, check):
            return Label("wrong_uncertainty", f"{check.name} is {shown(value)}, and the data allow about {expected:g}.")
    return None
