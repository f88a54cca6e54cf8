"""Telling flawed twins from valid ones with no mechanics: a threshold on one printed number, or on a ratio of two."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from flawline.records import Item
from flawline.twins.problems import Problem, problem_of

LEARNED_FILE = "learned_thresholds.json"
"""Written by `perf/twins_thresholds.py --write`, from twins that no split contains."""
_NUMBER = re.compile(r"(?<![\w.^])[-−]?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")
_FOLDS = 10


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


def by_form(twins: Sequence[Item]) -> dict[str, list[Item]]:
    forms = defaultdict(list)
    for twin in twins:
        forms[form_of(problem_of(twin))].append(twin)
    return dict(forms)


def learn(twins: Sequence[Item]) -> Threshold:
    """The threshold that is right most often on these twins, which are of one form."""
    numbers = np.array([printed_numbers(problem_of(twin)) for twin in twins])
    is_flawed = np.array([twin.kind == "flawed_twin" for twin in twins])
    varying = np.flatnonzero(np.ptp(numbers, axis=0)).tolist()
    # Single numbers come first, so that one wins a tie with a ratio.
    features: list[tuple[int, int | None]] = [(top, None) for top in varying]
    features += [(top, bottom) for top in varying for bottom in varying if top != bottom]
    best, most_right = Threshold(0, None, float(numbers[0, 0]), is_flawed_above=True), 0
    for top, bottom in features:
        divisors = np.ones(len(twins)) if bottom is None else numbers[:, bottom]
        values = np.divide(numbers[:, top], divisors, out=np.zeros(len(twins)), where=divisors != 0)
        right, cut, is_flawed_above = _best_cut(values, is_flawed)
        if right > most_right:
            best, most_right = Threshold(top, bottom, cut, is_flawed_above), right
    return best


def _best_cut(values: np.ndarray, is_flawed: np.ndarray) -> tuple[int, float, bool]:
    """How many it gets right, where it lies, and whether the flawed are above it."""
    order = np.argsort(values)
    values, is_flawed = values[order], is_flawed[order]
    valid_below = np.cumsum(~is_flawed)[:-1]
    flawed_above = is_flawed.sum() - np.cumsum(is_flawed)[:-1]
    right_if_above = valid_below + flawed_above
    right = np.maximum(right_if_above, len(values) - right_if_above) * (np.diff(values) > 0)
    place = int(right.argmax())
    cut = (values[place] + values[place + 1]) / 2
    return int(right[place]), float(cut), bool(right[place] == right_if_above[place])


def is_right(threshold: Threshold, twin: Item) -> bool:
    return threshold.calls_flawed(printed_numbers(problem_of(twin))) == (twin.kind == "flawed_twin")


def cross_validate(twins: Sequence[Item]) -> dict[str, bool]:
    """Whether each twin is told rightly by a threshold, and a choice of numbers, learned without its pair."""
    verdicts = {}
    for alike in by_form(twins).values():
        pairs = dict.fromkeys(twin.group for twin in alike)
        fold_of = {pair: index % _FOLDS for index, pair in enumerate(pairs)}
        for fold in set(fold_of.values()):
            training = [twin for twin in alike if fold_of[twin.group] != fold]
            threshold = learn(training) if training else None
            for twin in alike:
                if fold_of[twin.group] == fold:
                    verdicts[twin.id] = is_right(threshold, twin) if threshold else twin.kind == "valid_twin"
    return verdicts
