"""A user's table of dimuon events, as checked numbers."""

import math
from pathlib import Path

from flawline.errors import RefusedInput
from flawline.reading._faults import Faults
from flawline.reading.numbers import DecimalMark, decimal_marks, split_number, with_decimal_point
from flawline.reading.tables import Columns, Row, read_table

LEAST_EVENTS, MOST_EVENTS = 30, 100_000
COLUMNS = ("Run", "Event", "pt1", "eta1", "phi1", "Q1", "pt2", "eta2", "phi2", "Q2")
WHOLE_COLUMNS = ("Run", "Event", "Q1", "Q2")
_RANGES = {"pt": (1e-3, 1e6), "eta": (-15, 15), "phi": (-math.pi - 0.01, 2 * math.pi + 0.01)}


def read_event_table(path: Path) -> list[list[float]]:
    """Each event's values, in the order of `COLUMNS`."""
    events, _ = read_events_with_notes(path)
    return events


def read_events_with_notes(path: Path) -> tuple[list[list[float]], tuple[str, ...]]:
    """The notes name the columns that were ignored. All bad cells are refused together."""
    faults = Faults()
    rows = read_table(path, Columns(COLUMNS), faults).rows
    if not LEAST_EVENTS <= len(rows) <= MOST_EVENTS:
        faults.add(f"{path}: there are {len(rows):,} events, and {LEAST_EVENTS} to {MOST_EVENTS:,} are needed.")
    marks = decimal_marks(row.cells.get(name) for row in rows[:1000] for name in COLUMNS if name not in WHOLE_COLUMNS)
    mark: DecimalMark = "," if marks == {","} else "."
    events = [_event(row, mark, faults) for row in rows[:MOST_EVENTS]]
    faults.refuse_any()
    return events, tuple(faults.notes)


def _event(row: Row, mark: DecimalMark, faults: Faults) -> list[float]:
    values = []
    for column in COLUMNS:
        with faults.gathering():
            values.append(_number(row, column, mark))
    return values


def _number(row: Row, column: str, mark: DecimalMark) -> float:
    cell, text = row.cells.get(column), row.text(column).removeprefix("'")
    has_other_mark = isinstance(cell, str) and column not in WHOLE_COLUMNS and {".": ",", ",": "."}[mark] in text
    number = split_number(with_decimal_point(text, mark) if isinstance(cell, str) else text)
    if number is None or number[1] or has_other_mark:
        raise RefusedInput(f"{row.place}: {column} is {repr(text[:40]) if text else 'empty'}, and must be a number.")
    value, (low, high) = number[0], _RANGES.get(column[:-1], (-(2**53), 2**53))
    if column in ("Q1", "Q2") and abs(value) != 1:
        raise RefusedInput(f"{row.place}: {column} is {text}, and must be 1 or -1.")
    if not low <= value <= high or (column in WHOLE_COLUMNS and not value.is_integer()):
        wanted = "a whole number" if column in WHOLE_COLUMNS else f"from {low:.3g} to {high:.3g}"
        raise RefusedInput(f"{row.place}: {column} is {text}, and must be {wanted}.")
    return value
