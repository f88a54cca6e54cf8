"""Wrong answers whose right value stands somewhere in the reply, which is how a misreading would show."""

import re
from bisect import bisect_left

from flawline.reading.json_blocks import without_thinking
from flawline.reading.numbers import split_number
from flawline.records import Case
from flawline.twins.problems import key_of

SEARCHED_CHARS = 100_000
"""From the reply's end."""
_NUMBER = re.compile(r"(?<![\w.^])[-−]?\.?\d[\d,.]{0,30}(?:[eE][-+−]?\d{1,3}|\s*(?:[x×·*]|\\times)\s*10\S{1,8})?")


def may_be_misread(case: Case) -> bool:
    """Whether each number that was marked wrong, or could not be found, is in the reply after all."""
    if case.outcome not in ("wrong", "no_answer") or case.reply.status != "ok":
        return False
    key, marks = key_of(case.item), case.grade.detail.get("per_quantity", {})
    missed = {name: value for name, value in key.answers.items() if not marks.get(name) and not isinstance(value, str)}
    if not missed:
        return False
    written = set(_NUMBER.findall(without_thinking(case.reply.text)[-SEARCHED_CHARS:]))
    numbers = sorted(number[0] for number in map(split_number, written) if number)
    return all(_holds(numbers, value, key.tolerance(name).around(value)) for name, value in missed.items())


def _holds(numbers: list[float], value: float, margin: float) -> bool:
    nearest = bisect_left(numbers, value - margin)
    return nearest < len(numbers) and numbers[nearest] <= value + margin
