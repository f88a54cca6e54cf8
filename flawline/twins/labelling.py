"""Why a reply failed: by rule for wrong numbers, by the coders for missed flaws."""

import math
from collections.abc import Mapping

from flawline.reading._formulas.equivalence import are_equivalent
from flawline.reading.numbers import split_number
from flawline.records import Case, Label
from flawline.twins.coding import settle
from flawline.twins.critique import label_critique
from flawline.twins.grading import is_within, matches
from flawline.twins.problems import CRITIQUE_KINDS, Answers, Key, Tolerance, key_of, problem_of

NEAR_MISS = 0.05
_UNIT_FACTORS = (1e3, 1e6, 1e9)
_FACTORS_BY_UNIT = {"rpm": (60.0, 60 / (2 * math.pi)), "m": (100.0,), "mm": (10.0,), "%": (100.0,)}

Values = Mapping[str, float | str | None]


def label_case(case: Case) -> list[Label]:
    detail = case.grade.detail
    if case.item.kind in CRITIQUE_KINDS:
        return label_critique(case)
    if case.outcome == "wrong":
        return _label_wrong(case)
    if case.outcome == "missed":
        return _label_missed(case)
    if case.outcome == "false_alarm" and detail["flagged_status"]:
        return [Label("declined", f"The status is {detail['status']}. {detail['reason']}".strip())]
    if case.outcome == "false_alarm":
        return [Label("withheld", f"No usable value for {', '.join(detail['withheld'])}.")]
    return []


def _label_wrong(case: Case) -> list[Label]:
    key, detail = key_of(case.item), case.grade.detail
    values: Values = detail["values"]
    wrong = {name: key.answers[name] for name, is_right in detail["per_quantity"].items() if not is_right}

    def contrast(names: Answers) -> str:
        return "; ".join(f"{name}: {detail['written'][name]} against {_show(wrong[name])}" for name in names)

    if all(_is_near(values[name], expected, key.tolerance(name)) for name, expected in wrong.items()):
        return [Label("near_miss", f"Every quantity is within {NEAR_MISS:.0%}. {contrast(wrong)}")]
    labels = [
        Label(f"shortcut:{name}", f"The shortcut gives {_list(telling)}, as the reply does.")
        for name, answers in key.shortcuts.items()
        if (telling := _telling_answers(answers, key)) and matches(values, telling, key)
    ]
    units = {quantity.name: quantity.unit for quantity in problem_of(case.item).quantities}
    flipped = {name: wrong[name] for name in wrong if _is_scaled(values[name], wrong[name], key.tolerance(name), (-1,))}
    slipped = {
        name: wrong[name]
        for name in wrong
        if _is_scaled(values[name], wrong[name], key.tolerance(name), _unit_factors(units[name]))
        or _has_right_digits(detail["written"][name], wrong[name], key.tolerance(name))
    }
    labels += [Label("sign_flip", contrast(flipped))] if flipped else []
    labels += [Label("unit_slip", contrast(slipped))] if slipped else []
    unread = {name: wrong[name] for name in wrong if values[name] is None and key.tolerance(name).variables is not None}
    labels += [Label("unreadable_formula", contrast(unread))] if unread else []
    return labels or [Label("other", contrast(wrong))]


def _telling_answers(shortcut: Answers, key: Key) -> Answers:
    """The shortcut's answers that a right solution would not give. Without a number among them they prove nothing."""
    telling = {
        name: value
        for name, value in shortcut.items()
        if name in key.answers and not _is_near(value, key.answers[name], key.tolerance(name))
    }
    return telling if any(not isinstance(value, str) for value in telling.values()) else {}


def _is_near(value: object, expected: float | str, tolerance: Tolerance) -> bool:
    return is_within(value, expected, tolerance.model_copy(update={"relative": max(NEAR_MISS, tolerance.relative)}))


def _unit_factors(unit: str) -> tuple[float, ...]:
    factors = (*_UNIT_FACTORS, *_FACTORS_BY_UNIT.get(unit, ()))
    return (*factors, *(1 / factor for factor in factors))


def _is_scaled(value: object, expected: float | str, tolerance: Tolerance, factors: tuple[float, ...]) -> bool:
    if isinstance(value, str) and tolerance.variables is not None:
        return any(are_equivalent(value, expected, tolerance.variables, factor) for factor in factors)
    if not isinstance(value, int | float) or value == 0 or expected == 0:
        return False
    return any(is_within(value / factor, expected, tolerance) for factor in factors)


def _has_right_digits(written: str, expected: float | str, tolerance: Tolerance) -> bool:
    """The right number with the wrong unit after it."""
    number = split_number(written)
    return bool(number and number[1].isalpha() and is_within(number[0], expected, tolerance))


def _label_missed(case: Case) -> list[Label]:
    coding = settle(case.judgements)
    if coding is None:
        return []
    labels = [Label(coding.name, coding.evidence, coding.source)]
    if coding.name == "noted":
        if confirmed := _confirm_numerically(case.grade.detail["values"], key_of(case.item)):
            labels.append(confirmed)
        elif coding.answered:
            evidence = f"Not confirmed numerically. {coding.evidence}"
            labels.append(Label(f"noted:{coding.answered}", evidence, coding.source))
    return labels


def _confirm_numerically(values: Values, key: Key) -> Label | None:
    """What a reply that noted the flaw went on to answer, where its numbers fit one reading and not the other."""
    readings = {"repaired_input": key.flaw.repaired, "flawed_state": key.flaw.flawed_state} if key.flaw else {}
    fitting = {
        kind: answers for kind, options in readings.items() for answers in options if matches(values, answers, key)
    }
    if len(fitting) != 1:
        return None
    kind, answers = fitting.popitem()
    meaning = "a repaired problem" if kind == "repaired_input" else "the flawed state"
    return Label(f"noted:{kind}", f"The answers are those of {meaning}: {_list(answers)}.")


def _list(answers: Answers) -> str:
    return ", ".join(f"{name} = {_show(value)}" for name, value in answers.items())


def _show(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.5g}"
