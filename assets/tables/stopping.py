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
    commit_and_report(context.log_event, shown, metadata)
    report_checks(context.instance, context.run.run_id, shown, checks)


def commit_and_report(
    report: Callable[[dg.AssetMaterialization], None], shown: Presentation, metadata: Json | None
) -> None:
    partition = shown.state.partition
    shown.state.tables.commit(shown.stage.name, partition, shown.updates)
    if not shown.failure():
        metadata = (metadata or {}) | shown.metadata()
        report(dg.AssetMaterialization(_key_of(shown), partition=partition_key(partition), metadata=metadata))


def report_checks(instance: dg.DagsterInstance, run_id: str, shown: Presentation, checks: Sequence[Check]) -> None:
    for result in shown.check_results(checks):
        report_check(instance, run_id, result, _key_of(shown), shown.state.partition)


def _key_of(shown: Presentation) -> dg.AssetKey:
    return dg.AssetKey([shown.state.partition.benchmark, shown.stage.name])


def failure_of(stops: Sequence[str]) -> dg.Failure:
    remedy = "What was answered is kept and scored. To go on, mend the cause and repeat the run."
    return dg.Failure(f"{' '.join(stops)}\n{remedy}", allow_retries=False)
