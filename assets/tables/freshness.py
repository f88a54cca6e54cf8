"""Whether a partition's tables still follow from the stored data and the code."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from resources.project import Project
from resources.storage.tables import Entry, TableFile, TableStore
from schemas.names import CollectionKey, Partition


class TableState(ABC):
    """A partition's pointers, each read once. Make a new one after a change."""

    def __init__(self, project: Project, partition: Partition, tables: TableStore | None = None) -> None:
        self.project, self.partition, self.tables = project, partition, tables or project.tables
        self._entries: dict[str, dict[CollectionKey, Entry]] = {}

    @property
    @abstractmethod
    def stages(self) -> list[str]:
        """In the order in which they are built."""

    @property
    def keys(self) -> list[CollectionKey]:
        """Each has a file of its own in every table."""
        return [self.partition.collection()]

    @abstractmethod
    def inputs(self, stage: str, key: CollectionKey) -> str:
        """The digest of all that the table would be built from now."""

    def stages_before(self, stage: str) -> list[str]:
        return self.stages[: self.stages.index(stage)]

    def entry(self, stage: str, key: CollectionKey) -> Entry:
        if stage not in self._entries:
            self._entries[stage] = self.tables.entries(stage, self.partition)
        return self._entries[stage].get(key) or Entry(key=key)

    def file(self, stage: str, key: CollectionKey) -> TableFile | None:
        return self.entry(stage, key).file

    def digests(self, key: CollectionKey, stages: Sequence[str]) -> list[str | None]:
        files = [self.file(stage, key) for stage in stages]
        return [file.digest if file else None for file in files]

    def problem(self, stage: str, key: CollectionKey) -> str | None:
        """Why the table has to be built again, if it has."""
        entry = self.entry(stage, key)
        if entry.errors:
            return f"{stage} failed a check: {entry.errors[0]}"
        if entry.file is None:
            return f"{stage} has not been built"
        if entry.file.inputs != self.inputs(stage, key):
            return f"{stage} was built from earlier inputs, or by another release"
        if not self.tables.is_intact(stage, key, entry.file):
            return f"the file of {stage} is missing or has been changed"
        return None

    def first_problem(self, key: CollectionKey, stages: Sequence[str] | None = None) -> str | None:
        """Among these stages, or else all."""
        problems = (self.problem(stage, key) for stage in (self.stages if stages is None else stages))
        return next(filter(None, problems), None)

    def is_current(self) -> bool:
        return not any(self.first_problem(key) for key in self.keys)
