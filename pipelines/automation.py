"""All that starts runs by itself. Only the schedules, which exist only if `[nightly]` is set, can spend money."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from assets.nightly.drift import drift
from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from pipelines.schedules import WATCH, night_watch_sensor, nightly_schedule
from pipelines.sensors import upkeep_sensor
from resources.project import Project


def automation(project: Project, jobs: Sequence[Any]) -> dg.Definitions:
    try:
        settings = project.config.nightly
    except RefusedInput:
        settings = None  # The UI must still load. The sensors show what is wrong.
    by_name = {job.name: job for job in jobs}
    watch = dg.define_asset_job(WATCH, [drift], description="Check a night for gaps and drift.")
    return dg.Definitions(
        assets=[drift],
        jobs=[watch],
        schedules=[nightly_schedule(name, by_name[f"evaluate_{name}"], settings) for name in benchmarks() if settings],
        sensors=[upkeep_sensor(jobs), night_watch_sensor(watch)],
    )
