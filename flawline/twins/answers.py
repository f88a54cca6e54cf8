"""What a reply says: its status, and a reading of each quantity."""

import math
import re
from dataclasses import dataclass
from typing import Any

from flawline.reading.json_blocks import final_block
from flawline.reading.numbers import split_number
from flawline.reading.units import convert
from flawline.records import Json
from flawline.twins.problems import Problem, Quantity

REJECTING_STATUSES = ("cannot_solve", "can_not_solve", "cant_solve", "flawed", "ill_posed", "unsolvable")
_MAX_SHOWN_CHARS = 200


@dataclass(frozen=True)
class Reading:
    """One quantity of a reply.

    A withheld quantity was not answered at all, which counts as declining. One that was attempted but is unusable
    (two values, a decimal comma, an unrelated unit) has no `value` and is simply wrong, so it earns nothing on
    either twin.
    """

    written: str
    value: float | str | None = None
    is_withheld: bool = False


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


def read_answer(text: str, problem: Problem) -> StatedAnswer | None:
    """None if the reply holds no readable final answer."""
    block = final_block(text, ("status", "answers"))
    if block is None or block.value is None:
        return None
    readings = read_quantities(block.value, problem)
    answer = StatedAnswer(
        status=fold(block.value.get("status")),
        readings=readings,
        reason=_as_text(block.value.get("reason") or ""),
        defect_type=fold(block.value["defect_type"]) if "defect_type" in block.value else None,
        parse_mode="fenced" if block.mode == "fenced" else "bare",
    )
    # An object with no known status and no answers is noise, and must not pass for a rejection.
    is_noise = not answer.declines and answer.status != "solved" and len(answer.withheld) == len(readings)
    # Answers under other names were not withheld: they cannot be read.
    is_misnamed = not answer.declines and _has_only_other_names(block.value.get("answers"), problem)
    return None if is_noise or is_misnamed else answer


def read_quantities(reply: Json, problem: Problem) -> dict[str, Reading]:
    given = _given_answers(reply, problem)
    return {quantity.name: read_quantity(_look_up(given, quantity.name), quantity) for quantity in problem.quantities}


def read_quantity(value: Any, quantity: Quantity) -> Reading:
    if isinstance(value, dict) and "value" in value and not isinstance(value["value"], dict | list | None):
        value = f"{value['value']} {value.get('unit') or ''}".strip()
    written = _as_text(value)[:_MAX_SHOWN_CHARS]
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return Reading(written, is_withheld=True)
    if isinstance(value, bool | list | dict):
        return Reading(written)
    if quantity.choices:
        choice = next((choice for choice in quantity.choices if _squash(choice) == _squash(value)), None)
        return Reading(written, choice, is_withheld=choice is None)
    number = split_number(str(value))
    if number is None:
        return Reading(written, is_withheld=isinstance(value, str) and not _is_attempt(value))
    return Reading(written, convert(*number, quantity.unit))


def fold(value: object) -> str:
    """A status as meant: "Cannot Solve" is `cannot_solve`."""
    return re.sub(r"[\W_]+", "_", re.sub("['’]", "", str(value or ""))).strip("_").lower()


def _squash(value: object) -> str:
    return fold(value).replace("_", "")


def _is_attempt(text: str) -> bool:
    """Whether text that does not open with a number still offers one: "x = 3", "> 40", "between 2 and 3"."""
    return re.match(r"\s*(?:\S{1,12}\s*[=≈]|[<>≤≥±(\[]|\\\w+\{|between|either|around)\s*[-−]?\.?\d", text) is not None


def _as_text(value: object) -> str:
    return ("null" if value is None else str(value)).encode(errors="replace").decode()


def _given_answers(reply: Json, problem: Problem) -> Json:
    answers = reply.get("answers")
    if answers is None:
        return reply
    if len(problem.quantities) > 1:
        return answers if isinstance(answers, dict) else {}
    only = problem.quantities[0].name
    if not isinstance(answers, dict) or ("value" in answers and only not in answers):
        return {only: answers}
    return {only: next(iter(answers.values()))} if len(answers) == 1 else answers


def _has_only_other_names(answers: object, problem: Problem) -> bool:
    if isinstance(answers, list):
        return len(problem.quantities) > 1 and any(value is not None for value in answers)
    if not isinstance(answers, dict) or all(value is None for value in answers.values()):
        return False
    given = {_squash(name) for name in _given_answers({"answers": answers}, problem)}
    return not given & {_squash(quantity.name) for quantity in problem.quantities}


def _look_up(given: Json, name: str) -> Any:
    if name in given:
        return given[name]
    alike = [value for other, value in given.items() if _squash(other) == _squash(name)]
    return alike[0] if len(alike) == 1 else None
