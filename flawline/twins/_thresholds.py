"""Telling flawed twins from valid ones with no mechanics: a threshold on one printed number, or on a ratio of two."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from flawline.twins.problems import Problem

LEARNED_FILE = "learned_thresholds.json"
"""Written by `perf/twins_thresholds.py --write`, from twins that no split contains."""
_NUMBER = re.compile(r"(?<![\w.^])[-−]?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")


@dataclass(frozen=True)
class Threshold:
    """`numerator` and `denominator` are places among the printed numbers. Without a denominator, it is 1."""

    numerator: int
    denominator: int | None
    cut: float
    is_flawed_above: bool

    def calls_flawed(self, numbers: Sequence[float]) -> bool:
        divisor = 1.0 if self.denominator is None else numbers[self.denominator]
        value = numbers[self.numerator] / divisor if divisor else 0.0
        return (value > self.cut) == self.is_flawed_above


def printed_numbers(problem: Problem) -> list[float]:
    return [float(number.replace("−", "-")) for number in _NUMBER.findall(problem.statement)]


def form_of(problem: Problem) -> str:
    """Statements that ask the same and print as many numbers are taken to print them in the same places."""
    asked = ", ".join(quantity.name for quantity in problem.quantities)
    return f"{asked}; {len(printed_numbers(problem))} numbers"


def has_threshold(problem: Problem) -> bool:
    return form_of(problem) in _learned()


def calls_flawed(problem: Problem) -> bool:
    """By the threshold learned for the problem's form. A problem of any other form is taken to be valid."""
    threshold = _learned().get(form_of(problem))
    return threshold is not None and threshold.calls_flawed(printed_numbers(problem))


@cache
def _learned() -> dict[str, Threshold]:
    stored = json.loads(files(__package__).joinpath(LEARNED_FILE).read_text(encoding="utf-8"))
    return {form: Threshold(**fields) for form, fields in stored.items()}
