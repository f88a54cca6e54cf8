"""A user's own problems: `id, problem, answer`, and optionally `unit, tolerance, pair, flawed`."""

import datetime
import math
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from flawline.errors import RefusedInput
from flawline.reading._faults import Faults
from flawline.reading._workbook import Shown
from flawline.reading.numbers import DecimalMark, could_be_grouped, decimal_marks, split_number, with_decimal_point
from flawline.reading.tables import Columns, Row, Table, read_table
from flawline.reading.units import convert
from flawline.records import Dataset
from flawline.twins.problems import DEFAULT_TOLERANCE, Flaw, Key, Problem, Quantity, Tolerance, link_twins, make_item

COLUMNS = Columns(
    required=("id", "problem", "answer"), optional=("unit", "tolerance", "pair", "flawed", "abs_tolerance", "defect")
)
_NUMERIC_COLUMNS = ("answer", "tolerance", "abs_tolerance")
_YES = ("true", "yes", "y", "t", "1", "1.0", "x", "flawed", "wahr", "vrai", "verdadero")
_NO = ("false", "no", "n", "f", "0", "0.0", "valid", "falsch", "faux", "falso")
_BLANKS = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")
_UNDESCRIBED = "The problem's author marks it as impossible as stated, and does not say why."


def read_own_problems(path: Path) -> Dataset:
    faults = Faults()
    table = read_table(path, COLUMNS, faults)
    mark = _decimal_mark(table)
    rows = _well_formed(table.rows, faults)
    pairs: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if pair := _optional(row, "pair"):
            pairs[pair].append(row)
    for pair, twins in pairs.items():
        if sorted(map(_is_flawed, twins)) != [False, True]:
            faults.add(
                f"{twins[-1].place}: the pair {pair!r} needs one valid and one flawed problem, "
                f"but has {len(twins)} in all and {sum(map(_is_flawed, twins))} flawed."
            )
    items = []
    for row in rows:
        pair = _optional(row, "pair")
        twins = pairs.get(pair, [row])
        # A flawed row often leaves its unit blank, and the prompt must not give it away by that.
        unit = _optional(row, "unit") or next((_optional(twin, "unit") for twin in twins if not _is_flawed(twin)), "")
        problem = Problem(statement=row.text("problem"), quantities=(Quantity(name="answer", unit=unit),))
        with faults.gathering():
            items.append(make_item(row.text("id"), problem, _key(row, twins, unit, mark), pair or None))
    faults.refuse_any()
    return Dataset(link_twins(items), source=path.name, notes=tuple(faults.notes))


def _well_formed(rows: list[Row], faults: Faults) -> list[Row]:
    """The rows of which it is clear whether they are flawed."""
    clear, seen = [], dict[str, Row]()
    for row in rows:
        for column in ("id", "problem"):
            if not row.text(column):
                faults.add(f"{row.place}: {column} is empty.")
        earlier = seen.setdefault(row.text("id"), row)
        if earlier is not row and row.text("id"):
            faults.add(f"{row.place}: the id {row.text('id')!r} is already used at {earlier.place}.")
        with faults.gathering():
            _is_flawed(row)
            clear.append(row)
    return clear


def _key(row: Row, twins: list[Row], unit: str, mark: DecimalMark | None) -> Key:
    valid = next((twin for twin in (row, *twins) if not _is_flawed(twin)), None)
    if valid is None:
        return Key(flaw=Flaw(description=row.text("defect") or _UNDESCRIBED))
    answer = _number(valid, "answer", mark, unit)
    if answer is None:
        raise RefusedInput(f"{valid.place}: answer is empty, and the problem is not marked as flawed.")
    relative = _number(valid, "tolerance", mark, "")
    if relative is not None and not 0 <= relative < 1:
        raise RefusedInput(
            f"{valid.place}: tolerance is {valid.text('tolerance')}. "
            "It is relative, from 0 to below 1: write 0.05 or 5%."
        )
    absolute = _number(valid, "abs_tolerance", mark, unit) or 0.0
    if absolute < 0:
        raise RefusedInput(f"{valid.place}: abs_tolerance is negative.")
    tolerances = {"answer": Tolerance(relative=DEFAULT_TOLERANCE if relative is None else relative, absolute=absolute)}
    if row is valid:
        return Key(answers={"answer": answer}, tolerances=tolerances)
    flaw = Flaw(description=row.text("defect") or _UNDESCRIBED, repaired=({"answer": answer},))
    return Key(flaw=flaw, tolerances=tolerances)


def _optional(row: Row, column: str) -> str:
    text = unicodedata.normalize("NFC", row.text(column))
    is_blank = text.lower() in _BLANKS and (column, text) != ("unit", "nA")
    return "" if is_blank else text


def _is_flawed(row: Row) -> bool:
    cell = row.cells.get("flawed")
    written = f"{cell:g}" if isinstance(cell, Shown) else _optional(row, "flawed").lower()
    if written and written not in _YES + _NO:
        raise RefusedInput(f"{row.place}: flawed is {row.text('flawed')!r}. Write true or false.")
    return written in _YES


def _decimal_mark(table: Table) -> DecimalMark | None:
    """The one mark that the file's numbers prove to be in use, if there is one."""
    marks = decimal_marks(row.cells.get(column) for row in table.rows for column in _NUMERIC_COLUMNS)
    if len(marks) == 1:
        return marks.pop()
    # With no proof, "1.250" is read as it stands, except in the dialect of spreadsheets that write decimal commas.
    is_doubtful = marks or table.separator == ";" or any("," in row.text("answer") for row in table.rows)
    return None if is_doubtful else "."


def _number(row: Row, column: str, mark: DecimalMark | None, unit: str) -> float | None:
    cell, text = row.cells.get(column), _optional(row, column).removeprefix("'")
    if not text:
        return None
    if isinstance(cell, Shown) and text.endswith("%") and convert(1, "%", unit) == 1:
        return float(text.removesuffix("%"))
    if isinstance(cell, float) and math.isfinite(cell):
        return float(cell)
    if hint := _ambiguity(cell, text):
        raise RefusedInput(f"{row.place}: the {column} {text!r} could mean two things. {hint}")
    if mark is None and could_be_grouped(text):
        raise RefusedInput(
            f"{row.place}: the {column} {text!r} could have decimals or thousands, and the file's other numbers do "
            "not settle it. Write it without grouping, or with a further decimal."
        )
    if re.search(r"\d\s*[-−–]$", text):
        raise RefusedInput(f"{row.place}: the {column} {text!r} ends in a dash. A minus sign goes before the number.")
    own_mark = next(iter(decimal_marks([text])), mark or ".")
    number = split_number(with_decimal_point(text, own_mark)) if isinstance(cell, str | int) else None
    if number and number[1] == "%" and column == "tolerance":
        return float(f"{number[0] / 100:.12g}")
    value = convert(*number, unit) if number else None
    if value is None:
        hint = f" in {unit}" if unit else ". A unit belongs in the column named unit"
        raise RefusedInput(f"{row.place}: the {column} {text!r} is not a number{hint}.")
    return value


def _ambiguity(cell: object, text: str) -> str | None:
    """How to write a value to which a spreadsheet gives a meaning of its own."""
    if bracketed := re.fullmatch(r"[$€£]?\s*\(\s*[$€£]?\s*([\d.,' ]+?)\s*\)\s*\S*", text):
        return f"In accounts, brackets mean a negative number. Write -{bracketed[1]} or {bracketed[1]}."
    if fraction := re.fullmatch(r"([-−]?)(?:(\d{1,9}) )?(\d{1,9})\s*/\s*([1-9]\d{0,8})\b[^/]*", text):
        sign, whole, numerator, denominator = fraction.groups()
        decimal = int(whole or 0) + int(numerator) / int(denominator)
        return f"A spreadsheet may take a fraction for a date. Write it as a decimal: {'-' * bool(sign)}{decimal:.6g}."
    if isinstance(cell, datetime.date | datetime.time):
        return "The spreadsheet has made a date or a time of it. Format the cell as a number, and write a decimal."
    return None
