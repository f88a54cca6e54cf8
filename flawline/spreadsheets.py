"""Tables for people to open in a spreadsheet, where text must never run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?")


def inert(cell: object) -> object:
    """An apostrophe is how spreadsheets themselves mark a cell as text."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte-order mark that Excel needs to read UTF-8. Text is quoted, so that no separator splits it."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(inert, row) for row in (columns, *rows))
    return text.getvalue().encode("utf-8-sig", errors="replace")
