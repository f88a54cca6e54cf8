"""`flawline freeze`."""

from assets.freshness import PartitionState
from flawline.registry import find_benchmark
from pipelines.launcher import Launcher
from pipelines.terminal import plain, say
from resources.project import Project
from schemas.freeze_options import FreezeOptions
from schemas.names import Partition, check_name


def freeze_split(benchmark: str, name: str, options: FreezeOptions) -> int:
    project, split = Project.from_environment(), Partition(find_benchmark(benchmark).name, check_name("split", name))
    with Launcher(project) as launcher:
        if not launcher.freeze(split, options):
            return 1
    key_checks = [check.name for check in find_benchmark(benchmark).key_checks]
    for check in PartitionState(project, split).entry("items", split.collection()).checks:
        if check.finding.status == "failed":
            say(f"Warning: {check.finding.message}")
        elif check.name in key_checks:
            say(f"{check.name}: {check.finding.status.replace('_', ' ')}. {check.finding.message}")
    manifest = project.splits.manifest(benchmark, name)
    print(plain(f"Frozen: {split}, {manifest.items} items, dataset hash {manifest.dataset_hash}"))
    return 0
