"""The steps of a solution, the slips that can be made in them, and what comes of working through them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from scipy.optimize import brentq

from flawline.mechanics.family import Answers, OutOfScope
from flawline.mechanics.worked.formulas import Values, evaluate

RATIO = "ratio"
"""The symbol of the step that tests a family's premise. Above 1, the problem is impossible."""
_ROOT_INTERVALS = 24

Category = Literal["shortcut", "formula", "sign", "unit", "arithmetic"]


@dataclass(frozen=True)
class Slip:
    """A wrong `formula` for a step. With none, the right one is printed beside a number with two digits swapped."""

    name: str
    category: Category
    formula: str | None = None


@dataclass(frozen=True)
class Step:
    """`symbol` = `formula`; or, with `between`, its least root there. `answer` names it among the results."""

    symbol: str
    meaning: str
    formula: str
    unit: str = ""
    answer: str | None = None
    slips: tuple[Slip, ...] = ()
    between: tuple[str, str] | None = None


@dataclass(frozen=True)
class Least:
    """A category: the option whose formula is least."""

    answer: str
    meaning: str
    options: dict[str, str]


@dataclass(frozen=True)
class Require:
    """The family's model holds only where `formula` is positive."""

    formula: str
    otherwise: str


Line = Step | Least | Require


@dataclass(frozen=True)
class Mistake:
    step: Step
    slip: Slip


@dataclass
class Working:
    values: dict[str, float]
    answers: Answers = field(default_factory=dict)
    decision_margin: float = math.inf


def work(lines: Sequence[Line], data: Values, mistake: Mistake | None = None, stops_at_ratio: bool = False) -> Working:
    """Stops where the premise fails. A mistake is carried through to the end, with no check to catch it."""
    working = Working(dict(data))
    values = working.values
    for line in lines:
        if isinstance(line, Require):
            if mistake is None and not _value(line.formula, values) > 0:
                raise OutOfScope(line.otherwise)
        elif isinstance(line, Least):
            ranked = sorted((_value(formula, values), option) for option, formula in line.options.items())
            (least, working.answers[line.answer]), (second, _) = ranked[:2]
            working.decision_margin = min(working.decision_margin, second / least - 1 if least > 0 else math.inf)
        else:
            values[line.symbol] = _take(line, values, mistake.slip if mistake and mistake.step is line else None)
            if line.answer:
                working.answers[line.answer] = values[line.symbol]
            if line.symbol == RATIO and mistake is None and (stops_at_ratio or values[RATIO] > 1):
                break
    return working


def _take(step: Step, values: Values, slip: Slip | None) -> float:
    formula = slip.formula if slip and slip.formula else step.formula
    value = _least_root(step.symbol, formula, step.between, values) if step.between else _value(formula, values)
    return _swap_digits(value) if slip and not slip.formula else value


def _value(formula: str, values: Values) -> float:
    try:
        value = float(evaluate(formula, values))
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise OutOfScope(f"{formula} has no value for these data")
    return value


def _least_root(symbol: str, formula: str, between: tuple[str, str], values: Values) -> float:
    trial = dict(values)

    def residual(x: float) -> float:
        trial[symbol] = x
        return _value(formula, trial)

    low, high = (_value(end, values) for end in between)
    places = (low + (high - low) * n / _ROOT_INTERVALS for n in range(_ROOT_INTERVALS + 1))
    for (left, at_left), (right, at_right) in pairwise((x, residual(x)) for x in places):
        if at_left * at_right <= 0:
            return float(brentq(residual, left, right, xtol=1e-14))
    raise OutOfScope(f"{formula} has no root for these data")


def _swap_digits(value: float) -> float:
    """The first two significant digits change places."""
    written = f"{abs(value):.4e}"
    if written[2] == "0":
        raise OutOfScope("the swap would lose a digit")
    return math.copysign(float(f"{written[2]}.{written[0]}{written[3:]}"), value)
