"""Builds a benchmark's Dagster assets from the stages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg

from assets import items
from assets.budgets import budget_of
from assets.freshness import PartitionState, code_version, stages_before
from assets.partitions import models_by_split, splits_of
from assets.planning import selected_collections
from assets.presentation import Presentation, column_schema
from assets.readiness import check_ready, estimate
from assets.report import write_report
from assets.stage import Check, Stage, build_outdated, checks_of
from assets.stages import STAGES
from assets.warehouse import refresh_warehouse
from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from resources.calls import Caller
from resources.dagster_resources import FreezeOptionsResource, ProjectResource, RunOptionsResource, partition_of
from resources.project import Project
from resources.table_store import Update
from schemas.names import Partition, check_name

Events = Iterator[dg.Output[Any] | dg.AssetCheckResult]


def benchmark_assets(benchmark: Benchmark) -> list[dg.AssetsDefinition]:
    return [_items_asset(benchmark), *(_stage_asset(benchmark, stage) for stage in STAGES)]


def _described(benchmark: Benchmark, stage: Stage, checks: Sequence[Check], partitions: Any) -> dict[str, Any]:
    key = dg.AssetKey([benchmark.name, stage.name])
    return {
        "key": key,
        "group_name": benchmark.name,
        "description": stage.description,
        "partitions_def": partitions,
        "io_manager_key": "tables",
        "code_version": code_version(),
        "kinds": {"duckdb", "parquet"},
        "metadata": {"dagster/column_schema": column_schema(stage.table)},
        "output_required": False,
        "check_specs": [
            dg.AssetCheckSpec(check.name, asset=key, description=check.description, partitions_def=partitions)
            for check in checks
        ],
    }


def _items_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    checks = items.item_checks(benchmark)

    @dg.asset(**_described(benchmark, items.STAGE, checks, splits_of(benchmark.name)))
    def frozen(context: dg.AssetExecutionContext, project: ProjectResource, freeze: FreezeOptionsResource) -> Events:
        split = partition_of(benchmark.name, context.partition_key)
        with refusals_shown():
            opened = project.hold(split, context.log.warning)
            update = items.freeze(opened, split, freeze, context.log.warning)
        yield from _conclude(items.STAGE, PartitionState(opened, split), [update], checks)

    return frozen


def _stage_asset(benchmark: Benchmark, stage: Stage) -> dg.AssetsDefinition:
    checks = checks_of(benchmark, stage.table)
    described = _described(benchmark, stage, checks, models_by_split(benchmark.name))

    def materialise(
        context: dg.AssetExecutionContext, project: Project, partition: Partition, options: RunOptionsResource
    ) -> Events:
        with refusals_shown():
            if stage.collect:
                with Caller(project, is_offline=options.offline, budget=budget_of(context, project, options)) as caller:
                    stage.collect(partition, options, caller, context.log.info)
                for model, reason in caller.stop_reasons().items():
                    context.log.warning(f"{model} was stopped. {reason}")
            state = PartitionState(project, partition)
            updates = build_outdated(stage, state)
        yield from _conclude(stage, state, updates, checks)

    if earlier := stages_before(stage.name):

        @dg.asset(**described, ins={"partition": dg.AssetIn([benchmark.name, earlier[-1]], dagster_type=dg.Any)})
        def later(
            context: dg.AssetExecutionContext, partition: Any, project: ProjectResource, options: RunOptionsResource
        ) -> Events:
            if not options.dry_run:
                yield from materialise(context, project.hold(partition, context.log.warning), partition, options)

        return later

    by_split = dg.MultiToSingleDimensionPartitionMapping("split")

    @dg.asset(**described, deps=[dg.AssetDep([benchmark.name, "items"], partition_mapping=by_split)])
    def first(context: dg.AssetExecutionContext, project: ProjectResource, options: RunOptionsResource) -> Events:
        partition = partition_of(benchmark.name, context.partition_key)
        with refusals_shown():
            options.check()
            check_name("model", partition.model)
            opened = project.hold(partition, context.log.warning)
            if items.ensure_items(opened, Partition(*partition[:2])):
                context.log_event(dg.AssetMaterialization([benchmark.name, "items"], partition=partition.split))
            check_ready(opened, partition, options)
            if not options.names_collections() and not options.rebuild_only:
                for key in set(opened.manifests.collections(partition)) - set(
                    selected_collections(opened, partition, options)
                ):
                    context.log.warning(f"{key} has other settings now. To ask it again, name its variant and round.")
            if options.dry_run:
                context.log.info(f"{partition}: {estimate(opened, partition, options)}.")
                return
        yield from materialise(context, opened, partition, options)

    return first


def _conclude(stage: Stage, state: PartitionState, updates: Sequence[Update], checks: Sequence[Check]) -> Events:
    shown = Presentation(stage.table, state, updates)
    failure = shown.failure()
    if failure:
        # No table changes, but the pointer notes the failure, which marks the scores as stale.
        state.tables.commit(stage.name, state.partition, updates)
    else:
        yield shown.output()
    yield from shown.check_results(checks)
    if failure:
        raise dg.Failure(failure, allow_retries=False)


@contextmanager
def refusals_shown() -> Iterator[None]:
    """The UI shows a `Failure` by its message, where it would show any other error by its traceback."""
    try:
        yield
    except RefusedInput as error:
        raise dg.Failure(str(error), allow_retries=False) from error


def publishing_assets() -> list[dg.AssetsDefinition]:
    scores = [dg.AssetKey([name, "scores"]) for name in benchmarks()]

    @dg.asset(deps=scores, group_name="publishing", kinds={"duckdb"}, code_version=code_version())
    def warehouse(project: ProjectResource) -> dg.MaterializeResult[Any]:
        """Every partition's tables in one DuckDB file, with each score marked as current or stale."""
        with refusals_shown():
            refresh_warehouse(project.open())
        return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(project.open().warehouse)})

    @dg.asset(deps=[warehouse], group_name="publishing", kinds={"html"}, code_version=code_version())
    def report(project: ProjectResource) -> dg.MaterializeResult[Any]:
        """Scores, intervals, floors and every reply, as HTML that needs no server."""
        with refusals_shown():
            write_report(project.open())
        return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(project.open().report)})

    return [warehouse, report]
