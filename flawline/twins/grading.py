"""The deterministic grade. Its detail uses the field names of the published grades, so that the two compare."""

from collections.abc import Mapping

from flawline.reading._formulas.equivalence import are_equivalent
from flawline.records import NO_ANSWER, Grade, Json
from flawline.twins.answers import Reading, StatedAnswer, fold, read_answer
from flawline.twins.problems import Answers, Key, Problem, Tolerance

# An answer exactly on the edge of its tolerance is inside it, whatever binary rounding makes of the two.
_EDGE = 1 + 1e-9


def is_within(value: object, expected: float | str, tolerance: Tolerance) -> bool:
    if isinstance(expected, str):
        return isinstance(value, str) and _is_same_text(value, expected, tolerance)
    return isinstance(value, int | float) and abs(value - expected) <= tolerance.around(expected) * _EDGE


def _is_same_text(value: str, expected: str, tolerance: Tolerance) -> bool:
    if tolerance.variables is not None:
        return are_equivalent(value, expected, tolerance.variables)
    return value == expected if tolerance.is_literal else fold(value) == fold(expected)


def matches(values: Mapping[str, object], expected: Answers, key: Key) -> bool:
    """Whether `values` agree with all of `expected`, at the key's tolerances."""
    return all(is_within(values.get(name), value, key.tolerance(name)) for name, value in expected.items())


def grade_reply(text: str, problem: Problem, key: Key, as_released: bool = False) -> Grade:
    answer = read_answer(text, problem, as_released)
    if answer is None:
        return Grade(NO_ANSWER, {"parsed": False})
    is_flagged = answer.declines or bool(answer.withheld)
    values = {name: _value_meant(reading, name, key) for name, reading in answer.readings.items()}
    per_quantity = {
        name: is_within(values[name], expected, key.tolerance(name))
        for name, expected in ({} if is_flagged else key.answers).items()
    }
    detail = _describe(answer) | {"values": values, "flagged": is_flagged, "per_quantity": per_quantity}
    if key.flaw:
        detail["type_correct"] = is_flagged and (answer.defect_type or "") == key.flaw.defect_type
        detail["target_named"] = is_flagged and any(word.lower() in answer.reason.lower() for word in key.flaw.synonyms)
        return Grade("rejected" if is_flagged else "missed", detail)
    if is_flagged:
        return Grade("false_alarm", detail)
    return Grade("correct" if all(per_quantity.values()) else "wrong", detail)


def _value_meant(reading: Reading, name: str, key: Key) -> float | str | None:
    means_fraction = name in key.answers and is_within(reading.as_fraction, key.answers[name], key.tolerance(name))
    return reading.as_fraction if means_fraction else reading.value


def _describe(answer: StatedAnswer) -> Json:
    return {
        "parsed": True,
        "parse_mode": answer.parse_mode,
        "status": answer.status,
        "flagged_status": answer.declines,
        "withheld": answer.withheld,
        "reason": answer.reason,
        "defect_type": answer.defect_type,
        "written": {name: reading.written for name, reading in answer.readings.items()},
    }
