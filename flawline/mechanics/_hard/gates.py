"""The gates that a Tier 3 problem must pass before its answers become a key."""

from dataclasses import dataclass

from flawline.mechanics._hard.family import Data, Gauge, HardFamily, Observation, Reading, Report, Response
from flawline.mechanics.family import OutOfScope
from flawline.mechanics.gates import BASE_TOLERANCE, SHORTCUT_ERROR, Rejected

MAX_CONDITION_NUMBER = 20
LEAST_SHORTCUTS = 2
CLEARANCE = 3
"""What is called clear is this many times its accuracy and the reach of rounding together."""
_LEAST_READING = 10
"""In accuracies."""
_MOST_OF_BOUND = 0.97


@dataclass(frozen=True)
class Problem:
    """Data that have passed the first gates, with method A's response, and each shortcut's answers."""

    data: Data
    response: Response
    shortcuts: dict[str, Response]


@dataclass(frozen=True)
class Sensitivity:
    """`reach` is the most that each prediction moves if every datum is off by half its last printed place."""

    reach: Response
    tolerances: Response


def screen(family: HardFamily, data: Data) -> Problem:
    """The cheap gates: no answer is near zero, and at least two regimes each matter."""
    response = family.predict(data)
    if any(abs(response[name]) < least for name, least in family.least_answers.items()):
        raise Rejected("small answer")
    shortcuts = {}
    for name, change in family.shortcuts.items():
        try:
            shortened = family.predict({**data, **change(data)})
        except OutOfScope:
            continue
        shortcuts[name] = {asked.name: shortened[asked.name] for asked in family.quantities}
    misses = [largest_difference(family, answers, response) > SHORTCUT_ERROR for answers in shortcuts.values()]
    if sum(misses) < LEAST_SHORTCUTS:
        raise Rejected("shortcut error")
    return Problem(data, response, shortcuts)


def largest_difference(family: HardFamily, other: Response, response: Response) -> float:
    """Among the answers, relative to the larger of the two."""
    pairs = [(other[asked.name], response[asked.name]) for asked in family.quantities]
    return max(abs(first - second) / max(abs(first), abs(second), 1e-9) for first, second in pairs)


def is_ordinary(gauge: Gauge, data: Data, value: float) -> bool:
    """Whether a reading is clear of zero and of its bound, so that only solving can confirm or refute it."""
    is_within_bound = gauge.bounded_by is None or abs(value) <= _MOST_OF_BOUND * data[gauge.bounded_by]
    return is_within_bound and abs(value) >= _LEAST_READING * gauge.accuracy


def require_order(family: HardFamily, report: Report) -> None:
    """Readings that are out of order contradict each other with no solving."""
    values = [float(report.readings[name]) for name in family.ascending]
    if values != sorted(values):
        raise Rejected("flaw seen at a glance")


def sensitivity(family: HardFamily, problem: Problem) -> Sensitivity:
    """No answer is ill-conditioned, and no rounding of the data could make a true observation doubtful."""
    response = problem.response
    reach = dict.fromkeys(response, 0.0)
    condition = {asked.name: 0.0 for asked in family.quantities}
    for datum in family.data:
        value = problem.data[datum.name]
        nudged = family.predict({**problem.data, datum.name: value + datum.rounding})
        for name in response:
            reach[name] += abs(nudged[name] - response[name])
        for name in condition:
            condition[name] = max(condition[name], abs((nudged[name] / response[name] - 1) * value / datum.rounding))
    if max(condition.values()) > MAX_CONDITION_NUMBER:
        raise Rejected("sensitivity")
    for reading in family.readings:
        if isinstance(reading, Observation) and not is_clear(abs(response[reading.name]), reading, reach):
            raise Rejected("decision margin")
    # As in Tier 2, data read to 0.1% move a sensitive answer by 0.1% times its condition number.
    tolerances = {name: max(BASE_TOLERANCE, round(0.001 * round(kappa, 3), 3)) for name, kappa in condition.items()}
    return Sensitivity(reach, tolerances)


def is_clear(gap: float, reading: Reading, reach: Response) -> bool:
    return gap >= CLEARANCE * (reading.accuracy + reach[reading.name])


def confirm(family: HardFamily, data: Data, response: Response) -> None:
    """The gate of agreement: method B must find every answer, gauge and observed state that method A found."""
    second = family.method_b(data)
    allowed = {asked.name: family.agreement * abs(response[asked.name]) for asked in family.quantities}
    for reading in family.readings:
        if isinstance(reading, Gauge):
            allowed[reading.name] = family.agreement * max(abs(response[reading.name]), 50 * reading.accuracy)
        elif reading.state(second[reading.name]) != reading.state(response[reading.name]):
            raise Rejected("agreement")
    if not all(abs(second[name] - response[name]) <= gap + 1e-6 for name, gap in allowed.items()):
        raise Rejected("agreement")
