"""The cause of each wrong value. A specific label needs evidence for it: the value that a known mistake gives."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from flawline.analysis.items import Check, Key, KnownMistake, Values
from flawline.analysis.taxonomy import WRONG_VALUE
from flawline.analysis.values import agree, difference, has_form, is_number, leaves, shown
from flawline.errors import name_some
from flawline.records import Label

_LEAST_TELLING_COUNT = 20


def indistinct_mistakes(key: Key) -> set[str]:
    """Those that one answer could match together with the truth, or with another mistake."""
    outcomes = {"": key.expected} | {name: mistake.values(key.expected) for name, mistake in key.mistakes.items()}
    alike = (
        pair
        for pair in combinations(outcomes, 2)
        if all(agree(outcomes[pair[0]], outcomes[pair[1]], check, slack=2) for check in key.checks)
    )
    return {name for pair in alike for name in pair if name}


def diagnose(found: Values, key: Key, checks: Sequence[Check]) -> list[Label]:
    """`checks` are those whose file could be read."""
    wrong = [check for check in checks if not agree(found, key.expected, check)]
    labels, unexplained = [], wrong
    while best := _best_match(found, key, checks, unexplained):
        mistake, explained = best
        evidence = f"{_problem(found, key, explained[0])}. The reference gives the same when it {mistake.description}"
        labels.append(Label(mistake.label, f"{evidence} ({name_some(check.name for check in explained)})."))
        unexplained = [check for check in unexplained if check not in explained]

    for check in checks:
        label = _shown_by_itself(found, key, check)
        if label and (check in unexplained or check not in wrong) and label.label not in (old.label for old in labels):
            labels.append(label)
        if label or _follows_its_rule(found, check):
            unexplained = [other for other in unexplained if other != check]

    misshapen = [check for check in unexplained if not is_evaluable(found, key, check)]
    if misshapen:
        labels.append(Label("spec_not_followed", _problems(found, key, misshapen)))
    if unknown := [check for check in unexplained if check not in misshapen]:
        labels.append(Label(WRONG_VALUE, f"{_problems(found, key, unknown)} No known mistake gives that."))
    # A verdict can follow from a statistic that is within tolerance, and still be wrong.
    return labels or ([Label(WRONG_VALUE, _problems(found, key, wrong))] if wrong else [])


def is_evaluable(found: Values, key: Key, check: Check) -> bool:
    return check.name in found and has_form(found[check.name], key.expected[check.name])


def _best_match(
    found: Values, key: Key, checks: Sequence[Check], unexplained: Sequence[Check]
) -> tuple[KnownMistake, list[Check]] | None:
    """The mistake that explains most. Where two causes fit equally well, neither is named."""
    matches = []
    for mistake in key.mistakes.values():
        values = mistake.values(key.expected)
        explained = [check for check in unexplained if agree(found, values, check)]
        misfits = sum(not agree(found, values, check) for check in checks)
        if explained and (not misfits or any(_is_telling(found.get(check.name), check, key) for check in explained)):
            matches.append(((len(explained), -misfits), mistake, explained))
    best = [match for match in matches if match[0] == max(fit for fit, _, _ in matches)]
    is_tied = any(mistake.label != best[0][1].label and explained == best[0][2] for _, mistake, explained in best)
    return best[0][1:] if best and not is_tied else None


def _is_telling(value: Any, check: Check, key: Key) -> bool:
    """Whether a match could hardly be chance. A flag, a zero, NaN or a small count counts only if all else fits too."""
    numbers = [leaf for leaf in leaves(value) if is_number(leaf) and leaf]
    is_measured = any(isinstance(leaf, float) for leaf in leaves(key.expected[check.name]))
    return any(abs(number) >= _LEAST_TELLING_COUNT or (is_measured and number != round(number)) for number in numbers)


def _shown_by_itself(found: Values, key: Key, check: Check) -> Label | None:
    value, expected = found.get(check.name), key.expected[check.name]
    if check.leaky_column and check.leaky_column in (value if isinstance(value, dict | list) else [value]):
        return Label("label_leakage", f"{check.name} has {check.leaky_column}, which is set from the true class.")
    if check.warns_of and _lacks_warning(value, expected):
        return Label(check.warns_of, f"{_problem(found, key, check)}.")
    if check.rule and _follows_its_rule(found, check) is False:
        statistic = f"{check.rule.statistic} is {shown(found[check.rule.statistic])}"
        return Label(
            "unjustified_interpretation",
            f"{check.name} is {shown(value)}, but its own {statistic} and the threshold is {check.rule.threshold}.",
        )
    return None


def _lacks_warning(value: Any, expected: Any) -> bool:
    """The warning is a list of names, or a flag for each. One that is there in another form is not lacking."""
    if isinstance(expected, list):
        return value is None or (isinstance(value, list) and any(name not in value for name in expected))
    raised = [name for name, flag in expected.items() if flag]
    return not value or (isinstance(value, dict) and any(not value.get(name) for name in raised))


def _follows_its_rule(found: Values, check: Check) -> bool | None:
    """None where there is no rule, or nothing to apply it to."""
    rule, verdict = check.rule, found.get(check.name)
    if rule is None or not is_number(found.get(rule.statistic)) or verdict not in (rule.at_or_above, rule.below):
        return None
    return bool(verdict == (rule.at_or_above if found[rule.statistic] >= rule.threshold else rule.below))


def _problem(found: Values, key: Key, check: Check) -> str:
    if check.name not in found:
        return f"{check.file} has no {check.name.rpartition(':')[2]}"
    return difference(found[check.name], key.expected[check.name], check) or ""


def _problems(found: Values, key: Key, checks: Sequence[Check]) -> str:
    rest = f", and {len(checks) - 3} more" if len(checks) > 3 else ""
    return "; ".join(_problem(found, key, check) for check in checks[:3]) + f"{rest}."
