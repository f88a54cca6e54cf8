"""`flawline sql`."""

import json
import math
from decimal import Decimal

import duckdb

from assets.publishing.contents import is_warehouse_current, refresh_warehouse
from flawline.errors import RefusedInput
from pipelines.cli.terminal import print_table, say
from resources.project import Project
from resources.storage.warehouse import reading

MAX_PRINTED_ROWS = 1000


def run_query(query: str, as_json: bool) -> None:
    project = Project.from_environment()
    if not query.strip(" \t\n;"):
        raise RefusedInput("The query is empty.")
    # Otherwise a score whose prompt has just been edited would still read as current.
    if not is_warehouse_current(project):
        refresh_warehouse(project)
    try:
        with reading(project.warehouse) as connection:
            relation = connection.sql(query)
            columns, rows = (_distinct(relation.columns), relation.fetchall()) if relation is not None else ([], [])
    except duckdb.Error as error:
        raise RefusedInput(f"The query failed. {error}") from error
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
