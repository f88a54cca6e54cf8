"""`flawline.duckdb`: every table in one file, built aside and renamed into place so that readers never block it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from flawline.records import Json
from resources.storage.costs import add_costs
from resources.storage.files import aside, move_into_place
from resources.storage.long_texts import ItemsOf, add_long_texts
from resources.storage.tables import DUCKDB_CONFIG, connect, literal_path
from schemas.tables import CALLS, FRESHNESS, SCORES, TABLES, Column, Table

_SCORE_KEY = {name: SCORES.columns[name] for name in ("benchmark", "split", "model", "variant", "round", "metric")}


@dataclass(frozen=True)
class Stamp:
    """`tables` hashes the Parquet files and prices that went in, and `state` all else that decides what is current."""

    tables: str
    state: str


@dataclass(frozen=True)
class Contents:
    """`stale` has a row for each score that is not current. `listed` are small tables given as rows."""

    files: Mapping[str, Sequence[Path]]
    stale: Sequence[Json]
    listed: Sequence[tuple[Table, Sequence[Json]]]
    prices: Sequence[Json] = ()
    items_of: ItemsOf = lambda benchmark, split: []


def build_warehouse(path: Path, contents: Contents, stamp: Stamp) -> None:
    temporary = aside(path)
    try:
        with connect(str(temporary)) as connection:
            for name, table in TABLES.items():
                _create(connection, name, table.columns)
                if files := [literal_path(file) for file in contents.files.get(name, ())]:
                    source = "read_parquet(?, hive_partitioning = false, union_by_name = true)"
                    connection.execute(f"INSERT INTO {name} BY NAME SELECT * FROM {source}", [files])
            _add_freshness(connection, contents.stale)
            for table, rows in contents.listed:
                _create(connection, table.name, table.columns, rows)
            _create(connection, CALLS.name, CALLS.columns)
            add_costs(connection, contents.prices)
            add_long_texts(connection, contents.items_of)
            connection.execute("CREATE TABLE _stamp AS SELECT ? AS tables, ? AS state", [stamp.tables, stamp.state])
        move_into_place(temporary, path)
    except duckdb.IOException as error:
        raise OSError(f"{path}: {error}") from error
    finally:
        temporary.unlink(missing_ok=True)
        temporary.with_name(f"{temporary.name}.wal").unlink(missing_ok=True)


def _create(connection: Any, name: str, columns: Mapping[str, Column], rows: Sequence[Json] = ()) -> None:
    declared = ", ".join(f'"{column}" {spec.type}' for column, spec in columns.items())
    connection.execute(f"CREATE TABLE {name} ({declared})")
    if rows:
        shape = json.dumps([{column: spec.type for column, spec in columns.items()}])
        source = f"SELECT unnest(from_json(?, '{shape}'), recursive := true)"
        connection.execute(f"INSERT INTO {name} BY NAME {source}", [json.dumps(rows)])


def _add_freshness(connection: Any, stale: Sequence[Json]) -> None:
    _create(connection, "stale", _SCORE_KEY | {"stale_reason": FRESHNESS["stale_reason"]}, stale)
    connection.execute(
        f"""CREATE OR REPLACE TABLE scores AS
            SELECT scores.*, stale_reason IS NULL AS is_current, stale_reason
            FROM scores LEFT JOIN stale USING ({", ".join(_SCORE_KEY)}) ORDER BY scores.rowid"""
    )
    connection.execute("DROP TABLE stale")


@contextmanager
def reading(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Attached, because DuckDB would serve a path that this process has opened before from the file it had then."""
    with duckdb.connect(config={**DUCKDB_CONFIG}) as connection:
        attach(connection, path, "flawline")
        connection.execute("USE flawline")
        yield connection


def attach(connection: duckdb.DuckDBPyConnection, path: Path, name: str) -> None:
    quoted = str(path).replace("'", "''")
    connection.execute(f"ATTACH '{quoted}' AS {name} (READ_ONLY)")


def records(connection: duckdb.DuckDBPyConnection, query: str, parameters: Sequence[object] = ()) -> list[Json]:
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description or ()]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def read_stamp(path: Path) -> Stamp | None:
    """None if there is no readable warehouse."""
    try:
        with reading(path) as connection:
            return Stamp(**records(connection, "FROM _stamp")[0])
    except (duckdb.Error, IndexError, TypeError):
        return None
