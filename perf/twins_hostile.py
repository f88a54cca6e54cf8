"""The time to grade replies of 1 MB and 10 MB that a looping model might write to a mechanics problem.

Run: python -m perf.twins_hostile
Exits 1 if 1 MB takes 2 CPU seconds or more, or ten times the size takes over 25 times as long.
"""

import json
import sys
import time
from collections.abc import Callable

from flawline.records import Case, Item, Reply
from flawline.twins.benchmark import BENCHMARK
from perf.papers_hostile import MEGABYTE, MOST_RATIO, MOST_S, NOISE_S, loop

UNITS = (
    "{// ",
    '\\"a\\", ',
    "<think>a</think>b",
    "[THINK]",
    "<|channel|>analysis<|message|>",
    "{",
    "[",
    '{"a": ',
    '{"status": ',
    '{"status": "solved"} ',
    "```json\n",
    "```json\n{}\n```\n",
    "/* ",
    "'",
    "1",
    "1.5e3, ",
    "9^",
    "\\frac{",
    " ",
)


def as_value(text: str) -> str:
    return json.dumps({"status": "solved", "answers": {"answer": text}, "reason": text[:100]})


def seconds(item: Item, text: str) -> float:
    """To grade, label and check it."""
    started, reply = time.process_time(), Reply("ok", text)
    grade = BENCHMARK.grade(item, reply)
    case = Case(item, reply, grade, outcome=grade.outcome)
    BENCHMARK.label(case)
    for rule in BENCHMARK.rules:
        if rule.stage == "grades":
            rule.measure([case])
    return time.process_time() - started


def main() -> int:
    item = next(each for each in BENCHMARK.builtin("smoke").items if each.kind == "valid_twin")
    wrong = json.dumps({"status": "solved", "answers": dict.fromkeys(item.key["answers"], "-1 kN")})
    seconds(item, wrong)
    places: dict[str, Callable[[str], str]] = {
        "alone": str,
        "before an answer": lambda text: f"{text}\n```json\n{wrong}\n```",
        "after an answer": lambda text: f"{wrong}\n{text}",
        "as a value": as_value,
    }
    is_slow = False
    for unit in UNITS:
        for place, write in places.items():
            one, ten = (seconds(item, write(loop(unit, size))) for size in (MEGABYTE, 10 * MEGABYTE))
            print(f"{unit!r} {place}: {one:.2f} s, then {ten:.2f} s")
            is_slow = is_slow or one >= MOST_S or ten > MOST_RATIO * (one + NOISE_S)
    return int(is_slow)


if __name__ == "__main__":
    sys.exit(main())
