"""The kinematics tasks on a user's table of dimuon events, such as those of CMS open data."""

import math
from pathlib import Path

import pandas as pd

from flawline.analysis.diagnosis import indistinct_mistakes
from flawline.analysis.generating import GENERATOR_VERSION, brief_for, key_for, make_item
from flawline.analysis.tasks.catalogue import TASKS
from flawline.analysis.tasks.shared_code import pair_mass
from flawline.errors import RefusedInput
from flawline.reading.numbers import DecimalMark, decimal_marks, split_number, with_decimal_point
from flawline.reading.tables import Columns, Row, read_table
from flawline.records import Dataset

LEAST_EVENTS, MOST_EVENTS = 30, 100_000
_NEEDED = ("pt1", "eta1", "phi1", "Q1", "pt2", "eta2", "phi2", "Q2")
_WHOLE = ("Run", "Event", "Q1", "Q2")
_RANGES = {"pt": (1e-3, 1e6), "eta": (-15, 15), "phi": (-math.pi - 0.01, 2 * math.pi + 0.01), "Q": (-1, 1)}
_ORIGIN = "The events are real."


def read_own_events(path: Path) -> Dataset:
    events, items = _read_events(path), []
    for task in TASKS.values():
        if task.from_events:
            instance = task.from_events(events)
            brief = brief_for(task, instance, _ORIGIN)
            key = key_for(task, instance, brief)
            # Real events cannot be drawn again, so a mistake that they do not reveal is left undiagnosed.
            hidden = indistinct_mistakes(key)
            mistakes = {name: mistake for name, mistake in key.mistakes.items() if name not in hidden}
            items.append(make_item(f"{task.id}-real", brief, key.model_copy(update={"mistakes": mistakes})))
    return Dataset(items, str(path), generator_version=GENERATOR_VERSION)


def _read_events(path: Path) -> pd.DataFrame:
    table = read_table(path, Columns(("Run", "Event", *_NEEDED)))
    if not LEAST_EVENTS <= len(table.rows) <= MOST_EVENTS:
        raise RefusedInput(
            f"{path}: there are {len(table.rows):,} events, and {LEAST_EVENTS} to {MOST_EVENTS:,} are needed."
        )
    marks = decimal_marks(row.cells.get(column) for row in table.rows[:1000] for column in _NEEDED)
    mark: DecimalMark = "," if marks == {","} else "."
    columns = ("Run", "Event", *_NEEDED)
    events = pd.DataFrame([[_number(row, column, mark) for column in columns] for row in table.rows], columns=columns)
    masses = pair_mass(events[events.Q1 != events.Q2])
    if not ((masses > 80) & (masses < 100)).any():
        raise RefusedInput(
            f"{path}: no pair of opposite charges has a mass from 80 to 100 GeV. The tasks need Z bosons, in GeV."
        )
    return events.astype(dict.fromkeys(_WHOLE, "int64"))


def _number(row: Row, column: str, mark: DecimalMark) -> float:
    cell, text = row.cells.get(column), row.text(column).removeprefix("'")
    has_other_mark = isinstance(cell, str) and column not in _WHOLE and {".": ",", ",": "."}[mark] in text
    number = split_number(with_decimal_point(text, mark) if isinstance(cell, str) else text)
    if number is None or number[1] or has_other_mark:
        raise RefusedInput(f"{row.place}: {column} is {repr(text[:40]) if text else 'empty'}, and must be a number.")
    value, (low, high) = number[0], _RANGES.get(column[:-1], (-(2**53), 2**53))
    if column in ("Q1", "Q2") and abs(value) != 1:
        raise RefusedInput(f"{row.place}: {column} is {text}, and must be 1 or -1.")
    if not low <= value <= high or (column in _WHOLE and not value.is_integer()):
        wanted = "a whole number" if column in _WHOLE else f"from {low:.3g} to {high:.3g}"
        raise RefusedInput(f"{row.place}: {column} is {text}, and must be {wanted}.")
    return value
