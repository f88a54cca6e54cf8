"""verdicts: what each task is held to be."""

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
    return [
        {
            "task_id": ruling.task.id,
            "verdict": ruling.verdict,
            "reason": ruling.reason,
            "kinds_probed": ",".join(ruling.probed),
            "confirmed_by": ruling.confirmed_by,
        }
        for ruling in suite.state.rulings
    ]


STAGE = Stage(AUDIT_VERDICTS, Suite, _rows)


@suite_asset(STAGE)
def verdicts(context: dg.AssetExecutionContext, project: ProjectResource) -> Events:
    """Each task's verdict, from its findings and what named people decided."""
    yield from build(context, STAGE, project)
