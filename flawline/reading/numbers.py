"""Numbers as they are written: in a model's answer, and in the cells of a user's table."""

import math
import re
from collections.abc import Iterable
from typing import Literal

DecimalMark = Literal[".", ","]

_SPELLINGS = str.maketrans(dict.fromkeys("−–‐‑﹣－", "-") | dict.fromkeys("\u00a0\u202f\u2009", " ") | {"’": "'"})
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_POWER = r"10\s*(?:(?:\^|\*\*)\s*[{(]?\s*(?P<power>[-+]?\d{1,3})\s*[})]?|(?P<raised>[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))"
_NUMBER = re.compile(
    r"(?:[~≈]|about\b|approx(?:imately|\.)?)?\s*(?P<sign>[-+]?)\s*[$€£]?\s*(?P<late_sign>-?)"
    r"(?P<digits>[1-9]\d{0,2}(?P<group>[, '])\d{3}(?:(?P=group)\d{3})*(?!\d)(?:\.\d*)?|\d+\.?\d*|\.\d+)"
    rf"(?:e(?P<exponent>[-+]?\d{{1,3}})(?!\d)|\s*(?:[x×*·]|\\times|\\cdot)\s*{_POWER})?",
    re.IGNORECASE,
)


def split_number(text: str) -> tuple[float, str] | None:
    """The number that `text` opens with, and the rest. A comma only ever groups thousands: "3,5" is 3 and ",5"."""
    text = text.translate(_SPELLINGS).strip()
    if len(text) > 2 and text[0] == text[-1] == "$":
        text = text[1:-1].replace("{,}", ",").strip()
    match = _NUMBER.match(text)
    if not match or (match["sign"] and match["late_sign"]):
        return None
    exponent = match["exponent"] or match["power"] or (match["raised"] or "0").translate(_SUPERSCRIPTS)
    digits = re.sub(r"[, ']", "", match["digits"])
    value = float(f"{match['sign'] or match['late_sign']}{digits}e{exponent}")
    return (value, text[match.end() :].strip()) if math.isfinite(value) else None


def decimal_marks(cells: Iterable[object]) -> set[DecimalMark]:
    """The decimal marks that these cells prove to be in use. "1,250" and "1.250" prove nothing."""
    marks: set[DecimalMark] = set()
    for cell in cells:
        if isinstance(cell, str) and not could_be_grouped(cell):
            found = re.findall(r"[.,](?=\d)", cell)
            if found and found.count(found[-1]) == 1:
                marks.add(found[-1])
            elif found:
                marks.add("," if found[-1] == "." else ".")
    return marks


def could_be_grouped(cell: str) -> bool:
    """Whether the one mark in the cell could as well group thousands as start the decimals."""
    return re.fullmatch(r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}(?![\d.,]|[eE][-+]?\d).*", cell, re.S) is not None


def with_decimal_point(cell: str, mark: DecimalMark) -> str:
    return cell.translate(str.maketrans(",.", ".,")) if mark == "," else cell
