"""`flawline nightly`: what the schedule and its sensor do, for cron or by hand."""

from datetime import UTC, date, datetime

from assets.drift import assess_night
from assets.freshness import PartitionState
from assets.nightly import night_work, nightly_settings
from assets.planning import baselines_of
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from pipelines.commands.run import evaluate
from pipelines.launcher import Launcher
from resources.project import Project
from schemas.freeze_options import FreezeOptions
from schemas.names import Partition
from schemas.nightly_settings import ROUND_PREFIX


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
    from pipelines.nightly import WATCH

    launcher.run_job(WATCH, None, {"options": {"round": round}})
