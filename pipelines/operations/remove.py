"""Take a mistaken run out of the tables, the report and the partitions. The ledger keeps what was paid for."""

from collections.abc import Sequence

from assets.evaluation.state import STAGE_NAMES
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.progress import Log
from resources.project import Project
from schemas.names import BASELINE_PREFIX, CollectionKey, Partition


def to_remove(project: Project, partition: Partition, variant: str | None, round: str | None) -> list[CollectionKey]:
    """The model's runs, and those of the baselines that stood beside them alone."""
    find_benchmark(partition.benchmark)
    own = project.manifests.matching(partition, variant, round)
    if partition.model.startswith(BASELINE_PREFIX):
        return own
    on_split = [
        key for key in project.manifests.collections() if key.partition.without_model == partition.without_model
    ]
    baselines = [key for key in on_split if key.model.startswith(BASELINE_PREFIX)]
    kept = [key for key in on_split if key not in own and key not in baselines]
    unused = {(key.variant, key.round) for key in own} - {(key.variant, key.round) for key in kept}
    # An import's rounds have the baselines' first round as their floor.
    unused -= {(key.variant, "1") for key in kept}
    return own + [key for key in baselines if (key.variant, key.round) in unused]


def remove(project: Project, keys: Sequence[CollectionKey], log: Log) -> bool:
    """False if a check stopped the rebuilding of some other table."""
    partitions = list(dict.fromkeys(key.partition for key in keys))
    for partition in partitions:
        if project.is_locked(*partition):
            raise RefusedInput(f"{partition} is being run. Stop that run first.")
    for key in keys:
        with project.lock(*key.partition):
            project.manifests.remove(key)
            for table in STAGE_NAMES:
                project.tables.forget(table, key)
    with Launcher(project, log) as launcher:
        for partition in partitions:
            launcher.withdraw(partition)
        return publish(launcher)
