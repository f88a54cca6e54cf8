"""report: the pages that show the warehouse's contents."""

import json
from collections import defaultdict
from dataclasses import fields

from assets.collection import Collection
from assets.freshness import STAGE_NAMES, PartitionState
from assets.stage import scores_of
from flawline.checks import Finding
from flawline.digests import digest
from flawline.records import Json
from flawline.registry import benchmarks
from flawline.report.content import Call, Evaluation, LogbookEntry, SplitReport
from resources.files import write_atomically
from resources.project import Project
from resources.warehouse import read_stamp, reading, records
from schemas.names import BASELINE_PREFIX, CollectionKey
from schemas.stored import now

_KEY = CollectionKey._fields


def _stamp(project: Project) -> bytes:
    stamp = read_stamp(project.warehouse)
    return digest(stamp and vars(stamp)).encode()


def is_report_current(project: Project) -> bool:
    stamp = project.report.with_name(".stamp")
    return project.report.exists() and stamp.exists() and stamp.read_bytes() == _stamp(project)


def write_report(project: Project) -> None:
    from flawline.report.page import render_report

    with project.lock("warehouse"):
        write_atomically(project.report, render_report(read_splits(project), now()).encode())
        write_atomically(project.report.with_name(".stamp"), _stamp(project))


def read_splits(project: Project) -> list[SplitReport]:
    """Everything in the warehouse, as the records that a report is made of."""
    tables: dict[str, dict[CollectionKey, list[Json]]] = {}
    with reading(project.warehouse) as connection:
        for table in (*STAGE_NAMES, "checks", "collections"):
            tables[table] = defaultdict(list)
            for row in records(connection, f"FROM {table}"):
                tables[table][CollectionKey(*(row[name] or "" for name in _KEY))].append(row)
    splits = []
    for name, benchmark in benchmarks().items():
        for manifest in project.splits.all(name):
            keys = [key for key in tables["scores"] if key[:2] == (name, manifest.split)]
            splits.append(
                SplitReport(
                    benchmark,
                    manifest.split,
                    manifest.dataset_hash,
                    manifest.source,
                    manifest.items,
                    _findings(tables["checks"][CollectionKey(name, manifest.split, "", "", "")]),
                    [
                        _evaluation(project, key, {table: rows[key] for table, rows in tables.items()})
                        for key in keys
                        if project.manifests.header(key)
                    ],
                )
            )
    return splits


def _findings(checks: list[Json]) -> dict[str, Finding]:
    return {f"{row['stage']}: {row['name']}": Finding(row["status"], row["message"]) for row in checks}


def _evaluation(project: Project, key: CollectionKey, tables: dict[str, list[Json]]) -> Evaluation:
    collection, scores = Collection(PartitionState(project, key.partition), key), tables["scores"]
    # A stale collection's tables may be of different ages, and then only the items that all have can be shown.
    known = {row["item_id"] for row in tables["replies"]} & {row["item_id"] for row in tables["results"]}
    known &= collection.items.keys()
    for table in STAGE_NAMES:
        collection.hold(table, [row for row in tables[table] if table == "scores" or row["item_id"] in known])
    logbook = [
        LogbookEntry(row["started_at"], row["items"], json.loads(row["settings"]), row["is_superseded"])
        for row in tables["collections"]
    ]
    return Evaluation(
        *key[1:],
        is_baseline=key.model.startswith(BASELINE_PREFIX),
        is_partial=scores[0]["is_partial"],
        judge=next((row["judge"] for row in scores if row["judge"]), None),
        is_self_judged=any(row["is_self_judged"] for row in scores),
        scores={score.metric: score for score in scores_of(collection)},
        stale={row["metric"]: row["stale_reason"] for row in scores if not row["is_current"]},
        cases=collection.cases("labels"),
        calls={row["item_id"]: Call(**{f.name: row[f.name] for f in fields(Call)}) for row in tables["replies"]},
        judging_costs={row["item_id"]: row["cost_usd"] for row in reversed(tables["judgements"])},
        checks=_findings(tables["checks"]),
        logbook=logbook,
    )
