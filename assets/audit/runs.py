"""runs: what was tried on each task, and how it was graded."""

import dagster as dg

from assets.audit import findings, verdicts
from assets.audit.prober import Prober
from assets.audit.state import Suite
from assets.audit.suite_asset import build, build_within, hold_suite, suite_asset
from assets.budgets import budget_of, with_budget_name
from assets.tables.builder import Stage
from assets.tables.stopping import failure_of
from assets.tables.table_asset import Events
from flawline.records import Json
from resources.dagster_resources import (
    AuditOptionsResource,
    LedgerResource,
    ModelsResource,
    ProjectResource,
    SandboxResource,
    caller_of,
)
from schemas.options.run import RunOptions
from schemas.tables import AUDIT_RUNS


def _rows(suite: Suite) -> list[Json]:
    return [
        {
            "task_id": ruling.task.id,
            "run_id": run.id,
            "trial": run.trial.name,
            "answer": run.trial.answer,
            "backend": run.backend,
            "status": run.status,
            "reward": run.reward,
            "output": run.output,
            "deviations": "\n".join(run.deviations),
        }
        for ruling in suite.state.rulings
        for run in ruling.runs.values()
    ]


STAGE = Stage(AUDIT_RUNS, Suite, _rows)


@suite_asset(STAGE)
def runs(
    context: dg.AssetExecutionContext,
    project: ProjectResource,
    audit: AuditOptionsResource,
    models: ModelsResource,
    ledger: LedgerResource,
    sandbox: SandboxResource,
) -> Events:
    """Each answer that was tried on a task, and its grade. An unchanged task is not tried again."""
    opened = hold_suite(context, project)
    audit.check()
    budget = budget_of(opened, with_budget_name(context, RunOptions(budget_usd=audit.budget_usd)))
    with caller_of(opened, models, ledger, sandbox, budget) as caller:
        if not audit.rebuild_only:
            Prober(caller, context.partition_key, audit).collect(context.log.info)
    yield from build(context, STAGE, project)
    if stops := caller.stops():
        build_within(context, [findings.STAGE, verdicts.STAGE], opened)
        raise failure_of(stops)
