"""A table's shape, checked by pandera before anything is written."""

from collections.abc import Sequence
from functools import cache

import pandera.polars as pandera
import polars as pl
from pandera.errors import SchemaErrors

from flawline.checks import Finding
from flawline.errors import name_some
from flawline.records import Json
from schemas.tables import TABLES, Column

_TYPES = {"VARCHAR": pl.String, "BIGINT": pl.Int64, "DOUBLE": pl.Float64, "BOOLEAN": pl.Boolean}


def frame_of(table: str, rows: Sequence[Json]) -> pl.DataFrame:
    """Raises `TypeError` for a value of the wrong type or an unknown column. Missing values are null."""
    columns = TABLES[table].columns
    if unknown := {name for row in rows for name in row} - columns.keys():
        raise TypeError(f"{table} has no column {name_some(sorted(unknown))}")
    series = [pl.Series(name, [row.get(name) for row in rows], _TYPES[c.type]) for name, c in columns.items()]
    return pl.DataFrame(series)


def check_shape(table: str, frame: pl.DataFrame) -> Finding:
    try:
        _schema(table).validate(frame, lazy=True)
    except SchemaErrors as errors:
        cases = errors.failure_cases.select("column", "check", "failure_case").unique(maintain_order=True)
        problems = (f"{column or 'the table'} fails {check} ({str(case)[:60]})" for column, check, case in cases.rows())
        return Finding("failed", f"The {table} table is malformed: {name_some(problems)}.")
    return Finding("passed", f"{frame.height} rows have the declared columns, types and ranges.")


@cache
def _schema(table: str) -> pandera.DataFrameSchema:
    columns = {
        name: pandera.Column(_TYPES[column.type], _checks(column), nullable=column.is_nullable)
        for name, column in TABLES[table].columns.items()
    }
    return pandera.DataFrameSchema(columns, strict=True, ordered=True, unique=list(TABLES[table].unique))


def _checks(column: Column) -> list[pandera.Check]:
    checks = [pandera.Check.isin(list(column.choices))] if column.choices else []
    if column.type == "DOUBLE":
        checks.append(pandera.Check(lambda data: data.lazyframe.select(pl.col(data.key).is_finite()), name="finite"))
    if column.least is not None:
        checks.append(pandera.Check.ge(column.least))
    if column.most is not None:
        checks.append(pandera.Check.le(column.most))
    return checks
