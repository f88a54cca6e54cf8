"""Whether a table still follows from the stored data and the code."""

import sys
from functools import cache, cached_property
from pathlib import Path

import flawline
from flawline.digests import digest, digest_bytes
from flawline.registry import benchmarks
from resources.project import Project
from resources.storage.corrections import Corrections
from resources.storage.tables import Entry, TableFile, TableStore
from schemas.names import CollectionKey, Partition
from schemas.tables import COLLECTION_TABLES

STAGE_NAMES = [table.name for table in COLLECTION_TABLES]


@cache
def code_version() -> str:
    """A hash of the source that builds tables, so that no change to a grader can go unnoticed."""
    root = Path(flawline.__file__).parent.parent
    sources = sorted(path for package in ("flawline", "schemas", "assets") for path in (root / package).rglob("*.py"))
    return digest([digest_bytes(path.read_bytes()) for path in (*sources, *_added_sources())])[:16]


def _added_sources() -> list[Path]:
    """Those of the packages, or lone modules, that add benchmarks."""
    sources: list[Path] = []
    for name in sorted({type(each).__module__.partition(".")[0] for each in benchmarks().values()} - {"flawline"}):
        module = sys.modules[name]
        folders = [Path(folder) for folder in getattr(module, "__path__", ())]
        sources += sorted(path for folder in folders for path in folder.rglob("*.py")) or [Path(str(module.__file__))]
    return sources


def stages_before(stage: str) -> list[str]:
    return STAGE_NAMES[: STAGE_NAMES.index(stage)]


class PartitionState:
    """A partition's pointers and manifests, each read once. Make a new one after a change."""

    def __init__(self, project: Project, partition: Partition, tables: TableStore | None = None) -> None:
        self.project, self.partition, self.tables = project, partition, tables or project.tables
        self._entries: dict[str, dict[CollectionKey, Entry]] = {}
        self._headers: dict[CollectionKey, list[object]] = {}
        self._judged: set[CollectionKey] = set()

    @cached_property
    def keys(self) -> list[CollectionKey]:
        return (
            self.project.manifests.collections(self.partition)
            if self.partition.model
            else [self.partition.collection()]
        )

    def entry(self, table: str, key: CollectionKey) -> Entry:
        if table not in self._entries:
            self._entries[table] = self.tables.entries(table, self.partition)
        return self._entries[table].get(key) or Entry(key=key)

    def file(self, table: str, key: CollectionKey) -> TableFile | None:
        return self.entry(table, key).file

    def digests(self, key: CollectionKey, tables: list[str]) -> list[str | None]:
        return [file.digest if (file := self.file(table, key)) else None for table in tables]

    @cached_property
    def dataset_hash(self) -> str | None:
        split = self.project.splits.find(self.partition.benchmark, self.partition.split)
        return split.dataset_hash if split else None

    @cached_property
    def corrections(self) -> str:
        return Corrections(self.project.data, self.partition).version()

    def inputs(self, table: str, key: CollectionKey) -> str:
        """The digest of all that the table would be built from now."""
        if table == "items":
            return digest([code_version(), self.dataset_hash])
        if key not in self._headers:
            headers = self.project.manifests.header(key, "replies"), self.project.manifests.header(key, "judging")
            if headers[1] and headers[1].settings["panel"]:
                self._judged.add(key)
            self._headers[key] = [header and (header.fingerprint, header.records_digest) for header in headers]
        manifests = self._headers[key][: 1 if table in ("replies", "grades") else 2]
        inputs = [code_version(), self.dataset_hash, manifests, self.digests(key, stages_before(table))]
        return digest([*inputs, self.corrections] if table == "judgements" and key in self._judged else inputs)

    def problem(self, table: str, key: CollectionKey) -> str | None:
        """Why the table has to be built again, if it has."""
        entry = self.entry(table, key)
        if entry.errors:
            return f"{table} failed a check: {entry.errors[0]}"
        if entry.file is None:
            return f"{table} has not been built"
        if entry.file.inputs != self.inputs(table, key):
            return f"{table} was built from earlier inputs, or by another release"
        if not self.tables.is_intact(table, key, entry.file):
            return f"the file of {table} is missing or has been changed"
        return None

    def first_problem(self, key: CollectionKey, tables: list[str] = STAGE_NAMES) -> str | None:
        return next((problem for table in tables if (problem := self.problem(table, key))), None)

    def is_current(self) -> bool:
        return not any(self.first_problem(key, STAGE_NAMES if key.model else ["items"]) for key in self.keys)
