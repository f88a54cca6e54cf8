"""A value in the unit that was asked for, from a value in the unit that was written."""

import re
from functools import cache
from typing import Any

MAX_UNIT_LENGTH = 40

_NO_UNIT = ("", "-", "1", "dimensionless")
_SPELLINGS = str.maketrans({"µ": "u", "μ": "u", "²": "^2", "³": "^3", "⁴": "^4"} | dict.fromkeys("·⋅×", "*"))
# Names, each with a one-digit power at most. Nothing else reaches the unit library's expression parser.
_FACTOR = r"(?:[^\W\d]|[%°])++(?:\^-?\d)?"
_PLAIN_UNIT = re.compile(rf"{_FACTOR}(?:[*/]{_FACTOR})*")


def convert(value: float, written: str, wanted: str) -> float | None:
    """None unless `written` is a unit of the same kind as `wanted`. No unit at all is taken as the wanted one."""
    written, wanted = _normalise(written), _normalise(wanted)
    if written in _NO_UNIT or written == wanted:
        return value
    if not all(len(unit) <= MAX_UNIT_LENGTH and _PLAIN_UNIT.fullmatch(unit) for unit in (written, wanted)):
        return None
    import pint

    try:
        units = _registry()
        # Root units keep the radian, so that 1 Hz is not taken for 9.55 rpm.
        if units.get_root_units(written)[1] != units.get_root_units(wanted)[1]:
            return None
        return float(units.Quantity(value, written).to(wanted).magnitude)
    except (pint.PintError, ValueError, TypeError, AssertionError):
        return None


def _normalise(unit: str) -> str:
    unit = re.sub(r"\\(?:text|mathrm)|\\[,;! ]|[{}\[\]]", "", unit.replace("\\cdot", "*")).translate(_SPELLINGS)
    unit = re.sub(r"\s*([*/^])\s*", r"\1", unit.replace("**", "^").strip().removesuffix("."))
    unit = re.sub(r"(?<=[^\W\d])[-. ](?=[^\W\d])", "*", unit)
    unit = re.sub(r"^([kM]?N)(mm?)$", r"\1*\2", unit)
    unit = re.sub(r"(?<=m)([234])$", r"^\1", unit)
    return "rpm" if unit.lower() in ("rpm", "rev/min", "r/min") else unit


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
