"""Keeps the UI in step with the project. It never calls a model."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from assets.partitions import known_partitions, partition_key, register
from assets.planning import baselines_of
from assets.report import is_report_current, last_published
from assets.warehouse import is_warehouse_current, present_stamp
from flawline.digests import digest
from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from pipelines.jobs import PUBLISH, job_name
from pipelines.runs import UNDER_WAY, fail_dead_runs, with_options
from resources.dagster_resources import ProjectResource
from resources.models.catalog import is_model
from resources.project import Project
from schemas.run_options import RunOptions

_PUBLISH_EVERY_S = 600


def upkeep_sensor(jobs: Sequence[Any]) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
    def upkeep(context: dg.SensorEvaluationContext, project: ProjectResource) -> list[dg.RunRequest] | dg.SkipReason:
        """Adds partitions for new models and splits, runs the baselines beside each model, and refreshes the report."""
        opened = project.open()
        fail_dead_runs(opened, context.instance)
        try:
            register(context.instance, known_partitions(opened))
            requests = [*_missing_baselines(opened), *_publishing(opened, context.instance)]
        except RefusedInput as error:
            return dg.SkipReason(str(error))
        return requests or dg.SkipReason("Everything is up to date, or waits for a run.")

    return upkeep


def _missing_baselines(project: Project) -> Iterator[dg.RunRequest]:
    asked = {key: header.items for key in project.manifests.collections() if (header := project.manifests.header(key))}
    wanted: dict[Any, int] = {}
    for key, items in asked.items():
        benchmark = benchmarks().get(key.benchmark)
        if benchmark and is_model(key.model) and key.variant in project.variants(benchmark):
            for baseline in baselines_of(benchmark):
                floor = key._replace(model=baseline)
                wanted[floor] = max(wanted.get(floor, 0), items)
    for key, items in wanted.items():
        if asked.get(key, 0) < items:
            options = RunOptions(variants=[key.variant], round=key.round, limit=items)
            yield dg.RunRequest(
                run_key=digest([key, items]),
                job_name=job_name(key.partition),
                partition_key=partition_key(key.partition),
                run_config=with_options(options),
            )


def _publishing(project: Project, instance: dg.DagsterInstance) -> Iterator[dg.RunRequest]:
    if not project.manifests.collections() or (is_warehouse_current(project) and is_report_current(project)):
        return
    # While tables are being written, a report would be outdated as soon as it was built. But a long run must not
    # hold it up for ever.
    published_at = last_published(project)
    is_recent = time.time() - published_at < _PUBLISH_EVERY_S
    busy = dg.RunsFilter(statuses=UNDER_WAY) if is_recent else dg.RunsFilter(job_name=PUBLISH, statuses=UNDER_WAY)
    if not instance.get_runs_count(busy):
        # With the last report's time in the key, a state that comes back after an undo is published again.
        yield dg.RunRequest(run_key=digest([vars(present_stamp(project)), published_at]), job_name=PUBLISH)
