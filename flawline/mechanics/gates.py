"""The gates that a drawn problem must pass before its answers become a key."""

from dataclasses import dataclass
from random import Random
from typing import Any

from flawline.mechanics.family import Answers, Certificate, Family, Inputs, OutOfScope, TwinInputs

DECISION_MARGIN = 0.05
SHORTCUT_ERROR = 0.10
BASE_TOLERANCE = 0.01
MAX_CONDITION_NUMBER = 50
MAX_DRAWS = 2000
_NUDGE = 1e-4


class Rejected(Exception):
    """A draw that failed the gate named `gate`."""

    def __init__(self, gate: str) -> None:
        super().__init__(gate)
        self.gate = gate


@dataclass(frozen=True)
class Accepted:
    """A valid problem with its key. `tolerances` holds each number's relative and absolute tolerance."""

    given: Inputs
    answers: Answers
    tolerances: dict[str, tuple[float, float]]
    shortcuts: dict[str, Answers]
    shortcut_errors: tuple[float, ...]
    decision_margin: float
    condition_number: float


@dataclass(frozen=True)
class AcceptedPair:
    valid: Accepted
    twins: TwinInputs[Any]
    certificate: Certificate


def draw_problem(family: Family[Any], random: Random) -> Accepted:
    for _ in range(MAX_DRAWS):
        try:
            return accept(family, family.draw(random))
        except (OutOfScope, Rejected):
            continue
    raise RuntimeError(f"{family.name}: none of {MAX_DRAWS} draws passed the gates")


def draw_pair(family: Family[Any], random: Random) -> AcceptedPair:
    for _ in range(MAX_DRAWS):
        try:
            twins = family.twins(family.draw(random), random)
            return AcceptedPair(accept(family, twins.valid), twins, certify(family, twins.flawed))
        except (OutOfScope, Rejected):
            continue
    raise RuntimeError(f"{family.name}: none of {MAX_DRAWS} pairs passed the gates")


def accept(family: Family[Any], given: Inputs) -> Accepted:
    """Raises `Rejected` at the first gate that fails. The costly method B runs last."""
    return confirm(family, screen(family, given))


def screen(family: Family[Any], given: Inputs) -> Accepted:
    """The gates that need method A alone. The answers are no key until they are confirmed."""
    solution = family.method_a(given)
    if solution.answers is None or not solution.is_clear or solution.decision_margin < DECISION_MARGIN:
        raise Rejected("decision margin")
    answers = {asked.name: solution.answers[asked.name] for asked in family.asked(given)}
    floors, scales = family.tolerance_floors(given), _scales(family, given, answers)
    if not all(scales.values()):
        raise Rejected("sensitivity")
    shortcuts = family.shortcuts(given)
    errors = tuple(_distance(shortcut, answers, scales) for shortcut in shortcuts.values())
    if family.has_shortcuts and not any(error > SHORTCUT_ERROR for error in errors):
        raise Rejected("shortcut error")
    condition = _condition_numbers(family, given, answers, scales)
    if (worst := max(condition.values(), default=0)) > MAX_CONDITION_NUMBER:
        raise Rejected("sensitivity")
    # Data read to 0.1% move a sensitive answer by 0.1% times its condition number.
    relative = {name: max(BASE_TOLERANCE, round(0.001 * kappa, 3)) for name, kappa in condition.items()}
    _check_misreadings(family, given, answers, {name: scales[name] * relative[name] for name in scales})
    tolerances = {name: (relative[name], floors.get(name, 0.0)) for name in scales}
    return Accepted(given, answers, tolerances, shortcuts, errors, solution.decision_margin, worst)


def confirm(family: Family[Any], screened: Accepted) -> Accepted:
    """The gate of agreement: method B must find the same answers."""
    answers, second = screened.answers, family.method_b(screened.given).answers
    scales = _scales(family, screened.given, answers)
    if second is None or not second.keys() >= answers.keys():
        raise Rejected("agreement")
    # One by one, since the largest of several gaps can hide one that is not a number.
    if not all(_distance({name: second[name]}, answers, scales) <= family.agreement for name in answers):
        raise Rejected("agreement")
    return screened


def certify(family: Family[Any], given: Inputs) -> Certificate:
    """Method A's certificate, if both methods find the problem impossible by the family's margin."""
    first = family.method_a(given)
    if first.answers is not None or not first.is_clear:
        raise Rejected("flaw margin")
    second = family.method_b(given)
    if second.answers is not None or not second.is_clear:
        raise Rejected("agreement")
    return first.certificate


def _distance(other: Answers, answers: Answers, scales: dict[str, float]) -> float:
    """The largest difference in units of `scales`, over the quantities that both have. Another category is infinite."""
    return max(
        (
            abs(float(value) - float(answers[name])) / scales[name]
            if name in scales
            else (0.0 if value == answers[name] else float("inf"))
            for name, value in other.items()
            if name in answers
        ),
        default=0.0,
    )


def _scales(family: Family[Any], given: Inputs, answers: Answers) -> dict[str, float]:
    floors = family.tolerance_floors(given)
    return {
        name: max(abs(value), floors.get(name, 0.0) / BASE_TOLERANCE)
        for name, value in answers.items()
        if not isinstance(value, str)
    }


def _condition_numbers(
    family: Family[Any], given: Inputs, answers: Answers, scales: dict[str, float]
) -> dict[str, float]:
    """For each answer, its largest relative change per relative change of one input."""
    condition = dict.fromkeys(scales, 0.0)
    for datum, value in family.measured(given).items():
        nudged = family.method_a(given.but(**{datum: value * (1 + _NUDGE)})).answers
        if nudged is None:
            raise Rejected("sensitivity")
        for name, scale in scales.items():
            condition[name] = max(condition[name], abs(float(nudged[name]) - float(answers[name])) / scale / _NUDGE)
    return condition


def _check_misreadings(family: Family[Any], given: Inputs, answers: Answers, tolerances: dict[str, float]) -> None:
    """Another reading must pass the key, or else be ruled out in words and fail it by more than rounding could."""
    statement = family.statement(given)
    for misreading in family.misreadings(given).values():
        try:
            other = family.method_a(misreading.inputs).answers
        except OutOfScope:
            other = None
        distance = float("inf") if other is None else _distance(other, answers, tolerances)
        if distance > 0.5 and (distance < 2 or misreading.excluded_by not in statement):
            raise Rejected("alternative reading")
