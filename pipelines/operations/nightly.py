"""`flawline nightly`: what the schedule and its sensor do, for cron or by hand."""

from datetime import UTC, date, datetime

from assets.evaluation.planner import baselines_of
from assets.evaluation.state import PartitionState
from assets.nightly.assessment import assess_night
from assets.nightly.plan import night_work, nightly_settings
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from pipelines.instance.launcher import Launcher
from pipelines.operations.run import evaluate
from resources.project import Project
from schemas.names import Partition
from schemas.options.freeze import FreezeOptions
from schemas.settings.nightly import ROUND_PREFIX


def run_night(day: date | None) -> int:
    project = Project.from_environment()
    round = f"{ROUND_PREFIX}{day}" if day else nightly_settings(project).round_at(datetime.now(UTC))
    work = night_work(project, round)
    for partition, options in list(work.items()):
        free = options.model_copy(update={"budget_usd": None, "budget_name": None, "night_budget_usd": None})
        work |= {partition._replace(model=name): free for name in baselines_of(find_benchmark(partition.benchmark))}
    with Launcher(project) as launcher:
        try:
            for split in dict.fromkeys(Partition(*partition[:2]) for partition in work):
                if not PartitionState(project, split).is_current() and not launcher.freeze(split, FreezeOptions()):
                    return 1
            status = evaluate(project, launcher, work)
        except RefusedInput:
            _check(launcher, round)  # Under cron, the alert is all that anyone will see.
            raise
        _check(launcher, round)
    return 1 if assess_night(project, round).alerts else status


def _check(launcher: Launcher, round: str) -> None:
    from pipelines.schedules import WATCH

    launcher.run_job(WATCH, None, {"options": {"round": round}})
