"""The nightly schedules. They exist only if `[nightly]` is set, and are all that spends money unasked."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from assets.nightly.plan import night_work
from assets.partitions import partition_key, register
from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from pipelines.instance.runs import with_options
from resources.dagster_resources import ProjectResource
from resources.project import Project
from schemas.settings.nightly import NightlySettings

ROUND_TAG = "flawline/night"


def nightly_schedules(project: Project, jobs: Mapping[str, Any]) -> list[dg.ScheduleDefinition]:
    try:
        settings = project.config.nightly
    except RefusedInput:
        return []  # The UI must still load. The sensors show what is wrong.
    if settings is None:
        return []
    return [_schedule(name, jobs[f"evaluate_{name}"], settings, _description(project, name)) for name in benchmarks()]


def _description(project: Project, benchmark: str) -> str:
    """A benchmark that is left out has its schedule too, so that adding it needs no reload."""
    try:
        work = night_work(project, "any")
    except RefusedInput as error:
        return f"Does nothing until this is mended. {error}"
    models = [partition.model for partition in work if partition.benchmark == benchmark]
    if models:
        return f"Asks {', '.join(models)} afresh each night, as [nightly] in flawline.toml says."
    return (
        f'Does nothing. To turn it on, add "{benchmark}" to benchmarks under [nightly] in flawline.toml, with a split '
        "that it has."
    )


def _schedule(benchmark: str, job: Any, settings: NightlySettings, description: str) -> dg.ScheduleDefinition:
    """Only the time is fixed when the definitions load. All else is read at each tick."""

    @dg.schedule(
        name=f"nightly_{benchmark}",
        job=job,
        cron_schedule=f"{settings.time.minute} {settings.time.hour} * * *",
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=description,
    )
    def nightly(context: dg.ScheduleEvaluationContext, project: ProjectResource) -> list[dg.RunRequest] | dg.SkipReason:
        round = settings.round_at(context.scheduled_execution_time)
        try:
            night = night_work(project.open(), round)
        except RefusedInput as error:
            return dg.SkipReason(str(error))
        work = {partition: options for partition, options in night.items() if partition.benchmark == benchmark}
        register(context.instance, work)
        requests = [
            dg.RunRequest(
                run_key=f"{round} {partition}",
                run_config=with_options(options),
                tags={ROUND_TAG: round},
                partition_key=partition_key(partition),
            )
            for partition, options in work.items()
        ]
        return requests or dg.SkipReason(f"[nightly] leaves out {benchmark}.")

    return nightly
