"""The sensors, which keep the UI in step with the project. Only `batch_watch` can lead to a call: a judge's."""

import json
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import dagster as dg

from assets.evaluation.collection_settings import changes_in, settings_version
from assets.evaluation.planner import missing_baselines
from assets.evaluation.state import PartitionState, all_partitions
from assets.nightly.plan import night_collections
from assets.partitions import known_partitions, new_run_id, partition_key, register, report_check
from assets.publishing.contents import is_warehouse_current, present_stamp
from assets.publishing.site import is_report_current, last_published
from assets.settings import settings_key, up_to_date_result
from flawline.digests import digest
from flawline.errors import RefusedInput
from pipelines.instance.runs import UNDER_WAY, fail_dead_runs, with_options
from pipelines.jobs import PUBLISH, job_name
from pipelines.schedules import ROUND_TAG
from resources.batches.collector import is_due
from resources.dagster_resources import ProjectResource
from resources.project import Project
from schemas.names import Partition
from schemas.options.run import RunOptions
from schemas.stored.batches import Batch

_PUBLISH_EVERY_S = 600
GRACE = timedelta(minutes=15)
"""How long after its time a night that has not started counts as missed."""
_LONGEST_BATCHED_NIGHT = timedelta(days=3)
"""A day each for the replies, the coders and the adjudicator."""
_LOOK_BACK = timedelta(days=14)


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
    for partition, options in missing_baselines(project):
        floor = partition.collection(options.variants[0], str(options.round))
        yield dg.RunRequest(
            run_key=digest([floor, options.limit]),
            job_name=job_name(partition),
            partition_key=partition_key(partition),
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


@dg.sensor(minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
def settings_watch(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.SensorResult | dg.SkipReason:
    """Marks a partition as out of date, with the cause, once its prompt, its model's settings or its judges change."""
    opened, seen = project.open(), json.loads(context.cursor or "{}")
    events: list[Any] = []
    run_id = new_run_id()
    try:
        # A partition that is being run reports on itself.
        idle = [each for each in all_partitions(opened) if each.model and not opened.is_locked(*each)]
        stamp = digest([present_stamp(opened).state, idle])
        for partition in idle if stamp != seen.get("stamp") else ():
            version, changes = settings_version(opened, partition), changes_in(opened, partition)
            state = digest([version, changes])[:12]
            if seen.get(str(partition)) != state:
                seen[str(partition)] = state
                events.append(_observed(partition, version))
                scores = dg.AssetKey([partition.benchmark, "scores"])
                report_check(context.instance, run_id, up_to_date_result(changes), scores, partition)
    except RefusedInput as error:
        return dg.SkipReason(str(error))
    return dg.SensorResult(asset_events=events, cursor=json.dumps(seen | {"stamp": stamp}))


def _observed(partition: Partition, version: str) -> dg.AssetObservation:
    return dg.AssetObservation(
        settings_key(partition.benchmark), partition=partition_key(partition), tags={"dagster/data_version": version}
    )


def batch_watch_sensor(jobs: Sequence[Any]) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
    def batch_watch(project: ProjectResource) -> list[dg.RunRequest] | dg.SkipReason:
        """Collects each batch that has ended, and has its replies scored and judged under the run's own budget."""
        opened = project.open()
        requests: dict[Partition, dg.RunRequest] = {}
        notes = []
        for batch in opened.batches.pending():
            try:
                if changes := changes_in(opened, batch.partition):
                    raise RefusedInput(f"{changes[0]} Run it to collect the batch.")
                if not opened.is_locked(*batch.partition) and is_due(opened, batch):
                    requests.setdefault(batch.partition, _collecting(batch))
            except RefusedInput as error:
                notes.append(f"{batch.partition}: {error}")
            except Exception as error:  # The message may hold a key. The other batches must still be looked up.
                notes.append(f"{batch.partition}: its batch could not be looked up ({type(error).__name__}).")
        return list(requests.values()) or dg.SkipReason(" ".join(notes) or "No batch has ended.")

    return batch_watch


def _collecting(batch: Batch) -> dg.RunRequest:
    hour = datetime.now(UTC).isoformat(timespec="hours")  # A run that fails to collect it is not the last.
    return dg.RunRequest(
        run_key=f"{batch.name} {hour}",
        job_name=job_name(batch.partition),
        partition_key=partition_key(batch.partition),
        run_config=with_options(batch.options.model_copy(update={"collect_only": True})),
    )


def night_watch_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(job=job, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def night_watch(
        context: dg.SensorEvaluationContext, project: ProjectResource
    ) -> list[dg.RunRequest] | dg.SkipReason:
        """Checks each night for gaps and drift. To turn nights on, add [nightly] to flawline.toml, and reload."""
        opened, now = project.open(), datetime.now(UTC)
        try:
            if (settings := opened.config.nightly) is None:
                context.update_cursor("")
                return dg.SkipReason("flawline.toml has no [nightly] table.")
            # The cursor is when [nightly] was first seen: no night before that was missed.
            since = datetime.fromisoformat(context.cursor) if context.cursor else now
            context.update_cursor(since.isoformat())
            starts = settings.starts_between(max(since, now - _LOOK_BACK), now)
            requests = [
                _night_check(opened, context.instance, settings.round_at(start), now - start) for start in starts
            ]
        except RefusedInput as error:
            # The check then fails with this message, where a skipped tick would go unseen.
            return [dg.RunRequest(digest([str(error), str(now.date())]), with_options(RunOptions(round="unreadable")))]
        return [request for request in requests if request] or dg.SkipReason("No night is waiting to be checked.")

    return night_watch


def _night_check(project: Project, instance: dg.DagsterInstance, round: str, age: timedelta) -> dg.RunRequest | None:
    keys, runs = night_collections(project, round), instance.get_runs(dg.RunsFilter(tags={ROUND_TAG: round}))
    partitions = {key.partition for key in keys}
    is_starting = age < GRACE and len(runs) < len(partitions)
    # A run that is still going a day later has been missed, as far as the user is concerned.
    is_running = age < timedelta(days=1) and (
        any(run.status in UNDER_WAY for run in runs) or any(project.is_locked(*partition) for partition in partitions)
    )
    batched = [batch for batch in project.batches.pending() if batch.options.round == round]
    if is_starting or is_running or (batched and age < _LONGEST_BATCHED_NIGHT):
        return None
    # What is stored, and not what is configured: a model added today was not missed last week.
    states = [PartitionState(project, partition) for partition in sorted(partitions)]
    stored = [found for state in states for key in keys if any(found := state.digests(key, ["results"]))]
    return dg.RunRequest(digest([round, stored]), with_options(RunOptions(round=round)))
