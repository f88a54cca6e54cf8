"""results: the final outcome of each reply."""

import dagster as dg

from assets.evaluation.collection import Collection
from assets.evaluation.stage_asset import build, stage_asset
from assets.tables.builder import Stage
from assets.tables.table_asset import Events, leave_unchanged
from flawline.benchmark import Benchmark
from flawline.records import NOT_SCORED, Case, Json
from resources.dagster_resources import ProjectResource, RunOptionsResource
from schemas.names import Partition
from schemas.tables import RESULTS


def results_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    @stage_asset(benchmark, STAGE)
    def results(
        context: dg.AssetExecutionContext, judgements: Partition, project: ProjectResource, options: RunOptionsResource
    ) -> Events:
        """The final outcome of each reply. A judge that fails moves none."""
        yield from leave_unchanged(context) if options.dry_run else build(context, STAGE, project, judgements)

    return results


def _rows(collection: Collection) -> list[Json]:
    def row(case: Case) -> Json:
        if case.grade.outcome == NOT_SCORED:
            return {"item_id": case.item.id, "outcome": NOT_SCORED, "is_correct": None}
        outcome = collection.benchmark.conclude(case)
        return {"item_id": case.item.id, "outcome": outcome, "is_correct": collection.benchmark.is_correct(outcome)}

    return [row(case) for case in collection.cases("judgements")]


STAGE = Stage(RESULTS, Collection, _rows)
