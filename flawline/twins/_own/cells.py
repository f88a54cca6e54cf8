"""The cells of a user's table of problems, as they were meant."""

import datetime
import math
import re
import unicodedata
from collections.abc import Sequence

from flawline.errors import RefusedInput
from flawline.reading._workbook import Shown
from flawline.reading.numbers import DecimalMark, could_be_grouped, decimal_marks, split_number, with_decimal_point
from flawline.reading.tables import Row
from flawline.reading.units import convert

_NUMERIC_COLUMNS = ("answer", "tolerance", "abs_tolerance")
_YES = ("true", "yes", "y", "t", "1", "1.0", "x", "flawed", "wahr", "vrai", "verdadero")
_NO = ("false", "no", "n", "f", "0", "0.0", "valid", "falsch", "faux", "falso")
_BLANKS = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")


def optional(row: Row, column: str) -> str:
    text = unicodedata.normalize("NFC", row.text(column))
    is_blank = text.lower() in _BLANKS and (column, text) != ("unit", "nA")
    return "" if is_blank else text


def is_flawed(row: Row) -> bool:
    cell = row.cells.get("flawed")
    written = f"{cell:g}" if isinstance(cell, Shown) else optional(row, "flawed").lower()
    if written and written not in _YES + _NO:
        raise RefusedInput(f"{row.place}: flawed is {row.text('flawed')!r}. Write true or false.")
    return written in _YES


def decimal_mark(rows: Sequence[Row], separator: str | None) -> DecimalMark | None:
    """The one mark that the file's numbers prove to be in use, if there is one."""
    marks = decimal_marks(row.cells.get(column) for row in rows for column in _NUMERIC_COLUMNS)
    if len(marks) == 1:
        return marks.pop()
    # With no proof, "1.250" is read as it stands, except in the dialect of spreadsheets that write decimal commas.
    is_doubtful = marks or separator == ";" or any("," in row.text("answer") for row in rows)
    return None if is_doubtful else "."


def number_in(row: Row, column: str, mark: DecimalMark | None, unit: str) -> float | None:
    cell, text = row.cells.get(column), optional(row, column).removeprefix("'")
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
        if column == "answer" and number is None:
            hint = ". A word needs its choices beside it, and a formula belongs under formula"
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
