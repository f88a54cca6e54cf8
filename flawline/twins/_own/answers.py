"""One answer of a user's problem: a number, one of some choices, or a formula."""

import json
import re
from dataclasses import dataclass
from typing import Any

from flawline.errors import RefusedInput, name_some, suggest
from flawline.reading._formulas.equivalence import checked_key
from flawline.reading._formulas.tokens import Unreadable, variable_name
from flawline.reading.numbers import DecimalMark
from flawline.reading.tables import Row
from flawline.twins._own.cells import number_in, optional
from flawline.twins.problems import DEFAULT_TOLERANCE, Quantity, Tolerance

ONLY_NAME = "answer"
MOST_ANSWERS, MOST_CHOICES, MOST_VARIABLES = 50, 100, 50
_LONGEST_NAME = 80
_OF_NUMBERS = ("unit", "tolerance", "abs_tolerance")
_COLUMN_OF_FIELD = {"value": "answer"} | {name: name for name in (*_OF_NUMBERS, "choices", "formula", "variables")}
_EXAMPLE = '{"force": {"value": 12.5, "unit": "kN"}}'


@dataclass(frozen=True)
class Answer:
    """Only that of a flawed problem has no `value`."""

    quantity: Quantity
    value: float | str | None
    tolerance: Tolerance


def rows_of_answers(row: Row) -> list[Row]:
    """The row, or a row for each entry of its `answers`."""
    if not optional(row, "answers"):
        return [row]
    entries = _from_json(row.cells["answers"])
    if not isinstance(entries, dict):
        if optional(row, "answer"):
            return [row]
        raise RefusedInput(f"{row.place}: answers must map names to answers, as in {_EXAMPLE}. Or use answer_name.")
    if beside := [column for column in ("answer_name", *_COLUMN_OF_FIELD.values()) if optional(row, column)]:
        raise RefusedInput(f"{row.place}: it has both answers and {beside[0]}. Put that into its entry of answers.")
    # A table that went through Parquet has every name in every row, with null for those of other rows.
    return [_row_of_entry(row.place, name, entry) for name, entry in entries.items() if entry is not None] or [row]


def _from_json(cell: Any) -> Any:
    """A spreadsheet's cell may hold an object or a list as text."""
    try:
        return json.loads(cell) if isinstance(cell, str) and cell.startswith(("{", "[")) else cell
    except (ValueError, RecursionError):
        return cell


def _row_of_entry(place: str, name: str, entry: Any) -> Row:
    place, fields = f"{place}, answer {name!r}", entry if isinstance(entry, dict) else {"value": entry}
    if unknown := [field for field in fields if field not in _COLUMN_OF_FIELD]:
        raise RefusedInput(f"{place}: {unknown[0]!r} is not a field.{suggest(unknown[0], _COLUMN_OF_FIELD)}")
    cells = {_COLUMN_OF_FIELD[field]: cell.strip() if isinstance(cell, str) else cell for field, cell in fields.items()}
    return Row(place, cells | {"answer_name": name.strip()})


def is_number(row: Row) -> bool:
    return not (optional(row, "choices") or _is_formula(row))


def _is_formula(row: Row) -> bool:
    """Beside a number, a formula is the author's note of how it was found."""
    return bool(_formula(row) or optional(row, "variables")) and not optional(row, "answer")


def _formula(row: Row) -> str:
    return optional(row, "formula").removeprefix("'")


def read_answer(row: Row, mark: DecimalMark | None, has_value: bool) -> Answer:
    name = row.text("answer_name") or ONLY_NAME
    if len(name) > _LONGEST_NAME or not re.search(r"[^\W_]", name) or re.search(r'["\\\n]', name):
        raise RefusedInput(
            f"{row.place}: {name[:_LONGEST_NAME]!r} cannot name an answer. Use up to {_LONGEST_NAME} characters on one "
            "line, with a letter, and no quotation mark or backslash."
        )
    if is_number(row):
        quantity = Quantity(name=name, unit=optional(row, "unit"))
        return _number(row, quantity, mark) if has_value else Answer(quantity, None, Tolerance())
    if optional(row, "choices") and _is_formula(row):
        raise RefusedInput(f"{row.place}: an answer has choices or a formula, and not both.")
    return (_choice if optional(row, "choices") else _formula_answer)(row, name, has_value)


def _number(row: Row, quantity: Quantity, mark: DecimalMark | None) -> Answer:
    value = number_in(row, "answer", mark, quantity.unit)
    if value is None:
        raise RefusedInput(f"{row.place}: answer is empty, and the problem is not marked as flawed.")
    relative = number_in(row, "tolerance", mark, "")
    if relative is not None and not 0 <= relative < 1:
        raise RefusedInput(
            f"{row.place}: tolerance is {row.text('tolerance')}. It is relative, from 0 to below 1: write 0.05 or 5%."
        )
    absolute = number_in(row, "abs_tolerance", mark, quantity.unit) or 0.0
    if absolute < 0:
        raise RefusedInput(f"{row.place}: abs_tolerance is negative.")
    tolerance = Tolerance(relative=DEFAULT_TOLERANCE if relative is None else relative, absolute=absolute)
    return Answer(quantity, value, tolerance)


def _choice(row: Row, name: str, has_value: bool) -> Answer:
    choices = _listed(row, "choices", "\n|;,")
    if not 2 <= len(choices) <= MOST_CHOICES or len(set(choices)) < len(choices):
        raise RefusedInput(
            f"{row.place}: choices needs 2 to {MOST_CHOICES} that differ, as in 'slips | sticks', and has "
            f"{name_some(map(repr, choices)) or 'none'}."
        )
    quantity, tolerance = Quantity(name=name, choices=tuple(choices)), Tolerance(is_literal=True)
    if not has_value:
        return Answer(quantity, None, tolerance)
    written = row.text("answer").removeprefix("'")
    named = [written] if written in choices else [each for each in choices if each.casefold() == written.casefold()]
    if len(named) != 1:
        raise RefusedInput(f"{row.place}: the answer {written!r} is not one of its choices.{suggest(written, choices)}")
    return Answer(quantity, named[0], tolerance)


def _formula_answer(row: Row, name: str, has_value: bool) -> Answer:
    written, listed = _formula(row), _listed(row, "variables", "\n|;, ")
    if has_value and not written:
        raise RefusedInput(f"{row.place}: formula is empty, and the problem is not marked as flawed.")
    if len(listed) > MOST_VARIABLES:
        raise RefusedInput(f"{row.place}: variables is over the limit of {MOST_VARIABLES}.")
    try:
        variables = tuple(dict.fromkeys(map(variable_name, listed)))
        formula, variables = checked_key(written, variables or None) if written else (None, variables)
    except Unreadable as error:
        raise RefusedInput(f"{row.place}: the formula {written[:80]!r} cannot be used: {error}.") from None
    return Answer(Quantity(name=name, variables=variables), formula, Tolerance(variables=variables))


def _listed(row: Row, column: str, separators: str) -> list[str]:
    """A list, or a text that is parted by the first of the separators that it has."""
    cell, text = _from_json(row.cells.get(column)), optional(row, column).removeprefix("'")
    if isinstance(cell, list):
        parts = [Row(row.place, {column: part}).text(column) for part in cell]
    else:
        parts = text.split(next((separator for separator in separators if separator in text), "\n"))
    return [part.strip() for part in parts if part.strip()]
