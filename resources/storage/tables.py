"""Derived tables: for each partition, immutable Parquet files behind a pointer that is swapped atomically."""

import glob
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from flawline.checks import Finding, Severity
from flawline.digests import digest, digest_bytes
from flawline.errors import DamagedData
from flawline.records import Json
from resources.storage.files import aside, move_into_place, path_of, write_atomically
from schemas.names import CollectionKey, Partition

if TYPE_CHECKING:
    import duckdb
    import polars as pl

DUCKDB_CONFIG: dict[str, bool | str] = {
    "autoinstall_known_extensions": False,
    # By default DuckDB keeps each file that it has read, and much of the memory that it has freed.
    "enable_external_file_cache": False,
    "allocator_flush_threshold": "8MB",
    "allocator_bulk_deallocation_flush_threshold": "8MB",
}
GRACE_PERIOD_S = 3600
"""How long a replaced file stays, for readers that hold the old pointer."""


class CheckResult(BaseModel, frozen=True):
    name: str
    severity: Severity
    finding: Finding

    @property
    def is_error(self) -> bool:
        return self.severity == "error" and self.finding.status == "failed"


class TableFile(BaseModel, frozen=True):
    """`digest` hashes the rows, and `inputs` all that they were computed from."""

    name: str
    digest: str
    bytes_digest: str
    inputs: str
    rows: int
    summary: Json = {}


class Entry(BaseModel, frozen=True):
    """One collection's part of a table. If the latest checks found an error, `file` is the version before."""

    key: CollectionKey
    file: TableFile | None = None
    checks: tuple[CheckResult, ...] = ()

    @property
    def errors(self) -> list[str]:
        return [check.finding.message for check in self.checks if check.is_error]


class _Pointer(BaseModel):
    entries: list[Entry]


@dataclass(frozen=True)
class Update:
    """A freshly built part of a table. It has no `frame` if a check found an error."""

    key: CollectionKey
    inputs: str
    checks: Sequence[CheckResult]
    frame: "pl.DataFrame | None" = None
    summary: Json = field(default_factory=dict)


def content_digest(frame: "pl.DataFrame") -> str:
    """Independent of how Parquet lays the rows out."""
    return digest([frame.columns, [digest(chunk.rows()) for chunk in frame.iter_slices(1000)]])


@contextmanager
def connect(database: str) -> Iterator["duckdb.DuckDBPyConnection"]:
    from dagster_duckdb import DuckDBResource

    resource = DuckDBResource(database=database, connection_config=DUCKDB_CONFIG)
    # The resource itself leaves the connection open after an exception.
    with resource.get_connection() as connection, connection:
        yield connection


def _in_memory() -> "duckdb.DuckDBPyConnection":
    """A cursor on the process's one scratch database, which takes longer to open than a small table does to read."""
    return _scratch_database()[0].cursor()


@cache
def _scratch_database() -> tuple["duckdb.DuckDBPyConnection", ExitStack]:
    kept_open = ExitStack()
    return kept_open.enter_context(connect(":memory:")), kept_open


def literal_path(path: Path) -> str:
    """DuckDB takes every path as a pattern."""
    return glob.escape(str(path))


class TableStore:
    """A writer holds the partition's lock. Readers need none."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def entries(self, table: str, partition: Partition) -> dict[CollectionKey, Entry]:
        """A pointer that is missing or damaged has no entries: the table is simply built again."""
        try:
            pointer = _Pointer.model_validate_json((self._folder(table, partition) / "current.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return {}
        return {entry.key: entry for entry in pointer.entries}

    def path(self, table: str, key: CollectionKey, file: TableFile) -> Path:
        return self._folder(table, key.partition) / file.name

    def is_intact(self, table: str, key: CollectionKey, file: TableFile) -> bool:
        path = self.path(table, key, file)
        return path.exists() and digest_bytes(path.read_bytes()) == file.bytes_digest

    def read(self, table: str, key: CollectionKey, file: TableFile) -> "pl.DataFrame":
        path = self.path(table, key, file)
        if not self.is_intact(table, key, file):
            raise DamagedData(f"{path}: this table is missing or has been changed. `flawline report` rebuilds it.")
        with _in_memory() as connection:
            return connection.read_parquet(literal_path(path), hive_partitioning=False).pl()

    def commit(self, table: str, partition: Partition, updates: Sequence[Update]) -> None:
        folder, entries = self._folder(table, partition), self.entries(table, partition)
        names_before = _file_names(entries)
        for update in updates:
            kept = entries[update.key].file if update.key in entries else None
            file = kept if update.frame is None else _write(folder, update.frame, update)
            entries[update.key] = Entry(key=update.key, file=file, checks=tuple(update.checks))
        if updates:
            _point_to(folder, entries, names_before)

    def forget(self, table: str, key: CollectionKey) -> None:
        folder, entries = self._folder(table, key.partition), self.entries(table, key.partition)
        names_before = _file_names(entries)
        if entries.pop(key, None):
            _point_to(folder, entries, names_before)

    def _folder(self, table: str, partition: Partition) -> Path:
        return path_of(self.root, partition.benchmark, table, partition.split, partition.model)


def _point_to(folder: Path, entries: dict[CollectionKey, Entry], names_before: set[str]) -> None:
    write_atomically(folder / "current.json", _Pointer(entries=list(entries.values())).model_dump_json().encode())
    _sweep(folder, _file_names(entries), names_before)


def _file_names(entries: dict[CollectionKey, Entry]) -> set[str]:
    return {entry.file.name for entry in entries.values() if entry.file}


def _write(folder: Path, frame: "pl.DataFrame", update: Update) -> TableFile:
    import duckdb

    temporary = aside(folder / "table")
    try:
        with _in_memory() as connection:
            connection.from_arrow(frame.to_arrow()).write_parquet(str(temporary), compression="zstd")
        bytes_digest = digest_bytes(temporary.read_bytes())
        name = f"{bytes_digest[:24]}.parquet"
        move_into_place(temporary, folder / name)
    except duckdb.IOException as error:
        raise OSError(f"{folder}: {error}") from error
    finally:
        temporary.unlink(missing_ok=True)
    return TableFile(
        name=name,
        digest=content_digest(frame),
        bytes_digest=bytes_digest,
        inputs=update.inputs,
        rows=len(frame),
        summary=update.summary,
    )


def _sweep(folder: Path, in_use: set[str], in_use_before: set[str]) -> None:
    """A file's grace period starts when it is replaced."""
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            if path.name in in_use or path.suffix not in (".parquet", ".tmp"):
                continue
            if path.name in in_use_before:
                path.touch()
            elif time.time() - path.stat().st_mtime > GRACE_PERIOD_S:
                path.unlink()
