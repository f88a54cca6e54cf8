"""The audit's Dagster assets, partitioned by suite."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.audit.freezing import freeze
from assets.audit.probing import Prober
from assets.audit.state import AUDIT, TABLE_OF, SuiteState
from assets.audit.tables import build, checks_of
from assets.budgets import budget_of
from assets.freshness import code_version
from assets.partitions import splits_of
from assets.presentation import column_schema
from flawline.errors import RefusedInput
from resources.calls import Caller
from resources.dagster_resources import ProjectResource
from resources.project import Project
from resources.table_store import content_digest
from schemas.audit_options import AuditOptions
from schemas.names import Partition
from schemas.run_options import RunOptions

AUDIT_KEYS = [dg.AssetKey([AUDIT, stage]) for stage in TABLE_OF]
_DESCRIPTIONS = {
    "tasks": "The suite's tasks, each frozen under the hash of its content.",
    "runs": "The controls and probes, run in the sandbox. An unchanged task is not probed again.",
    "findings": "Proved flaws and flags, weighed from the saved runs alone.",
    "verdicts": "Each task's verdict, from its findings and what named people decided.",
}


class AuditOptionsResource(dg.ConfigurableResource, AuditOptions):
    """With none set, the suite is read again from where it was last read, and probed with no model."""


def audit_assets() -> list[dg.AssetsDefinition]:
    return [_asset(key, AUDIT_KEYS[:place][-1:]) for place, key in enumerate(AUDIT_KEYS)]


def _asset(key: dg.AssetKey, earlier: list[dg.AssetKey]) -> dg.AssetsDefinition:
    stage, suites = key.path[-1], splits_of(AUDIT)

    @dg.asset(
        key=key,
        deps=earlier,
        group_name=AUDIT,
        description=_DESCRIPTIONS[stage],
        partitions_def=suites,
        io_manager_key="tables",
        code_version=code_version(),
        kinds={"duckdb", "parquet"},
        metadata={"dagster/column_schema": column_schema(TABLE_OF[stage])},
        output_required=False,
        check_specs=[
            dg.AssetCheckSpec(check.name, asset=key, description=check.description, partitions_def=suites)
            for check in checks_of(stage)
        ],
    )
    def audited(
        context: dg.AssetExecutionContext, project: ProjectResource, audit: AuditOptionsResource
    ) -> Iterator[Any]:
        try:
            opened = project.hold(Partition(AUDIT, context.partition_key), context.log.warning)
            if not audit.rebuild_only:
                _collect(stage, context, opened, audit)
            state = SuiteState(opened, context.partition_key)
            update = build(stage, state)
        except RefusedInput as error:
            raise dg.Failure(str(error), allow_retries=False) from error
        if update.frame is None:
            state.tables.commit(stage, state.partition, [update])
        else:
            version = dg.DataVersion(content_digest(update.frame)[:32])
            yield dg.Output(
                [update], metadata={"dagster/partition_row_count": update.frame.height}, data_version=version
            )
        for check in update.checks:
            severity = dg.AssetCheckSeverity.ERROR if check.is_error else dg.AssetCheckSeverity.WARN
            passed = check.finding.status == "passed"
            yield dg.AssetCheckResult(
                check_name=check.name, passed=passed, severity=severity, description=check.finding.message
            )
        if update.frame is None:
            raise dg.Failure(
                next(check.finding.message for check in update.checks if check.is_error), allow_retries=False
            )

    return audited


def _collect(stage: str, context: dg.AssetExecutionContext, project: Project, options: AuditOptions) -> None:
    options.check()
    if stage == "tasks":
        freeze(project, context.partition_key, options.path)
    elif stage == "runs":
        with Caller(project, budget=budget_of(context, project, RunOptions(budget_usd=options.budget_usd))) as caller:
            Prober(project, context.partition_key, options).collect(caller, context.log.info)
        for model, reason in caller.stop_reasons().items():
            context.log.warning(f"{model} was stopped. {reason}")
