"""A user's table (CSV, TSV, xlsx, Parquet, JSON or JSON Lines, gzipped or not) as rows with known column names."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from flawline.errors import RefusedInput, name_some
from flawline.reading._faults import Faults
from flawline.reading._workbook import Shown, UnsavedFormula, Workbook
from flawline.reading.text import MAX_FILE_BYTES, _unpacked, decode_text, json_lines, parse_json, read_bytes

MAX_ROWS = 1_000_000
MAX_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"

NumberedCells = tuple[int, Sequence[Any]]


@dataclass(frozen=True)
class Row:
    """`place` names the file and the line. An empty cell is None; text is trimmed."""

    place: str
    cells: dict[str, Any]

    def text(self, column: str) -> str:
        value = self.cells.get(column)
        if isinstance(value, Shown):
            return value.text
        if isinstance(value, float) and value.is_integer():
            return str(int(value))  # Spreadsheets store the id 7 as 7.0.
        if isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        return "" if value is None else str(value).encode(errors="replace").decode()


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    separator: str | None = None


@dataclass(frozen=True)
class Columns:
    """`aliases` are a column's other headings, the likeliest first: of several that a table has, that one is read."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    guarded: Sequence[str] | None = None
    """The columns whose misspelling is refused. By default, all the optional ones."""
    unheaded: Sequence[str] = ()
    """The columns of a delimited file with no header, whose rows each end in a capital letter, as MMLU's do."""

    def match(self, header: Iterable[Any]) -> list[str | None]:
        """The known name of each heading, whatever its case, spacing or punctuation; None for other headings."""
        headings = [_squash(heading) for heading in header]
        known = {}
        for name in (*self.required, *self.optional):
            spellings = map(_squash, (name, *self.aliases.get(name, ())))
            if present := next((spelling for spelling in spellings if spelling in headings), None):
                known[present] = name
        return [known.get(heading) for heading in headings]

    def missing_from(self, header: Iterable[Any]) -> list[str]:
        found = self.match(header)
        return [name for name in self.required if name not in found]

    def refuse_lookalikes(self, header: Sequence[Any], place: str) -> None:
        """Ignoring a misspelt `tolerance` or `flawed` would change scores without a sign."""
        from rapidfuzz.distance import OSA

        found = self.match(header)
        for heading, name in zip(header, found, strict=True):
            if name and found.count(name) > 1:
                raise RefusedInput(f"{place}: the column {name!r} appears twice.")
            for wanted in self.optional if self.guarded is None else self.guarded:
                seen, known = _squash(heading), _squash(wanted)
                is_similar = OSA.distance(seen, known) <= len(known) // 4 or known in seen
                if name is None and wanted not in found and is_similar:
                    raise RefusedInput(
                        f"{place}: the column {heading!r} is not known. If it is {wanted!r}, name it so; "
                        "if not, give it a name that is less alike."
                    )


def read_table(path: Path, columns: Columns, faults: Faults | None = None) -> Table:
    """Given `faults`, rows that cannot be read are noted there and left out, and the caller must refuse them."""
    found = faults or Faults()
    content, suffix = read_bytes(path), Path(path.name.lower().removesuffix(".gz")).suffix
    if content.startswith(b"PK\x03\x04"):
        table = _read_workbook(path, columns, found)
    elif suffix == ".parquet" or (content.startswith(b"PAR1") and content.endswith(b"PAR1")):
        table = _read_parquet(path, columns, found)
    elif suffix in (".xls", ".ods", ".numbers"):
        raise RefusedInput(f"{path}: this format is not read. Save the table as xlsx or CSV.")
    else:
        text = decode_text(_unpacked(content, path), path)
        is_json = suffix in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith(("{", "[{", "[\n"))
        table = (_read_json if is_json else _read_delimited)(text, path, columns, found)
    if faults is None or not table.rows:
        found.refuse_any()
    if not table.rows:
        raise RefusedInput(f"{path}: the table has no rows.")
    return table


def _squash(heading: Any) -> str:
    return re.sub(r"[\W_]+", "", str(heading or "")).lower()


def _tidy(value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return None  # As pandas writes an empty cell.
    return (value.strip() or None) if isinstance(value, str) else value


def _read_json(text: str, path: Path, columns: Columns, faults: Faults) -> Table:
    first_line = text.lstrip().partition("\n")[0].strip()
    records: list[tuple[str, Any]]
    if first_line.startswith("{") and first_line.endswith("}") and "\n" in text.strip():
        records = [(f"{path}, line {number}", record) for number, record in json_lines(text, path)]
    else:
        document = parse_json(text, path) if text.strip() else []
        if isinstance(document, dict) and columns.missing_from(document):
            lists = [value for value in document.values() if isinstance(value, list)]
            document = lists[0] if len(lists) == 1 else document
        listed = document if isinstance(document, list) else [document]
        records = [(f"{path}, record {number}", record) for number, record in enumerate(listed, start=1)]
    return _table_of(records, path, columns, faults)


def _read_parquet(path: Path, columns: Columns, faults: Faults) -> Table:
    import polars as pl

    try:
        with path.open("rb") as file:
            frame = pl.read_parquet(file, n_rows=MAX_ROWS + 1)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise RefusedInput(f"{path}: this is not a whole Parquet file ({error}).") from error
    records = [(f"{path}, row {number}", row) for number, row in enumerate(frame.iter_rows(named=True), start=1)]
    return _table_of(records, path, columns, faults)


def _table_of(records: list[tuple[str, Any]], path: Path, columns: Columns, faults: Faults) -> Table:
    if len(records) > MAX_ROWS:
        raise RefusedInput(f"{path}: the table is over the limit of {MAX_ROWS:,} rows.")
    rows, names_by_header = [], {}
    for place, record in records:
        if not isinstance(record, dict):
            faults.add(f"{place}: expected an object with {', '.join(columns.required)}.")
            continue
        if (header := tuple(record)) not in names_by_header:
            names_by_header[header] = columns.match(header)
            with faults.gathering():
                columns.refuse_lookalikes(header, place)
        cells = zip(names_by_header[header], record.values(), strict=True)
        rows.append(Row(place, {name: _tidy(value) for name, value in cells if name}))
    _note_ignored(chain.from_iterable(names_by_header), columns, faults)
    if rows and (missing := columns.missing_from({name for row in rows for name in row.cells})):
        raise RefusedInput(f"{rows[0].place}: no record has the field {missing[0]!r}.")
    return Table(rows)


def _read_delimited(text: str, path: Path, columns: Columns, faults: Faults) -> Table:
    csv.field_size_limit(MAX_FILE_BYTES)
    opening = text.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]
    # The header is the first line that some separator splits into the required columns.
    candidates = [
        (columns.missing_from(cells), index, separator, cells)
        for index, line in enumerate(opening)
        for separator in _SEPARATORS
        for cells in [next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    ]
    missing, index, separator, header = min(candidates, key=lambda candidate: len(candidate[0]))
    if missing and _is_unheaded(text, columns):
        lines = chain([(0, columns.unheaded)], _split_lines(text, ",", 0, path))
        return Table(_rows(lines, columns, f"{path}, line", faults), ",")
    if missing:
        raise _no_header(f"{path}, line {index + 1}", missing, header, columns)
    body = text.split("\n", index)[-1]
    return Table(_rows(_split_lines(body, separator, index, path), columns, f"{path}, line", faults), separator)


def _is_unheaded(text: str, columns: Columns) -> bool:
    first = next(csv.reader(io.StringIO(text)), [])
    return bool(first) and len(first) == len(columns.unheaded) and re.fullmatch("[A-Z]", first[-1].strip()) is not None


def _split_lines(body: str, separator: str, skipped: int, path: Path) -> Iterator[NumberedCells]:
    # Padding between a closing quote and the separator is harmless; any other stray quote swallows rows.
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True)
    strict = csv.reader(
        io.StringIO(re.sub(rf'" +(?={re.escape(separator)}|$)', '"', body, flags=re.M)),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    line = skipped + 1
    try:
        for _, cells in zip(strict, reader, strict=True):
            yield line, cells
            line = skipped + reader.line_num + 1
    except (csv.Error, ValueError) as error:
        raise RefusedInput(
            f"{path}, line {line}: a quoted cell is not closed properly. A quotation mark inside one must be doubled."
        ) from error


def _read_workbook(path: Path, columns: Columns, faults: Faults) -> Table:
    workbook = Workbook(path)
    headers = {
        title: min(enumerate(rows, start=1), key=lambda line: len(columns.missing_from(line[1])))
        for title, rows in workbook.openings(MAX_TITLE_ROWS).items()
        if rows
    }
    if not headers:
        return Table([])
    usable = [title for title, (_, cells) in headers.items() if not columns.missing_from(cells)]
    if len(usable) > 1:
        raise RefusedInput(f"{path}: the sheets {name_some(usable)} all have these columns. Keep one of them.")
    title = min(headers, key=lambda title: len(columns.missing_from(headers[title][1])))
    number, header = headers[title]
    place = f"{path}, sheet {title!r}, row"
    if not usable:
        raise _no_header(f"{place} {number}", columns.missing_from(header), header, columns)
    width = max(index for index, name in enumerate(columns.match(header)) if name) + 1
    lines = chain([(number, header)], workbook.rows(title, number + 1, width))
    return Table(_rows(lines, columns, place, faults))


def _no_header(place: str, missing: list[str], header: Sequence[Any], columns: Columns) -> RefusedInput:
    found = name_some(repr(str(cell)[:30]) for cell in header if cell) or "nothing"
    return RefusedInput(
        f"{place}: no column is named {missing[0]!r}. The header needs {', '.join(columns.required)}; it has {found}."
    )


def _note_ignored(headings: Iterable[Any], columns: Columns, faults: Faults) -> None:
    named = list(dict.fromkeys(heading for heading in headings if _tidy(heading) is not None))
    ignored = [repr(str(each)[:40]) for each, name in zip(named, columns.match(named), strict=True) if name is None]
    if ignored:
        known = ", ".join((*columns.required, *columns.optional))
        # With their other names, they are too many to list.
        others = "" if columns.aliases else f" Those that are: {known}."
        faults.notes.append(f"These columns are not read: {name_some(ignored, 20)}.{others}")


def _rows(lines: Iterator[NumberedCells], columns: Columns, place: str, faults: Faults) -> list[Row]:
    number, header = next(lines)
    with faults.gathering():
        columns.refuse_lookalikes(header, f"{place} {number}")
    _note_ignored(header, columns, faults)
    headed = [index for index, heading in enumerate(header) if _tidy(heading) is not None]
    first, width = headed[0], headed[-1] + 1
    known = {index: name for index, name in enumerate(columns.match(header)) if name}
    rows: list[Row] = []
    for number, raw in lines:
        cells = [_tidy(cell) for cell in raw]
        named = {name: cells[index] for index, name in known.items() if index < len(cells)}
        is_repeated_header = len(named) == len(known) and all(_is_heading(header[at], cells[at]) for at in known)
        if all(cell is None for cell in cells[first:]) or is_repeated_header:
            continue
        if len(rows) == MAX_ROWS:
            raise RefusedInput(f"{place} {number}: the table is over the limit of {MAX_ROWS:,} rows.")
        if formulas := [raw[index] for index in known if index < len(raw) and isinstance(raw[index], UnsavedFormula)]:
            faults.add(
                f"{place} {number}: the formula in {', '.join(formulas)} has no saved value. Open the workbook in a "
                "spreadsheet program and save it, or write the value itself."
            )
        elif any(cell is not None for cell in cells[width:]):
            faults.add(
                f"{place} {number}: the row has more cells than the header. Quote any cell that holds the separator."
            )
        else:
            rows.append(Row(f"{place} {number}", named))
    return rows


def _is_heading(name: str, cell: Any) -> bool:
    return isinstance(cell, str) and len(cell) < 40 and _squash(cell) == _squash(name)
