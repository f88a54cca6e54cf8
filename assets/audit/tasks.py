"""tasks: a suite's tasks as they now are."""

import dagster as dg

from assets.audit.sources import freeze, split_of
from assets.audit.state import Suite
from assets.audit.suite_asset import build, hold_suite, suite_asset
from assets.evaluation.items import ensure_items, report_items
from assets.tables.builder import Stage
from assets.tables.table_asset import Events
from flawline.audit.tasks import printable
from flawline.records import Json
from resources.dagster_resources import (
    AuditOptionsResource,
    ProjectResource,
)
from schemas.tables import AUDIT_TASKS


def _rows(suite: Suite) -> list[Json]:
    tasks = [ruling.task for ruling in suite.state.rulings]
    return [
        {
            "task_id": task.id,
            "layout": task.layout,
            "task_hash": task.hash,
            "missing": printable(" ".join(task.missing)) or None,
        }
        for task in tasks
    ]


STAGE = Stage(AUDIT_TASKS, Suite, _rows)


@suite_asset(STAGE)
def tasks(context: dg.AssetExecutionContext, project: ProjectResource, audit: AuditOptionsResource) -> Events:
    """The suite's tasks, each frozen under the hash of its content."""
    opened = hold_suite(context, project)
    if not audit.rebuild_only:
        audit.check()
        split = None if audit.path else split_of(context.partition_key)
        if split:
            report_items(context, opened, split, ensure_items(opened, split))
        freeze(opened, context.partition_key, audit.path)
    yield from build(context, STAGE, project)
