"""Dagster's runs: how options are given to one, and what becomes of one whose process has died."""

import dagster as dg

from flawline.records import Json
from resources.project import Project
from resources.storage.liveness import dead_runs, forget_run
from schemas.options.run import RunOptions

UNDER_WAY = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def with_options(options: RunOptions) -> Json:
    return {"resources": {"options": {"config": options.model_dump(exclude_defaults=True)}}}


def fail_dead_runs(project: Project, instance: dg.DagsterInstance) -> None:
    """A killed run would otherwise read as started for ever, holding its place in the queue and its backfill open."""
    for run_id in dead_runs(project):
        if (run := instance.get_run_by_id(run_id)) and run.status in UNDER_WAY:
            instance.report_run_failed(run, "Its process died. The replies that had arrived are kept: run it again.")
        forget_run(project, run_id)
