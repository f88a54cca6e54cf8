"""Check a split's items, and fix them under its name."""

import uuid
from dataclasses import dataclass

from assets.evaluation.state import PartitionState
from flawline.checks import Finding
from flawline.registry import find_benchmark
from pipelines.instance.launcher import Launcher
from resources.progress import Log
from resources.project import Project
from schemas.names import Partition, check_name
from schemas.options.freeze import PARTS, FreezeOptions
from schemas.stored.manifests import SplitManifest


@dataclass(frozen=True)
class Frozen:
    """It is not complete if a check found an error in some split, which is then not frozen."""

    splits: list[SplitManifest]
    is_complete: bool


def freeze(project: Project, benchmark: str, name: str, options: FreezeOptions, log: Log) -> Frozen:
    """Options that divide the items freeze two splits, NAME-tune and NAME-eval."""
    benchmark = find_benchmark(benchmark).name
    if options.budget_usd is not None:
        options = options.model_copy(update={"budget_name": uuid.uuid4().hex})
    work = {name: options}
    if options.divides:
        work = {f"{name}-{part}": options.model_copy(update={"part": part}) for part in PARTS}
    for split, own in work.items():
        check_name("split", split)
        own.check()
    frozen: list[SplitManifest] = []
    with Launcher(project, log) as launcher:
        for split, own in work.items():
            if not launcher.freeze(Partition(benchmark, split), own):
                return Frozen(frozen, is_complete=False)
            _log_checks(project, Partition(benchmark, split), log)
            frozen.append(project.splits.manifest(benchmark, split))
    return Frozen(frozen, is_complete=True)


def _log_checks(project: Project, split: Partition, log: Log) -> None:
    key_checks = [check.name for check in find_benchmark(split.benchmark).key_checks]
    for check in PartitionState(project, split).entry("items", split.collection()).checks:
        if check.finding.status == "failed":
            log(f"Warning: {check.finding.message}")
        elif check.name in key_checks:
            log(f"{check.name}: {check.finding.status.replace('_', ' ')}. {_gist(check.finding)}")


def _gist(finding: Finding) -> str:
    """Of a check that passed, the first sentence. The rest is in the UI."""
    first, stop, _ = finding.message.partition(". ")
    return (first + stop).rstrip() if finding.status == "passed" else finding.message
