"""tasks: a suite's tasks as they now are."""

import dagster as dg

from assets.audit.prober import Prober
from assets.audit.sources import freeze
from assets.audit.state import Suite
from assets.audit.suite_asset import build, hold_suite, suite_asset
from assets.budgets import budget_of
from assets.evaluation.items import ensure_items, report_items
from assets.audit.sources import split_of
from assets.tables.builder import Stage
from assets.tables.table_asset import Events, fail_if_stopped
from flawline.audit.tasks import printable
from flawline.audit.verdicts import Finding, suite_wide
from flawline.digests import canonical_json
from flawline.records import Json
from resources.dagster_resources import AuditOptionsResource, LedgerResource, ModelsResource, ProjectResource, SandboxResource, caller_of
from schemas.options.run import RunOptions
from schemas.tables import AUDIT_FINDINGS, AUDIT_RUNS, AUDIT_TASKS, AUDIT_VERDICTS


def _rows(suite: Suite) -> list[Json]:
    tasks = [ruling.task for ruling in suite.state.rulings]
    return [
        {"task_id": task.id, "layout": task.layout, "task_hash": task.hash, "missing": printable(" ".join(task.missing)) or None}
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
