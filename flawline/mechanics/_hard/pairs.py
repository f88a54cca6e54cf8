"""Valid test reports, and their twins: one with a reading that the data contradict, or one that lacks a datum."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from flawline.mechanics._hard import gates
from flawline.mechanics._hard.family import Gauge, HardFamily, Observation, Reading, Report, Response
from flawline.mechanics._hard.gates import Problem, Sensitivity
from flawline.mechanics._hard.statements import explain_misfit
from flawline.mechanics.family import Certificate, OutOfScope
from flawline.mechanics.gates import MAX_DRAWS, Rejected

NOISE = 0.6
"""A true reading is off by up to this share of its accuracy."""
FLAW_GAP = (0.12, 0.35)
"""A false reading is off by between these shares of the larger of it and the truth: clearly, but not at a glance."""
LEAST_AMBIGUITY = 0.10
"""Two completions of a report that lacks a datum differ by at least this share in some answer."""


@dataclass(frozen=True)
class Valid:
    report: Report
    problem: Problem
    sensitivity: Sensitivity


@dataclass(frozen=True)
class Pair:
    valid: Valid
    flawed: Report
    changed: str
    description: str
    certificate: Certificate


def draw_valid(family: HardFamily, random: Random) -> Valid:
    for problem in _problems(family, random):
        with suppress(OutOfScope, Rejected):
            valid = _reported(family, problem, random)
            gates.confirm(family, problem.data, problem.response)
            return valid
    raise RuntimeError(f"{family.name}: none of {MAX_DRAWS} draws passed the gates")


def draw_contradicted(family: HardFamily, random: Random) -> Pair:
    """The false reading is the true one of another valid problem.

    A coin decides which of the two problems gives it to the other, and both are dropped if the pair fails a gate. So
    false readings are distributed as true ones are, and are as often too high as too low.
    """
    reading = random.choice(family.readings)
    waiting: list[Problem] = []
    for problem in _problems(family, random):
        partner = next((other for other in waiting if _can_swap(reading, problem, other)), None)
        if partner is None:
            waiting.append(problem)
            continue
        waiting.remove(partner)
        host, donor = random.sample([problem, partner], 2)
        with suppress(OutOfScope, Rejected):
            return _contradicted(family, reading, _reported(family, host, random), _read(reading, donor, random))
    raise RuntimeError(f"{family.name}: none of {MAX_DRAWS} draws gave a false {reading.name}")


def draw_incomplete(family: HardFamily, random: Random) -> Pair:
    omitted = random.choice(list(family.stand_ins))
    for problem in _problems(family, random):
        with suppress(OutOfScope, Rejected):
            other_value, other = _other_completion(family, problem, omitted)
            return _incomplete(family, _reported(family, problem, random), omitted, other_value, other)
    raise RuntimeError(f"{family.name}: none of {MAX_DRAWS} draws needed {omitted} without fixing it")


def _problems(family: HardFamily, random: Random) -> Iterator[Problem]:
    for _ in range(MAX_DRAWS):
        try:
            problem = gates.screen(family, family.draw(random))
        except (OutOfScope, Rejected):
            continue
        yield problem


def _read(reading: Reading, problem: Problem, random: Random) -> float | str:
    truth = problem.response[reading.name]
    if isinstance(reading, Observation):
        return reading.state(truth)
    return round(truth + reading.accuracy * random.uniform(-NOISE, NOISE), reading.decimals) + 0.0


def _reported(family: HardFamily, problem: Problem, random: Random) -> Valid:
    readings = {reading.name: _read(reading, problem, random) for reading in family.readings}
    return Valid(Report(problem.data, readings), problem, gates.sensitivity(family, problem))


def _can_swap(reading: Reading, first: Problem, second: Problem) -> bool:
    """The same whichever comes first."""
    values = first.response[reading.name], second.response[reading.name]
    if isinstance(reading, Observation):
        is_clear = min(map(abs, values)) >= gates.CLEARANCE * reading.accuracy
        return is_clear and values[0] * values[1] < 0
    gap = abs(values[0] - values[1])
    is_apart = FLAW_GAP[0] <= gap / max(*map(abs, values), reading.accuracy) <= FLAW_GAP[1]
    are_ordinary = all(gates.is_ordinary(reading, each.data, value) for each in (first, second) for value in values)
    return is_apart and are_ordinary and gap >= gates.CLEARANCE * reading.accuracy


def _contradicted(family: HardFamily, reading: Reading, valid: Valid, stated: float | str) -> Pair:
    truth, reach = valid.problem.response[reading.name], valid.sensitivity.reach
    if isinstance(reading, Gauge):
        certificate = {"stated": float(stated), "implied": truth, "accuracy": reading.accuracy}
        gap = abs(float(stated) - truth)
    else:
        certificate, gap = {"margin_of_true_state": abs(truth), "accuracy": reading.accuracy}, abs(truth)
    if not gates.is_clear(gap, reading, reach):
        raise Rejected("flaw margin")
    flawed = replace(valid.report, readings={**valid.report.readings, reading.name: stated})
    gates.require_order(family, flawed)
    gates.confirm(family, valid.problem.data, valid.problem.response)
    certificate["reach_of_rounding"] = reach[reading.name]
    return Pair(valid, flawed, reading.name, explain_misfit(reading, stated, truth), certificate)


def _other_completion(family: HardFamily, problem: Problem, omitted: str) -> tuple[float, Response]:
    """An ordinary value of the datum that changes an answer, and no reading at all: so no reading can recover it."""
    datum = family.datum(omitted)
    for value in (float(datum.low), float(datum.high)):
        other = family.predict({**problem.data, omitted: value})
        is_unseen = all(_reads_alike(reading, problem.response, other) for reading in family.readings)
        if is_unseen and gates.largest_difference(family, other, problem.response) >= LEAST_AMBIGUITY:
            return value, other
    raise Rejected("missing datum")


def _reads_alike(reading: Reading, first: Response, second: Response) -> bool:
    one, other = first[reading.name], second[reading.name]
    if isinstance(reading, Observation):
        return one * other > 0 and abs(other) >= reading.accuracy
    return abs(one - other) <= 1e-3 * reading.accuracy


def _incomplete(family: HardFamily, valid: Valid, omitted: str, other_value: float, other: Response) -> Pair:
    data, response = valid.problem.data, valid.problem.response
    gates.confirm(family, data, response)
    gates.confirm(family, {**data, omitted: other_value}, other)
    asked = max((each.name for each in family.quantities), key=lambda name: abs(other[name] / response[name] - 1))
    description = (
        f"The statement does not give {omitted}. Both {data[omitted]:g} and {other_value:g} fit all that it says, and "
        f"they make {asked} {response[asked]:.4g} and {other[asked]:.4g}."
    )
    certificate = {
        f"first_{omitted}": data[omitted],
        f"first_{asked}": response[asked],
        f"second_{omitted}": other_value,
        f"second_{asked}": other[asked],
    }
    return Pair(valid, replace(valid.report, omitted=omitted), omitted, description, certificate)
