"""Reading the values to be checked out of an agent's files."""

import csv
import io
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from flawline.analysis.items import RESULT, Check, Values

_DEEPEST = 20
_MOST_ENTRIES = 10_000
_TOO_MANY = f"(over {_MOST_ENTRIES:,} entries)"
"""Stands for such a field, which no check asks for."""
_LARGEST_EXACT = 2**53


@dataclass
class Reading:
    values: Values = field(default_factory=dict)
    unusable: dict[str, str] = field(default_factory=dict)
    """Why a file gives no values at all."""


def read_values(files: Mapping[str, object], checks: Sequence[Check]) -> Reading:
    reading = Reading()
    for file in dict.fromkeys(check.file for check in checks):
        text = files.get(file)
        if not isinstance(text, str):
            reading.unusable[file] = f"{file} is absent."
            continue
        try:
            found = _fields(text) if file == RESULT else _columns(text, file)
        except (ValueError, RecursionError, csv.Error) as error:
            reading.unusable[file] = f"{file} cannot be parsed: {error}."
            continue
        reading.values |= {c.name: found[c.name] for c in checks if c.file == file and c.name in found}
    return reading


def _fields(text: str) -> Values:
    fields = json.loads(text.removeprefix("\ufeff"))
    if not isinstance(fields, dict):
        raise ValueError("it does not hold a JSON object")
    return {name: _TOO_MANY if _is_too_long(value) else _finite(value, 1) for name, value in fields.items()}


def _is_too_long(value: Any) -> bool:
    level, entries = [value], 0
    while level and entries <= _MOST_ENTRIES:
        lists = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        level = [inner for each in lists for inner in each]
        entries += len(level)
    return entries > _MOST_ENTRIES


def _finite(value: Any, depth: int) -> Any:
    if depth > _DEEPEST:
        raise ValueError(f"it is nested over {_DEEPEST} levels deep")
    if isinstance(value, dict):
        return {name: _finite(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner, depth + 1) for inner in value]
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT:
        value = float(str(value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _columns(text: str, file: str) -> Values:
    rows = [row for row in csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")) if row]
    if not rows:
        raise ValueError("it is empty")
    if any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("its rows are of unequal length")
    return {f"{file}:{heading.strip()}": list(map(_cell, cells)) for heading, *cells in zip(*rows, strict=True)}


def _cell(text: str) -> Any:
    try:
        return _finite(int(text) if text.strip().lstrip("-").isdecimal() else float(text), 0)
    except ValueError:
        return text.strip() or None
