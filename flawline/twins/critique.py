"""Grading a reply that checks a worked solution. The detail uses the field names of the published grades."""

import re

from flawline.reading._markup import without_markup
from flawline.reading.json_blocks import final_block
from flawline.records import NO_ANSWER, Case, Grade, Label
from flawline.twins.answers import fold, read_quantities
from flawline.twins.grading import is_within
from flawline.twins.problems import Key, Problem, key_of

_VERDICTS = {"correct": "correct", "flawed": "flawed", "incorrect": "flawed", "not_correct": "flawed"}
_LONGEST_STEP = 100
_STEP = re.compile(r"(?:step\s*)?s?\s*(\d{1,4})(?:\.0?)?", re.IGNORECASE)


def read_step(value: object) -> int | None:
    """3, "S3" or "step 3". Anything that names more than one step names none."""
    match = _STEP.fullmatch(without_markup(str(value)[:_LONGEST_STEP]).removesuffix("."))
    return int(match[1]) if match else None


def grade_critique(text: str, problem: Problem, key: Key, as_released: bool = False) -> Grade:
    """The verdict alone decides the outcome. The step and the answers are scored beside it."""
    block = final_block(text, ("verdict",))
    verdict = _VERDICTS.get(fold(block.value.get("verdict"))) if block and block.value else None
    if block is None or block.value is None or verdict is None:
        return Grade(NO_ANSWER, {"parsed": False})
    readings = read_quantities(block.value, problem, as_released)
    step = read_step(block.value.get("first_error_step"))
    per_quantity = {
        name: is_within(readings[name].value, expected, key.tolerance(name)) for name, expected in key.answers.items()
    }
    is_flagged = verdict == "flawed"
    detail = {
        "parsed": True,
        "parse_mode": "fenced" if block.mode == "fenced" else "bare",
        "verdict": verdict,
        "verdict_correct": is_flagged == bool(key.error),
        "first_error_step": step,
        "written": {name: reading.written for name, reading in readings.items()},
        "values": {name: reading.value for name, reading in readings.items()},
        "per_quantity": per_quantity,
        "answers_correct": all(per_quantity.values()),
    }
    if key.error is None:
        return Grade("false_alarm" if is_flagged else "correct", detail)
    detail["step_correct"] = is_flagged and step == key.error.step
    return Grade("rejected" if is_flagged else "missed", detail)


def label_critique(case: Case) -> list[Label]:
    error, detail = key_of(case.item).error, case.grade.detail
    named = f"S{detail['first_error_step']}" if detail.get("first_error_step") else "no one step"
    if case.outcome == "false_alarm":
        return [Label("faulted_clean_solution", f"The solution is right, and the reply blames {named}.")]
    if error and case.outcome == "missed":
        return [Label(f"overlooked:{error.category}", f"S{error.step} is wrong. {error.description}")]
    if error and case.outcome == "rejected" and not detail["step_correct"]:
        return [Label("wrong_step", f"The first wrong step is S{error.step}, and the reply blames {named}.")]
    return []
