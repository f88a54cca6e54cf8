"""Whether two values, given by their `repr`, differ beyond doubt: not by rounding, order, container or quoting."""

import math
from typing import Any

from flawline.audit.python.source import UNREADABLE, literal

RAISED, UNKNOWN = "!", "?"
"""How a value starts if the call raised an exception, or if it ran out of time or cannot be shown."""


def is_value(written: str) -> bool:
    return not written.startswith((RAISED, UNKNOWN)) and literal(written) is not UNREADABLE


def differ(first: str, second: str) -> bool:
    """False where either is not a plain value."""
    return is_value(first) and is_value(second) and not _alike(literal(first), literal(second))


def agree(first: str, second: str) -> bool:
    return is_value(first) and is_value(second) and _alike(literal(first), literal(second))


def is_many(value: Any) -> bool:
    return isinstance(value, list | tuple | set)


def is_reordering(first: str, second: str) -> bool:
    """Two lists of the very same elements, in another order."""
    one, other = literal(first), literal(second)
    is_lists = isinstance(one, list) and isinstance(other, list)
    return is_lists and one != other and sorted(map(repr, one)) == sorted(map(repr, other))


def _alike(first: Any, second: Any) -> bool:
    if first == second:
        return True
    if isinstance(first, int | float) and isinstance(second, int | float):
        return _is_rounding(first, second) or _is_rounding(second, first)
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_alike(first[key], second[key]) for key in first)
    first_is_many, second_is_many = is_many(first), is_many(second)
    if first_is_many and second_is_many:
        if len(first) != len(second):
            return False
        return all(map(_alike, first, second)) or all(map(_alike, sorted(first, key=repr), sorted(second, key=repr)))
    if first_is_many or second_is_many:
        # ("x") is written for a tuple of one.
        many, one = (first, second) if first_is_many else (second, first)
        return len(many) == 1 and _alike(next(iter(many)), one)
    return type(first) is not type(second) and str(first) == str(second)


def _is_rounding(short: float, full: float) -> bool:
    if not isinstance(full, float) or not math.isfinite(full) or abs(short) > 1e300:
        return False
    if math.isclose(short, full, rel_tol=1e-6, abs_tol=1e-9):
        return True
    decimals = repr(short).partition(".")[2].rstrip("0")
    return decimals.isdigit() and abs(short - full) < 10 ** -len(decimals)
