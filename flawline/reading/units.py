"""A value in the unit that was asked for, from a value in the unit that was written."""

import math
import re
from functools import cache, lru_cache
from typing import Any

MAX_UNIT_LENGTH = 40

_NO_UNIT = ("", "-", "1", "dimensionless")
_SPELLINGS = str.maketrans(
    {"µ": "u", "μ": "u", "²": "^2", "³": "^3", "⁴": "^4", "℃": "°C", "″": "in"} | dict.fromkeys("·⋅×", "*")
)
_REWRITES = (
    (re.compile(r"\s*([*/^])\s*"), r"\1"),
    (re.compile(r"\^\((-?\d(?:\.\d)?)\)"), r"^\1"),
    (re.compile(r"\^\(?1/2\)?"), "^0.5"),
    (re.compile(r"\*?\s*(?:√|\\?sqrt)\s*\(?([a-z]+)\)?"), r"*\1^0.5"),
    (re.compile(r"(?:°|\bdeg(?:rees?)?) ?(C|F)(?:elsius|ahrenheit)?\b"), r"°\1"),
    (re.compile(r"\s+per\s+"), "/"),
    (re.compile(r"\bsq(?:uare|\.)? (\w+)"), r"\1^2"),
    (re.compile(r"\bcu(?:bic|\.)? (\w+)"), r"\1^3"),
    (re.compile(r"(?<=\w) squared\b"), "^2"),
    (re.compile(r"(?<=[^\W\d])[-. ](?=[^\W\d])|(?<=\^\d) (?=[^\W\d])"), "*"),
    (re.compile(r"^([kM]?N)(mm?)\b"), r"\1*\2"),
    (re.compile(r"(?<=m)([234])$"), r"^\1"),
    (re.compile(r"^/"), "1/"),
    (re.compile(r"^(?:rpm|rev/min|r/min)$", re.IGNORECASE), "rpm"),
    (re.compile(r"^(?:u[εϵ]|u?strain|microstrains?)$"), lambda strain: "" if strain[0] == "strain" else "ppm"),
    (re.compile(r"^(?:\$|USD|dollars?)$"), "USD"),
    (re.compile(r"^(?:per\*?cent|pct)$"), "%"),
)
# Names, each with a small power at most, and no power of a bracket. Nothing else reaches the library's parser.
_FACTOR = r"(?:[^\W\d]|[%°])++(?:\^-?\d(?:\.\d)?)?"
_PRODUCT = rf"{_FACTOR}(?:[*/]{_FACTOR})*"
_PLAIN_UNIT = re.compile(rf"(?:1/)?{_PRODUCT}|(?:1|{_PRODUCT})/\({_PRODUCT}\)")
_POUND = re.compile(r"\b(?:lbs?|pounds?)\b")


def convert(value: float, written: str, wanted: str) -> float | None:
    """None unless `written` is a unit of the same kind as `wanted`. No unit at all is taken as the wanted one."""
    if written == wanted:
        return value
    if len(written) > 2 * MAX_UNIT_LENGTH:
        return None
    written, wanted = _normalise(written), _normalise(wanted)
    if written in _NO_UNIT or written == wanted:
        return value
    if not (_is_plain(written) and _is_plain(wanted)):
        return None
    if _root_of(written) is None and written.lower() == wanted.lower():
        return value  # KN is no unit, so it can only be kN. MN is one.
    for source in _meanings(written):
        for target in _meanings(wanted):
            if _root_of(source) is not None and _root_of(source) == _root_of(target):
                return _converted(value, source, target)
    return None


def _is_unit(written: str) -> bool:
    unit = _normalise(written)
    return _is_plain(unit) and any(_root_of(meaning) is not None for meaning in _meanings(unit))


def _is_plain(unit: str) -> bool:
    return len(unit) <= MAX_UNIT_LENGTH and _PLAIN_UNIT.fullmatch(unit) is not None


def _meanings(unit: str) -> list[str]:
    """Engineers write lb for the force as well as the mass, and may give the name of a unit a capital."""
    named = re.sub(r"[A-Z][a-z]{3,}", lambda name: name[0].lower(), unit)
    return [named, _POUND.sub("lbf", named)]


@lru_cache(maxsize=1024)
def _root_of(unit: str) -> Any:
    """None if the library lacks it. Root units keep the radian, so that 1 Hz is not taken for 9.55 rpm."""
    import pint

    try:
        return _registry().get_root_units(unit)[1]
    except (pint.PintError, ValueError, TypeError, AssertionError, AttributeError, ArithmeticError):
        return None


def _converted(value: float, source: str, target: str) -> float | None:
    import pint

    try:
        converted = float(_registry().Quantity(value, source).to(target).magnitude)
    except (pint.PintError, ValueError, TypeError, ArithmeticError):
        return None
    return converted if math.isfinite(converted) else None


def _normalise(unit: str) -> str:
    unit = re.sub(r"\\(?:text|mathrm)|\\[,;! ]|[{}\[\]]", "", unit.replace("\\cdot", "*")).translate(_SPELLINGS)
    unit = unit.replace("**", "^").strip().removesuffix(".")
    for pattern, replacement in _REWRITES:
        unit = pattern.sub(replacement, unit)
    return unit


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
