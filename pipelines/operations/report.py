"""`flawline report`, and the catching up that ends every command that changes data."""

import webbrowser

from assets.evaluation.state import PartitionState
from assets.publishing.contents import all_partitions, is_warehouse_current
from assets.publishing.site import is_report_current, write_report
from pipelines.cli.terminal import say
from pipelines.instance.launcher import Launcher
from resources.project import Project
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions


def make_report(should_open: bool, is_public: bool = False) -> int:
    project = Project.from_environment()
    with Launcher(project) as launcher:
        caught_up = publish(project, launcher, always=True)
    is_current = all(PartitionState(project, partition).is_current() for partition in all_partitions(project))
    path = write_report(project, is_public=True) if is_public else project.report
    print(f"Report: {path}")
    if should_open:
        webbrowser.open(path.as_uri())
    return 0 if caught_up and is_current else 1


def publish(project: Project, launcher: Launcher, *, always: bool = False) -> bool:
    """Rebuilds outdated tables, offline, then the warehouse and the report. False if a check stopped a rebuild."""
    succeeded = []
    for partition in all_partitions(project):
        # A partition that another run holds is that run's to finish, which may take hours.
        if not PartitionState(project, partition).is_current() and not project.is_locked(*partition):
            say(f"Rebuilding the tables of {partition}")
            if partition.model:
                succeeded.append(launcher.evaluate(partition, RunOptions(rebuild_only=True)))
            else:
                succeeded.append(launcher.freeze(partition, FreezeOptions()))
    if always or not (is_warehouse_current(project) and is_report_current(project)):
        succeeded.append(launcher.publish())
    return all(succeeded)
