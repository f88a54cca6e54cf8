"""A baseline's tables, built beside a command's models with no Dagster run of its own.

A run's own events cost several times the work of a baseline. The stages and checks are the same, and the UI is told of
each. Materialised from the UI, a baseline has its run like any model.
"""

import time

import dagster as dg

from assets.evaluation.answers import collect_answers
from assets.evaluation.collection_settings import changes_in
from assets.evaluation.stage_asset import shown_when_built, stage_checks
from assets.evaluation.stages import STAGES
from assets.partitions import new_run_id, report_check
from assets.settings import up_to_date_result
from assets.tables.stopping import commit_and_report, report_checks
from flawline.registry import find_benchmark
from resources.calls import Caller
from resources.progress import Log
from resources.project import Project
from schemas.names import Partition
from schemas.options.run import RunOptions


def build_baseline(
    instance: dg.DagsterInstance, project: Project, partition: Partition, options: RunOptions, log: Log
) -> str | None:
    """Returns why a stage failed, if one did."""
    benchmark, run_id = find_benchmark(partition.benchmark), new_run_id()
    with project.lock(*partition, on_wait=lambda: log(f"Waiting for another run of {partition} to end.")):
        with Caller(project, is_offline=options.offline) as caller:
            collect_answers(partition, options, caller, log)
        built = []
        for stage in STAGES:
            shown, headline = shown_when_built(stage, project, partition)
            commit_and_report(instance.report_runless_asset_event, shown, headline)
            built.append(shown)
            if shown.failure():
                break
    # The UI takes a check for its table's only if it is stored later, and SQLite dates a check to the whole second.
    time.sleep(1 - time.time() % 1)
    for shown in built:
        report_checks(instance, run_id, shown, stage_checks(benchmark, shown.stage))
    scores = dg.AssetKey([benchmark.name, "scores"])
    report_check(instance, run_id, up_to_date_result(changes_in(project, partition)), scores, partition)
    return built[-1].failure()
