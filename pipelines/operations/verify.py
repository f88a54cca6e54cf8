"""Rebuilds every table aside, from stored data alone, and compares it with what is there. It changes nothing."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from assets.audit.stages import AUDIT_STAGES
from assets.audit.state import SuiteState, all_suites
from assets.evaluation.stages import stages_of
from assets.evaluation.state import PartitionState, all_partitions
from assets.publishing.contents import gather, present_stamp
from assets.tables.builder import Stage, build_table
from assets.tables.freshness import TableState
from flawline.errors import DamagedData
from resources.project import Project
from resources.storage.tables import TableFile, TableStore, Update, content_digest
from resources.storage.warehouse import attach, build_warehouse, read_stamp, reading
from schemas.tables import TABLES


@dataclass
class Verification:
    tables: int = 0
    problems: list[str] = field(default_factory=list)


def verify(project: Project) -> Verification:
    result = Verification()
    with tempfile.TemporaryDirectory() as folder:
        rebuilt = TableStore(Path(folder, "tables"))
        for partition in all_partitions(project):
            with project.undisturbed(*partition):
                _verify_tables(partial(PartitionState, project, partition), stages_of(partition), rebuilt, result)
        for suite in all_suites(project):
            with project.undisturbed(*suite.partition):
                _verify_tables(partial(SuiteState, project, suite.suite), AUDIT_STAGES, rebuilt, result)
        if not result.problems:
            result.problems += _verify_warehouse(project, rebuilt, Path(folder, "rebuilt.duckdb"))
    return result


def _verify_tables(
    state_in: Callable[[TableStore | None], TableState],
    stages: Sequence[Stage[Any]],
    rebuilt: TableStore,
    result: Verification,
) -> None:
    stored = state_in(None)
    for key in stored.keys:
        for stage in stages:
            update = build_table(stage, stage.source(state_in(rebuilt), key))
            rebuilt.commit(stage.name, key.partition, [update])
            result.tables += 1
            if problem := _difference(stage.name, stored.tables, stored.file(stage.name, key), update):
                result.problems.append(f"{key}, {stage.name}: {problem}")
            if update.frame is None:
                break


def _difference(stage: str, stored: TableStore, file: TableFile | None, update: Update) -> str | None:
    if update.frame is None:
        return f"it cannot be rebuilt. {next(check.finding.message for check in update.checks if check.is_error)}"
    if file is None:
        return "it has not been built. `flawline report` builds it."
    try:
        found = content_digest(stored.read(stage, update.key, file))
    except DamagedData as error:
        return str(error)
    if found == file.digest == content_digest(update.frame):
        return None
    cause = "is outdated" if file.inputs != update.inputs else "differs from its rebuild"
    return f"{stored.path(stage, update.key, file)} {cause}. `flawline report` builds it again."


def _verify_warehouse(project: Project, rebuilt: TableStore, path: Path) -> list[str]:
    stamp, present = read_stamp(project.warehouse), present_stamp(project)
    # One that is missing or behind the tables is replaced before it is next used.
    if not project.warehouse.exists() or (stamp and stamp.tables != present.tables):
        return []
    remedy = "`flawline report` builds it again."
    build_warehouse(path, gather(project, rebuilt), present)
    try:
        with reading(project.warehouse) as connection:
            attach(connection, path, "rebuilt")
            differing = [name for name in TABLES if _differs(connection, name)]
    except duckdb.Error as error:
        return [f"{project.warehouse}: it cannot be read ({str(error).splitlines()[0]}). {remedy}"]
    return [f"{project.warehouse}: the table {name} differs from its rebuild. {remedy}" for name in differing]


def _differs(connection: duckdb.DuckDBPyConnection, table: str) -> bool:
    columns = ", ".join(f'"{name}"' for name in TABLES[table].columns)
    ours, theirs = (f"SELECT {columns} FROM {database}.{table}" for database in ("flawline", "rebuilt"))
    query = f"({ours} EXCEPT ALL {theirs}) UNION ALL ({theirs} EXCEPT ALL {ours}) LIMIT 1"
    return connection.execute(query).fetchone() is not None
