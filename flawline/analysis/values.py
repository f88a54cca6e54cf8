"""Comparing a delivered value with an expected one, whose type says what was asked for."""

import json
from collections.abc import Iterator
from typing import Any, TypeGuard

from flawline.analysis.items import Check, Values
from flawline.reading._values import read_number

_SHOWN_CHARS = 120
_NO_UNIT = "1"
"""A check does not know its unit, so a cell that names one cannot be taken as right."""


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def with_cells_read(found: Values, expected: Values) -> Values:
    """A CSV file has no types, so a cell that should be a number may be written as one is anywhere: `1,234`, `1/2`."""
    read = dict(found)
    for name, cells in found.items():
        if ":" in name and len(cells) == len(expected[name]):
            read[name] = list(map(_as_asked, cells, expected[name]))
    return read


def _as_asked(cell: Any, expected: Any) -> Any:
    if not (isinstance(cell, str) and is_number(expected)):
        return cell
    number = read_number(cell, _NO_UNIT)
    return cell if number is None else number


def difference(found: Any, expected: Any, check: Check, slack: float = 1.0, at: str = "") -> str | None:
    """Where `found` first departs from `expected`, in words, or None. `slack` widens the tolerance."""
    inner: Iterator[tuple[Any, Any, str]]
    if isinstance(expected, dict) and isinstance(found, dict):
        if found.keys() != expected.keys():
            return f"{check.name}{at} has the entries {shown(sorted(found))}, not {shown(sorted(expected))}"
        inner = ((found[name], value, f"{at}.{name}") for name, value in expected.items())
    elif isinstance(expected, list) and isinstance(found, list):
        if len(found) != len(expected):
            return f"{check.name}{at} has {len(found)} entries, not {len(expected)}"
        inner = ((value, expected[place], f"{at}[{place}]") for place, value in enumerate(found))
    elif _is_same(found, expected, check, slack):
        return None
    elif check.bounds and _is_within(expected, check.bounds):
        return f"{check.name}{at} is {shown(found)}, not from {check.bounds[0]:g} to {check.bounds[1]:g}"
    else:
        return f"{check.name}{at} is {shown(found)}, not {shown(expected)}"
    return next(filter(None, (difference(a, b, check, slack, place) for a, b, place in inner)), None)


def _is_same(found: Any, expected: Any, check: Check, slack: float) -> bool:
    # A rerun is also compared with a wrong value, of which the bounds say nothing.
    if check.bounds and _is_within(expected, check.bounds):
        return _is_within(found, check.bounds)
    if is_number(found) and is_number(expected):
        allowed = max(check.absolute, check.relative * abs(expected)) if isinstance(expected, float) else 0
        return bool(abs(found - expected) <= slack * allowed)
    return type(found) is type(expected) and found == expected


def _is_within(value: Any, bounds: tuple[float, float]) -> bool:
    return is_number(value) and bool(bounds[0] <= value <= bounds[1])


def agree(found: Values, expected: Values, check: Check, slack: float = 1.0) -> bool:
    """Two absent values agree."""
    if check.name not in found or check.name not in expected:
        return (check.name in found) == (check.name in expected)
    return difference(found[check.name], expected[check.name], check, slack) is None


def has_form(found: Any, expected: Any) -> bool:
    """Whether it is the kind of thing that was asked for. NaN is a number, though never the right one."""
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(
            name in found and has_form(found[name], value) for name, value in expected.items()
        )
    if isinstance(expected, list):
        return isinstance(found, list) and all(has_form(value, expected[0]) for value in found if expected)
    return found is None or is_number(found) if is_number(expected) else type(found) is type(expected)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from leaves(inner)
    else:
        yield value


def shown(value: Any) -> str:
    text = f"{value:.7g}" if isinstance(value, float) else json.dumps(value)
    return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}…"
