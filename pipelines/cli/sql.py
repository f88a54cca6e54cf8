"""`flawline sql`."""

import json
import math
from decimal import Decimal
from typing import Annotated

from typer import Argument

from pipelines.cli.app import AsJson, app, open_project
from pipelines.cli.terminal import print_table, say

MAX_PRINTED_ROWS = 1000


@app.command()
def sql(
    query: Annotated[str, Argument(metavar="QUERY")],
    as_json: AsJson = False,
) -> None:
    """Query the tables, read-only, in DuckDB's SQL."""
    from pipelines.operations.sql import querying

    with querying(open_project(), query) as result:
        columns, rows = ([], []) if result is None else (_distinct(result.columns), result.fetchall())
    if as_json:
        print(json.dumps([dict(zip(columns, map(_as_json, row), strict=True)) for row in rows]))
        return
    print_table(columns, [["NULL" if cell is None else str(cell) for cell in row] for row in rows[:MAX_PRINTED_ROWS]])
    if len(rows) > MAX_PRINTED_ROWS:
        say(f"These are the first {MAX_PRINTED_ROWS} of {len(rows)} rows. --json prints them all.")


def _distinct(columns: list[str]) -> list[str]:
    """An object would keep only one of two columns of the same name."""
    return [f"{name}_{earlier}" if (earlier := columns[:n].count(name)) else name for n, name in enumerate(columns)]


def _as_json(value: object) -> object:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(inner) for inner in value]
    return value if value is None or isinstance(value, int | str) else str(value)
