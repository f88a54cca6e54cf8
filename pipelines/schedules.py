"""The nightly schedules, and the sensor that checks each night once it is over, or should have been."""

from datetime import UTC, datetime, timedelta
from typing import Any

import dagster as dg

from assets.evaluation.state import PartitionState
from assets.nightly.plan import night_collections, night_work
from assets.partitions import partition_key, register
from flawline.digests import digest
from flawline.errors import RefusedInput
from pipelines.instance.runs import UNDER_WAY, with_options
from resources.dagster_resources import ProjectResource
from resources.project import Project
from schemas.options.run import RunOptions
from schemas.settings.nightly import NightlySettings

WATCH = "check_night"
ROUND_TAG = "flawline/night"
GRACE = timedelta(minutes=15)
"""How long after its time a night that has not started counts as missed."""
_LOOK_BACK = timedelta(days=14)


def nightly_schedule(benchmark: str, job: Any, settings: NightlySettings) -> dg.ScheduleDefinition:
    """Only the time is fixed when the definitions load. All else is read at each tick."""

    @dg.schedule(
        name=f"nightly_{benchmark}",
        job=job,
        cron_schedule=f"{settings.time.minute} {settings.time.hour} * * *",
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Asks the models of [nightly] afresh, under that night's round.",
    )
    def nightly(context: dg.ScheduleEvaluationContext, project: ProjectResource) -> list[dg.RunRequest] | dg.SkipReason:
        round = settings.round_at(context.scheduled_execution_time)
        try:
            work = {p: options for p, options in night_work(project.open(), round).items() if p.benchmark == benchmark}
        except RefusedInput as error:
            return dg.SkipReason(str(error))
        register(context.instance, work)
        return [
            dg.RunRequest(
                f"{round} {p}", with_options(options), tags={ROUND_TAG: round}, partition_key=partition_key(p)
            )
            for p, options in work.items()
        ] or dg.SkipReason(f"[nightly] leaves out {benchmark}.")

    return nightly


def night_watch_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(job=job, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def night_watch(
        context: dg.SensorEvaluationContext, project: ProjectResource
    ) -> list[dg.RunRequest] | dg.SkipReason:
        """Checks each night for gaps and drift, again if it is completed later. It never calls a model."""
        opened, now = project.open(), datetime.now(UTC)
        try:
            if (settings := opened.config.nightly) is None:
                context.update_cursor("")
                return dg.SkipReason("flawline.toml has no [nightly] table.")
            # The cursor is when [nightly] was first seen: no night before that was missed.
            since = datetime.fromisoformat(context.cursor) if context.cursor else now
            context.update_cursor(since.isoformat())
            starts = settings.starts_between(max(since, now - _LOOK_BACK), now)
            requests = [_request(opened, context.instance, settings.round_at(start), now - start) for start in starts]
        except RefusedInput as error:
            # The check then fails with this message, where a skipped tick would go unseen.
            return [dg.RunRequest(digest([str(error), str(now.date())]), with_options(RunOptions(round="unreadable")))]
        return [request for request in requests if request] or dg.SkipReason("No night is waiting to be checked.")

    return night_watch


def _request(project: Project, instance: dg.DagsterInstance, round: str, age: timedelta) -> dg.RunRequest | None:
    keys, runs = night_collections(project, round), instance.get_runs(dg.RunsFilter(tags={ROUND_TAG: round}))
    partitions = {key.partition for key in keys}
    is_starting = age < GRACE and len(runs) < len(partitions)
    # A run that is still going a day later has been missed, as far as the user is concerned.
    is_running = age < timedelta(days=1) and (
        any(run.status in UNDER_WAY for run in runs) or any(project.is_locked(*partition) for partition in partitions)
    )
    if is_starting or is_running:
        return None
    # What is stored, and not what is configured: a model added today was not missed last week.
    states = [PartitionState(project, partition) for partition in sorted(partitions)]
    stored = [found for state in states for key in keys if any(found := state.digests(key, ["results"]))]
    return dg.RunRequest(digest([round, stored]), with_options(RunOptions(round=round)))
