"""`flawline export`."""

from collections.abc import Sequence
from pathlib import Path

from assets.evaluation.state import PartitionState
from flawline.errors import RefusedInput
from flawline.report.wording import counted
from pipelines.cli.terminal import plain
from pipelines.instance.launcher import Launcher
from pipelines.operations.export import chosen_partitions, export
from pipelines.operations.report import publish
from resources.project import Project


def export_splits(benchmarks: Sequence[str], splits: Sequence[str], path: Path) -> int:
    project = Project.from_environment()
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise RefusedInput(f"{path}: the bundle is a file whose name ends in .zip.")
    partitions = chosen_partitions(project, benchmarks, splits)
    if not all(PartitionState(project, partition).is_current() for partition in partitions):
        with Launcher(project) as launcher:
            publish(project, launcher)
    export(project, partitions, path)
    for split in (each for each in partitions if not each.model):
        evaluated = sum(each[:2] == split[:2] for each in partitions) - 1
        print(plain(f"{split}: {counted(evaluated, 'model or baseline', 'models and baselines')}"))
    print("The bundle holds the items, their keys and the replies. To check it, unzip it and run `flawline verify`.")
    print(f"Bundle: {path.resolve()} ({path.stat().st_size / 1e6:.1f} MB)")
    return 0
