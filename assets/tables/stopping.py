"""A step whose model was stopped fails, so that re-executing from the failure asks again.

Dagster runs nothing below a failed step. So the step first builds the later tables itself, from what was answered.
"""

from collections.abc import Callable, Sequence

import dagster as dg

from assets.partitions import partition_key, report_check
from assets.tables.presentation import Presentation
from flawline.records import Json
from schemas.checks.catalogue import Check


def commit_within(
    context: dg.AssetExecutionContext, shown: Presentation, checks: Sequence[Check], metadata: Json | None = None
) -> None:
    """Commits a later stage's table, and shows it in the UI as its own step would have."""
    commit_and_report(context.instance, context.run.run_id, context.log_event, shown, checks, metadata)


def commit_and_report(
    instance: dg.DagsterInstance,
    run_id: str,
    report: Callable[[dg.AssetMaterialization], None],
    shown: Presentation,
    checks: Sequence[Check],
    metadata: Json | None,
) -> None:
    partition = shown.state.partition
    shown.state.tables.commit(shown.stage.name, partition, shown.updates)
    key = dg.AssetKey([partition.benchmark, shown.stage.name])
    if not shown.failure():
        metadata = shown.metadata() | (metadata or {})
        report(dg.AssetMaterialization(key, partition=partition_key(partition), metadata=metadata))
    for result in shown.check_results(checks):
        report_check(instance, run_id, result, key, partition)


def failure_of(stops: Sequence[str]) -> dg.Failure:
    remedy = "What was answered is kept and scored. To go on, mend the cause and repeat the run."
    return dg.Failure(f"{' '.join(stops)}\n{remedy}", allow_retries=False)
