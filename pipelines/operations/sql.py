"""Query the tables, read-only."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb

from assets.publishing.contents import is_warehouse_current, refresh_warehouse
from flawline.errors import RefusedInput
from resources.project import Project
from resources.storage.warehouse import reading


@contextmanager
def querying(project: Project, query: str, values: Sequence[object] = ()) -> Iterator[duckdb.DuckDBPyRelation | None]:
    """The result, to be fetched within the block. A statement that gives no rows has None."""
    if not query.strip(" \t\n;"):
        raise RefusedInput("The query is empty.")
    try:
        with fresh_warehouse(project) as connection:
            yield connection.sql(query, params=list(values) or None)
    except duckdb.Error as error:
        raise RefusedInput(f"The query failed. {error}") from error


@contextmanager
def fresh_warehouse(project: Project) -> Iterator[duckdb.DuckDBPyConnection]:
    # Otherwise a score whose prompt has just been edited would still read as current.
    if not is_warehouse_current(project):
        refresh_warehouse(project)
    with reading(project.warehouse) as connection:
        yield connection
