"""For each mutant of an SQLite query, data on which it differs: the task's own, or that with one cell changed."""

from __future__ import annotations

import json
import sqlite3
import sys
import time
from collections.abc import Iterator
from pathlib import Path

_SECONDS, _MOST_ROWS = 15, 40


def _rows(database: sqlite3.Connection, query: str) -> list | None:
    try:
        return sorted(database.execute(query).fetchall(), key=repr)
    except (sqlite3.Error, sqlite3.Warning):
        return None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _cells(database: sqlite3.Connection, query: str, number: int) -> Iterator[tuple]:
    """In the columns that the query names, and among whose values the number lies."""
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        for _, column, _, _, _, is_key in database.execute(f"PRAGMA table_info({_quoted(table)})").fetchall():
            ((least, most),) = database.execute(
                f"SELECT min({_quoted(column)}), max({_quoted(column)}) FROM {_quoted(table)}"
            )
            is_numeric = isinstance(least, (int, float)) and isinstance(most, (int, float))
            if is_numeric and least <= number <= most and not is_key and column.lower() in query.lower():
                for (row,) in _rows(database, f"SELECT rowid FROM {_quoted(table)} LIMIT {_MOST_ROWS}") or []:
                    yield table, column, row


def _with_cell(database: sqlite3.Connection, cell: tuple, number: int, queries: tuple) -> list:
    table, column, row = cell
    try:
        database.execute(f"UPDATE {_quoted(table)} SET {_quoted(column)} = ? WHERE rowid = ?", (number, row))
        return [_rows(database, query) for query in queries]
    except sqlite3.Error:
        return [None, None]
    finally:
        database.rollback()


def _apart(ours: list, theirs: list) -> list:
    """Each side's rows that the other lacks."""
    sides = ((ours, theirs), (theirs, ours))
    return [
        f"{len(one)} rows, with {[row for row in one[:2000] if row not in other][:3]} its own" for one, other in sides
    ]


def _witness(database: sqlite3.Connection, job: dict, mutant: str, deadline: float) -> list | None:
    queries = (job["source"], mutant)
    ours, theirs = (_rows(database, query) for query in queries)
    if ours is None or theirs is None:
        return None
    if ours != theirs:
        return ["the task's own database", *_apart(ours, theirs), "own"]
    for number in dict.fromkeys([*job["bounds"], *map(int, job["numbers"])]):
        for cell in _cells(database, job["source"], number):
            if time.process_time() > deadline:
                return None
            ours, theirs = _with_cell(database, cell, number, queries)
            if ours is not None and theirs is not None and ours != theirs:
                beside = [_with_cell(database, cell, number + step, queries) for step in (-1, 1)]
                is_limit = number in job["bounds"] and all(one == other for one, other in beside)
                given = f"the task's database with {cell[0]}.{cell[1]} = {number} in row {cell[2]}"
                return [given, *_apart(ours, theirs), number if is_limit else None]
    return None


def _main(job: dict) -> None:
    nearby = [path for suffix in ("db", "sqlite", "sqlite3") for path in sorted(Path().glob(f"**/*.{suffix}"))]
    for path in filter(Path.is_file, [*map(Path, job["paths"]), *nearby]):
        database = sqlite3.connect(":memory:")
        try:
            sqlite3.connect(path).backup(database)
        except sqlite3.Error:
            continue
        if _rows(database, job["source"]) is not None:
            deadline = time.process_time() + _SECONDS
            for place, mutant in enumerate(job["mutants"]):
                if witness := _witness(database, job, mutant, deadline):
                    print("@@witness", json.dumps([place, *witness]))
            return


if __name__ == "__main__":
    _main(json.loads(sys.argv[1]))
