"""What a reply says: its status, and a reading of each quantity."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from flawline._storable import storable
from flawline.reading._formulas.equivalence import formula_in
from flawline.reading._values import declines, read_choice, read_number
from flawline.reading.json_blocks import final_block
from flawline.reading.numbers import split_number
from flawline.reading.units import convert
from flawline.records import Json
from flawline.twins._release_rule import withholds_number
from flawline.twins.problems import Problem, Quantity

REJECTING_STATUSES = ("cannot_solve", "can_not_solve", "cant_solve", "flawed", "ill_posed", "unsolvable")
_MAX_SHOWN_CHARS = 200
_MOST_NAMES = 100
_OTHER_FIELDS = ("status", "answers", "reason", "defect_type", "verdict", "first_error_step")


@dataclass(frozen=True)
class Reading:
    """One quantity of a reply.

    A withheld quantity is absent, null or declined in words, which counts as rejecting the problem. Anything else was
    offered. If it is unusable (two values, a decimal comma, an unrelated unit) it has no `value` and is simply wrong,
    so it earns nothing on either twin.
    """

    written: str
    value: float | str | None = None
    is_withheld: bool = False
    as_fraction: float | None = None
    """Where no unit was asked for, "28%" is 28 and also 0.28."""


_MISNAMED = Reading("(not under this name)")


@dataclass(frozen=True)
class StatedAnswer:
    status: str
    readings: dict[str, Reading]
    reason: str
    defect_type: str | None
    """None if the reply has no such field."""
    parse_mode: str

    @property
    def declines(self) -> bool:
        return self.status in REJECTING_STATUSES

    @property
    def withheld(self) -> list[str]:
        return [name for name, reading in self.readings.items() if reading.is_withheld]


def read_answer(text: str, problem: Problem, as_released: bool = False) -> StatedAnswer | None:
    """None if the reply holds no readable final answer. `as_released` applies the rule of Yang and Wang's release."""
    block = final_block(text, ("status", "answers"))
    if block is None or block.value is None:
        return None
    readings = read_quantities(block.value, problem, as_released)
    answer = StatedAnswer(
        status=fold(block.value.get("status")),
        readings=readings,
        reason=_as_text(block.value.get("reason") or ""),
        defect_type=fold(block.value["defect_type"]) if "defect_type" in block.value else None,
        parse_mode="fenced" if block.mode == "fenced" else "bare",
    )
    if answer.declines:
        return answer
    # An object with no known status and no answers is noise, and must not pass for a rejection.
    is_noise = answer.status != "solved" and len(answer.withheld) == len(readings)
    # Answers under other names were not withheld: they cannot be read.
    is_misnamed = all(reading is _MISNAMED for reading in readings.values())
    return None if is_noise or is_misnamed else answer


def read_quantities(reply: Json, problem: Problem, as_released: bool = False) -> dict[str, Reading]:
    given = _given_answers(reply, problem)
    found = {quantity.name: _name_given(given, quantity) for quantity in problem.quantities}
    strays = [value for name, value in given.items() if name not in found.values()]
    if reply.get("answers") is not None:
        has_strays = any(not _is_declined(value) for value in strays)
    else:
        has_strays = any(map(_holds_a_number, strays))
    may_be_misnamed = has_strays and not (as_released and any(found.values()))
    read = _read_as_released if as_released else read_quantity
    readings = {}
    for quantity in problem.quantities:
        name = found[quantity.name]
        if name is not None:
            readings[quantity.name] = read(given[name], quantity)
        else:
            readings[quantity.name] = _MISNAMED if may_be_misnamed else read(None, quantity)
    return readings


def read_quantity(value: Any, quantity: Quantity) -> Reading:
    value = _unpacked(value)
    text = _as_text(value)
    written = text[:_MAX_SHOWN_CHARS]
    if (
        quantity.variables is not None
        and _may_be_a_formula(value)
        and (formula := formula_in(text, quantity.variables))
    ):
        return Reading(written, formula)
    if _is_declined(value, quantity.choices):
        return Reading(written, is_withheld=True)
    if isinstance(value, list | dict) or quantity.variables is not None:
        return Reading(written)
    if quantity.choices:
        return Reading(written, _chosen(text, quantity.choices))
    number = read_number(text, quantity.unit)
    is_bare_percentage = number is not None and not quantity.unit and re.search(r"%|per ?cent", text)
    return Reading(written, number, as_fraction=number / 100 if number and is_bare_percentage else None)


def _may_be_a_formula(value: Any) -> bool:
    """Even "N/A" is one, where N and A are the variables."""
    return isinstance(value, str) or (type(value) in (int, float) and not _is_declined(value))


def _chosen(text: str, choices: Sequence[str]) -> str | None:
    """Among numbers, the value decides: 2.0 is the choice "2", and 1 is not "-1"."""
    numbers = [split_number(choice) for choice in choices]
    by_value = {number[0]: choice for number, choice in zip(numbers, choices, strict=True) if number and not number[1]}
    if len(by_value) < len(choices):
        return read_choice(text, choices)
    value = read_number(text)
    return None if value is None else by_value.get(value)


def _read_as_released(value: Any, quantity: Quantity) -> Reading:
    value = _unpacked(value) if isinstance(value, dict) and value.get("value") is not None else value
    text = _as_text(value)
    written = text[:_MAX_SHOWN_CHARS]
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return Reading(written, is_withheld=True)
    if isinstance(value, bool | list | dict):
        return Reading(written)
    if quantity.choices:
        choice = next((choice for choice in quantity.choices if _squash(choice) == _squash(value)), None)
        return Reading(written, choice, is_withheld=choice is None)
    if number := split_number(text):
        return Reading(written, convert(*number, quantity.unit))
    return Reading(written, is_withheld=isinstance(value, str) and withholds_number(text))


def fold(value: object) -> str:
    """A status as meant: "Cannot Solve" is `cannot_solve`."""
    return re.sub(r"[\W_]+", "_", re.sub("['’]", "", str(value or ""))).strip("_").lower()


def _squash(value: object) -> str:
    return fold(value).replace("_", "")


def _as_text(value: object) -> str:
    return storable("null" if value is None else str(value))


def _unpacked(value: Any) -> Any:
    """The value inside `[12.5]` or `{"value": 12.5, "unit": "kN"}`."""
    if isinstance(value, list) and len(value) == 1:
        return _unpacked(value[0])
    if not isinstance(value, dict) or "value" not in value:
        return value
    inner, unit = _unpacked(value["value"]), value.get("unit") or value.get("units") or ""
    return inner if _is_declined(inner) or isinstance(inner, dict | list) else f"{inner} {unit}".strip()


def _is_declined(value: Any, choices: Sequence[str] = ()) -> bool:
    if isinstance(value, str):
        return declines(value, choices)
    return value is None or (isinstance(value, float) and math.isnan(value))


def _holds_a_number(value: Any) -> bool:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return any(map(_holds_a_number, islice(inner, _MOST_NAMES)))
    return not isinstance(value, bool) and read_number(_as_text(value)) is not None


def _given_answers(reply: Json, problem: Problem) -> Json:
    """By name. A reply with no `answers` may have put them beside its status."""
    answers, only = reply.get("answers"), problem.quantities[0].name
    if answers is None:
        beside = ((name, value) for name, value in reply.items() if name not in _OTHER_FIELDS)
        return dict(islice(beside, _MOST_NAMES))
    if len(problem.quantities) > 1:
        listed = answers if isinstance(answers, list) else [answers]
        named = answers.items() if isinstance(answers, dict) else ((f"#{n}", each) for n, each in enumerate(listed))
        return dict(islice(named, _MOST_NAMES))
    if not isinstance(answers, dict) or ("value" in answers and only not in answers):
        return {only: answers}
    return {only: next(iter(answers.values()))} if len(answers) == 1 else dict(islice(answers.items(), _MOST_NAMES))


def _name_given(given: Json, quantity: Quantity) -> str | None:
    """The reply's name for the quantity, which may differ in case and punctuation, or end in its unit."""
    if quantity.name in given:
        return quantity.name
    spellings = (_squash(quantity.name), _squash(quantity.name + quantity.unit))
    alike = [name for name in given if _squash(name) in spellings]
    return alike[0] if len(alike) == 1 else None
