"""What a benchmark's tables are built from."""

from functools import cached_property

from assets.tables.code_versions import stage_version
from assets.tables.freshness import TableState
from flawline.digests import digest
from flawline.registry import benchmarks
from resources.project import Project
from resources.storage.corrections import Corrections
from resources.storage.tables import TableStore
from schemas.names import CollectionKey, Partition
from schemas.stored.manifests import Header
from schemas.tables import COLLECTION_TABLES

STAGE_NAMES = [table.name for table in COLLECTION_TABLES]
BEFORE_JUDGING = ["replies", "grades"]


def all_partitions(project: Project) -> list[Partition]:
    """Every split, then every model on one, of the benchmarks that are installed."""
    splits = [Partition(name, split.split) for name in benchmarks() for split in project.splits.all(name)]
    asked = dict.fromkeys(key.partition for key in project.manifests.collections() if key.benchmark in benchmarks())
    return [*splits, *asked]


class PartitionState(TableState):
    """Of a model on a split, or of the split alone, whose only table is `items`."""

    def __init__(self, project: Project, partition: Partition, tables: TableStore | None = None) -> None:
        super().__init__(project, partition, tables)
        self._headers: dict[CollectionKey, tuple[Header | None, Header | None]] = {}

    @property
    def stages(self) -> list[str]:
        return STAGE_NAMES if self.partition.model else ["items"]

    @cached_property
    def keys(self) -> list[CollectionKey]:
        return self.project.manifests.collections(self.partition) if self.partition.model else super().keys

    @cached_property
    def dataset_hash(self) -> str | None:
        split = self.project.splits.find(self.partition.benchmark, self.partition.split)
        return split.dataset_hash if split else None

    @cached_property
    def corrections(self) -> str:
        return Corrections(self.project.data, self.partition).version()

    def inputs(self, stage: str, key: CollectionKey) -> str:
        inputs: list[object] = [stage_version(key.benchmark, stage), self.dataset_hash]
        if stage == "items":
            return digest(inputs)
        if key not in self._headers:
            self._headers[key] = self.project.manifests.header(key), self.project.manifests.header(key, "judging")
        asking, judging = self._headers[key]
        inputs += [_version(asking), self.digests(key, self.stages_before(stage))]
        if stage not in BEFORE_JUDGING:
            inputs.append(_version(judging))
        if stage == "judgements" and judging and judging.settings["panel"]:
            inputs.append(self.corrections)
        return digest(inputs)


def _version(header: Header | None) -> tuple[str, str] | None:
    return (header.fingerprint, header.records_digest) if header else None
