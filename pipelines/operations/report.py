"""Write the report. Every operation that changes data ends with the same catching up."""

from dataclasses import dataclass
from pathlib import Path

from assets.audit.state import outdated_suites
from assets.evaluation.state import PartitionState, all_partitions
from assets.publishing.contents import is_warehouse_current
from assets.publishing.site import is_report_current, write_report
from pipelines.instance.launcher import Launcher
from resources.progress import Log
from resources.project import Project
from schemas.options.audit import AuditOptions
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions


@dataclass(frozen=True)
class Report:
    path: Path
    is_current: bool


def report(project: Project, is_public: bool, log: Log) -> Report:
    with Launcher(project, log) as launcher:
        caught_up = publish(launcher, always=True)
    is_current = all(PartitionState(project, partition).is_current() for partition in all_partitions(project))
    return Report(write_report(project, is_public=True) if is_public else project.report, caught_up and is_current)


def publish(launcher: Launcher, *, always: bool = False) -> bool:
    """Rebuilds outdated tables, offline, then the warehouse and the report. False if a check stopped a rebuild."""
    project, succeeded = launcher.project, []
    for partition in all_partitions(project):
        # A partition that another run holds is that run's to finish, which may take hours.
        if not PartitionState(project, partition).is_current() and not project.is_locked(*partition):
            launcher.log(f"Rebuilding the tables of {partition}")
            if partition.model:
                succeeded.append(launcher.evaluate(partition, RunOptions(rebuild_only=True)))
            else:
                succeeded.append(launcher.freeze(partition, FreezeOptions()))
    succeeded += [launcher.audit(suite, AuditOptions(rebuild_only=True)) for suite in outdated_suites(project)]
    if always or not (is_warehouse_current(project) and is_report_current(project)):
        succeeded.append(launcher.run_job("publish", None, {}))
    return all(succeeded)
