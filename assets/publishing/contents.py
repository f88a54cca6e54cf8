"""What goes into the warehouse, and whether it is still current."""

from collections import defaultdict
from dataclasses import asdict
from functools import partial
from pathlib import Path

from assets.audit.state import TABLE_OF, all_suites
from assets.evaluation.collection_settings import changed_judges, changed_settings
from assets.evaluation.state import PartitionState, all_partitions
from assets.publishing.suspects import suspect_rows
from assets.tables.code_versions import whole_version
from flawline.digests import canonical_json, digest
from flawline.errors import DamagedData
from flawline.records import Item, Json
from flawline.registry import benchmarks
from resources.models.secrets import public_settings
from resources.project import Project
from resources.storage.costs import present_prices
from resources.storage.outdated import note_change
from resources.storage.tables import Entry, TableStore
from resources.storage.warehouse import Contents, Stamp, build_warehouse, read_stamp
from schemas.names import CollectionKey
from schemas.stored.manifests import Header
from schemas.tables import AUDIT_SUSPECTS, CHECKS, COLLECTIONS


def present_stamp(project: Project) -> Stamp:
    """Quick, because `sql` asks before every query: files are told apart by their size and time."""

    def versions(*patterns: str) -> list[object]:
        paths = sorted(path for pattern in patterns for path in project.data.glob(pattern))
        return [_version(path, project.data) for path in paths]

    settings = {
        name: [[asdict(variant) for variant in project.variants(benchmark).values()], dict(benchmark.judge_templates)]
        for name, benchmark in benchmarks().items()
    }
    stored = versions(
        "tables/**/*.parquet", "collections/*/*/*/*/*/*.jsonl", "splits/*/*/manifest.json", "corrections/*/*/*.json"
    )
    audits = [suite.store.version() for suite in all_suites(project)]
    state = [whole_version(), project.config.model_dump(mode="json"), settings, stored, audits]
    tables = [versions("tables/**/current.json"), present_prices(project.config)]
    return Stamp(tables=digest(tables), state=digest(state))


def _version(path: Path, root: Path) -> object:
    try:
        return [str(path.relative_to(root)), path.stat().st_size, path.stat().st_mtime_ns]
    except FileNotFoundError:  # Swept away meanwhile.
        return None


def is_warehouse_current(project: Project) -> bool:
    return read_stamp(project.warehouse) == present_stamp(project)


def refresh_warehouse(project: Project) -> None:
    with project.lock("warehouse"):
        # Taken first, so that a change made during the build shows as one.
        stamp = present_stamp(project)
        for key in project.manifests.collections():
            if key.benchmark in benchmarks() and (header := project.manifests.header(key)):
                note_change(project, header, changed_settings(project, header))
        build_warehouse(project.warehouse, gather(project, project.tables), stamp)


def gather(project: Project, tables: TableStore) -> Contents:
    files: dict[str, list[Path]] = defaultdict(list)
    stale: list[Json] = []
    checks: list[Json] = []
    logbook: list[Json] = []
    for partition in all_partitions(project):
        state = PartitionState(project, partition, tables)
        for key in state.keys:
            for table in state.stages:
                entry = state.entry(table, key)
                if entry.file and tables.is_intact(table, key, entry.file):
                    files[table].append(tables.path(table, key, entry.file))
                checks += _check_rows(key, table, entry)
            if header := key.model and project.manifests.header(key):
                stale += _stale_scores(state, header)
                logbook += [_logged(header, False), *(_logged(old, True) for old in project.manifests.superseded(key))]
    for suite in all_suites(project, tables):
        for stage, audited in TABLE_OF.items():
            entry = suite.entry(stage, suite.key)
            if entry.file and tables.is_intact(stage, suite.key, entry.file):
                files[audited.name].append(tables.path(stage, suite.key, entry.file))
            checks += _check_rows(suite.key, stage, entry)
    listed = [(COLLECTIONS, logbook), (CHECKS, checks), (AUDIT_SUSPECTS, suspect_rows(project, tables))]
    return Contents(files, stale, listed, present_prices(project.config), partial(_intact_items, project))


def _intact_items(project: Project, benchmark: str, split: str) -> list[Item]:
    """A damaged split is reported by whatever runs it, and must not close the other splits to queries."""
    try:
        return project.splits.items(benchmark, split)
    except DamagedData:
        return []


def _check_rows(key: CollectionKey, stage: str, entry: Entry) -> list[Json]:
    place = {name: value or None for name, value in key._asdict().items()} | {"stage": stage}
    return [place | {"name": check.name, "severity": check.severity} | asdict(check.finding) for check in entry.checks]


def _stale_scores(state: PartitionState, header: Header) -> list[Json]:
    key = header.key
    reason = changed_settings(state.project, header) or state.first_problem(key)
    judged_reason = reason or changed_judges(state.project, key)
    reasons = {m.name: judged_reason if m.is_judged else reason for m in benchmarks()[key.benchmark].metrics}
    return [key._asdict() | {"metric": metric, "stale_reason": why} for metric, why in reasons.items() if why]


def _logged(header: Header, is_superseded: bool) -> Json:
    shown = header.model_dump(include={"fingerprint", "dataset_hash", "started_at", "items"})
    settings = canonical_json(public_settings(header.settings))
    return header.key._asdict() | shown | {"settings": settings, "is_superseded": is_superseded}
