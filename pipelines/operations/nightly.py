"""What the schedule and its sensor do, for cron or by hand."""

from dataclasses import replace
from datetime import UTC, date, datetime

from assets.evaluation.planner import baselines_beside
from assets.nightly.assessment import assess_night
from assets.nightly.plan import night_work, nightly_settings
from flawline.errors import RefusedInput
from pipelines.instance.launcher import Launcher
from pipelines.operations.run import Evaluated, evaluate
from resources.progress import Log
from resources.project import Project
from schemas.settings.nightly import ROUND_PREFIX


def run_night(project: Project, day: date | None, log: Log) -> Evaluated:
    """Tonight's round, or that day's. A night that has drifted is not complete."""
    round = f"{ROUND_PREFIX}{day}" if day else nightly_settings(project).round_at(datetime.now(UTC))
    work = night_work(project, round)
    for partition, options in list(work.items()):
        work |= baselines_beside(project, partition, options)
    with Launcher(project, log) as launcher:
        try:
            evaluated = evaluate(launcher, work)
        except RefusedInput:
            _check(launcher, round)  # Under cron, the alert is all that anyone will see.
            raise
        if evaluated.is_waiting:
            return evaluated  # The night is checked by the command that collects it.
        _check(launcher, round)
    return replace(evaluated, is_complete=False) if assess_night(project, round).alerts else evaluated


def _check(launcher: Launcher, round: str) -> None:
    from pipelines.jobs import CHECK_NIGHT

    launcher.run_job(CHECK_NIGHT, None, {"options": {"round": round}})
