"""`flawline freeze`."""

import uuid

from assets.evaluation.state import PartitionState
from flawline.registry import find_benchmark
from pipelines.cli.terminal import plain, say
from pipelines.instance.launcher import Launcher
from resources.project import Project
from schemas.names import Partition, check_name
from schemas.options.freeze import PARTS, FreezeOptions


def freeze_split(benchmark: str, name: str, options: FreezeOptions) -> int:
    """Options that divide the items freeze two splits, NAME-tune and NAME-eval."""
    project, benchmark = Project.from_environment(), find_benchmark(benchmark).name
    if options.budget_usd is not None:
        options = options.model_copy(update={"budget_name": uuid.uuid4().hex})
    parts = {f"{name}-{part}": options.model_copy(update={"part": part}) for part in PARTS}
    work = {check_name("split", split): own for split, own in (parts if options.divides else {name: options}).items()}
    with Launcher(project) as launcher:
        for split, own in work.items():
            own.check()
            if not launcher.freeze(Partition(benchmark, split), own):
                return 1
            _describe(project, Partition(benchmark, split), shows_source=options.path is not None)
    return 0


def _describe(project: Project, split: Partition, shows_source: bool) -> None:
    benchmark = split.benchmark
    key_checks = [check.name for check in find_benchmark(benchmark).key_checks]
    for check in PartitionState(project, split).entry("items", split.collection()).checks:
        if check.finding.status == "failed":
            say(f"Warning: {check.finding.message}")
        elif check.name in key_checks:
            say(f"{check.name}: {check.finding.status.replace('_', ' ')}. {check.finding.message}")
    manifest = project.splits.manifest(benchmark, split.split)
    if shows_source:
        say(f"Source: {manifest.source}")
    print(plain(f"Frozen: {split}, {manifest.items} items, dataset hash {manifest.dataset_hash}"))
