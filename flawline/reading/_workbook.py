"""The cells of an xlsx workbook as a person sees them: with their formats, and with merged cells filled in."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from flawline.errors import RefusedInput
from flawline.reading.text import MAX_FILE_BYTES, read_bytes

_MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_LITERAL = r'(?:"[^"]*"|\\.|[ -])*'
_FIXED_DIGITS = re.compile(rf"(?P<before>{_LITERAL})(?P<whole>0+)(?:\.(?P<decimals>0+))?(?P<after>{_LITERAL})")


class Shown(float):
    """A number whose format changes how it reads: 0.475 as 47.5%, or 7 as 007."""

    text: str

    def __new__(cls, number: float, text: str) -> "Shown":
        cell = super().__new__(cls, number)
        cell.text = text
        return cell


class UnsavedFormula(str):
    """The address of a formula that no spreadsheet program has computed."""


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        # openpyxl warns of each feature that it would lose in saving, which is never done.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError, IndexError) as error:
        raise RefusedInput(f"{path}: this is not a readable xlsx workbook ({error}).") from error


class Workbook:
    def __init__(self, path: Path) -> None:
        self._path, self._content = path, read_bytes(path)
        with _reading(path), zipfile.ZipFile(io.BytesIO(self._content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise RefusedInput(f"{path}: unpacked, the workbook is over the limit of {MAX_FILE_BYTES >> 20} MB.")
            # A library that writes formulas without computing them saves 0 for each, and asks for this.
            self._awaits_computing = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            self._values = self._open(has_formulas=False)

    @cached_property
    def _formulas(self) -> dict[str, Any]:
        return self._open(has_formulas=True)

    def _open(self, has_formulas: bool) -> dict[str, Any]:
        import openpyxl

        workbook = openpyxl.load_workbook(io.BytesIO(self._content), read_only=True, data_only=not has_formulas)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs write a wrong size, which would hide rows.
        return {sheet.title: sheet for sheet in workbook.worksheets}

    def openings(self, rows: int) -> dict[str, list[tuple[Any, ...]]]:
        """The first rows of each sheet, by its title."""
        with _reading(self._path):
            return {
                title: list(sheet.iter_rows(max_row=rows, values_only=True)) for title, sheet in self._values.items()
            }

    def rows(self, title: str, first: int, width: int) -> Iterator[tuple[int, list[Any]]]:
        """The rows that hold anything, with their numbers. No more than `width` columns are ever made."""
        with _reading(self._path):
            merged, filling = self._merged(title), dict[int, tuple[int, Any]]()
            both = (sheets[title].iter_rows(min_row=first, max_col=width) for sheets in (self._values, self._formulas))
            for number, (values, formulas) in enumerate(zip(*both, strict=True), start=first):
                if all(cell.value is None for cell in formulas):
                    continue
                cells = [self._seen(value, formula) for value, formula in zip(values, formulas, strict=True)]
                for index, (last_row, cell) in filling.items():
                    if number <= last_row:
                        cells[index] = cell
                filling |= {index: (last_row, cells[index]) for index, last_row in merged[number] if index < width}
                yield number, cells

    def _merged(self, title: str) -> dict[int, list[tuple[int, int]]]:
        """By first row, the column and last row of each range. In read-only mode, openpyxl does not give them."""
        from openpyxl.utils import range_boundaries

        with self._values[title]._get_source() as source:
            ranges = _MERGED_RANGE.findall(source.read())
        merged = defaultdict(list)
        for column, first_row, _, last_row in (range_boundaries(each.decode()) for each in ranges):
            merged[first_row].append((column - 1, last_row))
        return merged

    def _seen(self, cell: Any, written: Any) -> Any:
        if written.data_type == "f" and cell.data_type == "n":
            is_placeholder = cell.value == 0 and self._awaits_computing
            if cell.value is None or is_placeholder:
                return UnsavedFormula(written.coordinate)
        if cell.data_type != "n" or cell.value is None:
            return cell.value
        text = _as_shown(cell.value, cell.number_format or "")
        return cell.value if text is None else Shown(cell.value, text)


def _as_shown(number: float, number_format: str) -> str | None:
    """None for a format that says no more than the number does. No digit is ever rounded away."""
    is_percentage, fixed = _read_format(number_format)
    if is_percentage:
        return f"{100 * number:.12g}%"
    if fixed is None or number < 0:
        return None
    decimals = len(fixed["decimals"] or "")
    digits = f"{number:0{len(fixed['whole']) + decimals + bool(decimals)}.{decimals}f}"
    before, after = (re.sub(r'["\\]', "", fixed[side]) for side in ("before", "after"))
    return f"{before}{digits}{after}".strip() if float(digits) == number else None


@lru_cache(maxsize=256)
def _read_format(number_format: str) -> tuple[bool, re.Match[str] | None]:
    for_positives = number_format.partition(";")[0]
    return "%" in re.sub(r'"[^"]*"|\\.', "", for_positives), _FIXED_DIGITS.fullmatch(for_positives)
