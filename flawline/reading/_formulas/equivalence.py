"""Two formulas are equivalent if they agree wherever both are real, at many fixed points of positive values."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from statistics import median
from typing import NamedTuple, get_args

from flawline.reading._formulas.grammar import TERM_FACTOR, Divisor, Function, Point, parse
from flawline.reading._formulas.tokens import Unreadable, is_greek, plain, tokens_of, variables_in
from flawline.reading._remarks import HEDGE
from flawline.reading._values import MAX_VALUE_CHARS

_POINTS, _LEAST_POINTS = 120, 8
_NEAR_ONE, _WIDE = (0.1, 1.5), (0.02, 200.0)
"""Half of the points are from each range. A Greek letter may be an angle, and stays acute."""
_AGREEMENT = 1e-9
_NUDGE = 1e-12
_SLACK = 1.5
"""So that 0.666 still stands for 2/3."""
_MOST_DOUBT = 0.02
"""Relative. A point at which more is open shows nothing, and must not let any formula pass."""
_LEAST_ROUNDED_DIGITS = 3
_PRODUCT_NAME = re.compile(r"[A-Z]{2}")


class _Value(NamedTuple):
    """`doubt` is what rounded numbers and the arithmetic leave open."""

    value: float
    doubt: float


@dataclass(frozen=True)
class _Reading:
    function: Function
    rounded: Mapping[str, float]
    """Each number that looks rounded, by its text, with the largest value that it could stand for."""

    def at(self, point: Point) -> _Value | None:
        others = [{name: value * (1 + _NUDGE) for name, value in point.items()}]
        others.append({**point, TERM_FACTOR: 1 + _NUDGE})
        others += [{**point, text: largest} for text, largest in self.rounded.items()]
        try:
            value = self.function(point)
            doubt = _SLACK * sum(abs(self.function(other) - value) for other in others)
        except (ArithmeticError, ValueError):
            return None
        return _Value(value, doubt) if math.isfinite(value + doubt) else None


def formula_in(text: str, variables: Sequence[str]) -> str | None:
    """The formula that a reply's value gives, in plain text. None if it gives none in these variables, or several."""
    try:
        formula = _right_side(text)
        _readings(formula, tuple(variables))
    except Unreadable:
        return None
    return formula


def checked_key(text: str, variables: Sequence[str] | None) -> tuple[str, tuple[str, ...]]:
    """A user's formula in plain text, and its variables. Raises `Unreadable` unless it has one meaning."""
    formula = _right_side(text)
    names = tuple(variables_in(formula) if variables is None else variables)
    first, *others = _readings(formula, names)
    values = [first.at(point) for point in _points(names)]
    if sum(value is not None and _is_telling(value, value) for value in values) < 2 * _LEAST_POINTS:
        raise Unreadable(f"it is seldom or never real where its variables are between {_WIDE[0]} and {_WIDE[1]:g}")
    if not all(_agree(first, other, names, 1) for other in others):
        raise Unreadable("it is not clear how much is under the slash. Put brackets around the divisor or the fraction")
    return formula, names


@lru_cache(maxsize=4096)
def are_equivalent(formula: str, key: str, variables: tuple[str, ...], factor: float = 1) -> bool:
    """Whether some reading of the formula is `factor` times the key."""
    try:
        readings, expected = _readings(_right_side(formula), variables), _readings(key, variables)[0]
    except Unreadable:
        return False
    return any(_agree(reading, expected, variables, factor) for reading in readings)


@lru_cache(maxsize=4096)
def are_exactly_equivalent(first: str, second: str, variables: tuple[str, ...]) -> bool:
    """Of two readable formulas in plain text. No number is taken for a rounded one, and a slash has one reading."""
    one, other = (replace(_readings(formula, variables)[0], rounded={}) for formula in (first, second))
    return _agree(one, other, variables, 1)


def _right_side(text: str) -> str:
    """Of `T = 2 pi sqrt(L/g)`. A rounded restatement after ≈ is left off."""
    if len(text) > MAX_VALUE_CHARS:
        raise Unreadable(f"it is over the limit of {MAX_VALUE_CHARS} characters")
    exact, *approximate = plain(text).split("≈")
    is_only_a_name = approximate and "=" not in exact and re.fullmatch(r"[\w\s]*(?:\(\w+\))?\s*", exact)
    *earlier, last = (approximate[0] if is_only_a_name else exact).split("=")
    passed_over = " ".join([*earlier[1:], *approximate])
    if "!=" in exact or HEDGE.search(" ".join([*earlier, *approximate])) or re.search(r"[,;]|\band\b", passed_over):
        raise Unreadable("it is more than one formula")
    return last.strip()


def _readings(formula: str, variables: tuple[str, ...]) -> list[_Reading]:
    tokens = tokens_of(formula, [*variables, *_factors(variables)])
    numbers = {token.text for token in tokens if token.kind == "number"}
    rounded = {text: largest for text in sorted(numbers) if (largest := _largest_meant(text))}
    divisors = get_args(Divisor) if "/" in formula else get_args(Divisor)[:1]
    return [_Reading(parse(tokens, divisor), rounded) for divisor in divisors]


def _largest_meant(number: str) -> float | None:
    """0.707 may stand for 0.7075, and 0.25 only for itself. So does a number that ends in zeros, such as 1.00."""
    digits, _, exponent = number.lower().partition("e")
    whole, _, decimals = digits.partition(".")
    if len((whole + decimals).lstrip("0")) < _LEAST_ROUNDED_DIGITS or not decimals.strip("0"):
        return None
    return float(f"{whole}.{decimals}5e{exponent or 0}")


def _factors(variables: Sequence[str]) -> list[str]:
    """Where a variable is `EI`, a reply may write `E*I`."""
    products = [name for name in variables if _PRODUCT_NAME.fullmatch(name) and not set(name) & set(variables)]
    letters = "".join(products)
    return list(letters) if len(set(letters)) == len(letters) else []


@lru_cache(maxsize=256)
def _points(variables: tuple[str, ...]) -> list[Point]:
    random, factors, points = Random(0), _factors(variables), list[Point]()
    for index in range(_POINTS):
        point = {}
        for name in (*variables, *factors):
            low, high = _NEAR_ONE if index % 2 or is_greek(name) else _WIDE
            point[name] = low * (high / low) ** random.random()
        products = (name for name in variables if _PRODUCT_NAME.fullmatch(name) and set(name) <= set(factors))
        points.append(point | {name: point[name[0]] * point[name[1]] for name in products})
    return points


def _is_telling(found: _Value, expected: _Value) -> bool:
    return found.doubt + expected.doubt <= (_MOST_DOUBT * abs(expected.value) or _AGREEMENT)


def _agree(reading: _Reading, key: _Reading, variables: tuple[str, ...], factor: float) -> bool:
    both = [(reading.at(point), key.at(point)) for point in _points(variables)]
    pairs = [(found, expected) for found, expected in both if found and expected and _is_telling(found, expected)]
    if len(pairs) < _LEAST_POINTS:
        return False
    # Where the key is zero or nearly so, only its usual size says what is near.
    noise = _NUDGE * median(abs(expected.value) for _, expected in pairs)
    return all(
        abs(found.value - factor * expected.value)
        <= _AGREEMENT * abs(expected.value) + found.doubt + expected.doubt + noise
        for found, expected in pairs
    )
