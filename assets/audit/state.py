"""A suite's rulings, from stored data alone, and whether its tables still follow from them."""

from functools import cached_property

from assets.evaluation.state import code_version
from flawline.audit.verdicts import Ruling, rule_on_suite
from flawline.digests import digest
from flawline.errors import RefusedInput, suggest
from resources.audit.store import SuiteStore, suites_of
from resources.project import Project
from resources.storage.tables import Entry, TableStore
from schemas.names import Partition
from schemas.tables import AUDIT_TABLES

AUDIT = "audit"
TABLE_OF = {table.name.removeprefix("audit_"): table for table in AUDIT_TABLES}
"""By the stage's name, in order."""


class SuiteState:
    """Everything is read once. Make a new one after a change."""

    def __init__(self, project: Project, suite: str, tables: TableStore | None = None) -> None:
        self.suite, self.store, self.tables = suite, SuiteStore(project, suite), tables or project.tables
        self.partition = Partition(AUDIT, suite)
        self.key = self.partition.collection()

    @cached_property
    def rulings(self) -> list[Ruling]:
        tasks = self.store.tasks()
        probings = {task.id: [each.probing for each in self.store.probings(task)] for task in tasks}
        return rule_on_suite(tasks, probings, self.store.decisions())

    def ruling(self, task_id: str) -> Ruling:
        known = {ruling.task.id: ruling for ruling in self.rulings}
        if task_id not in known:
            raise RefusedInput(f"{self.suite} has no task {task_id!r}.{suggest(task_id, list(known)[:2000])[:300]}")
        return known[task_id]

    def inputs(self, stage: str) -> str:
        return digest(
            [code_version(), self.store.manifest().dataset_hash if stage == "tasks" else self.store.version()]
        )

    def entry(self, stage: str) -> Entry:
        return self.tables.entries(stage, self.partition).get(self.key) or Entry(key=self.key)

    def is_current(self, *stages: str) -> bool:
        def is_built(stage: str, entry: Entry) -> bool:
            file = None if entry.errors else entry.file
            return bool(file and file.inputs == self.inputs(stage) and self.tables.is_intact(stage, self.key, file))

        return all(is_built(stage, self.entry(stage)) for stage in stages or TABLE_OF)


def all_suites(project: Project, tables: TableStore | None = None) -> list[SuiteState]:
    return [SuiteState(project, manifest.suite, tables) for manifest in suites_of(project)]


def outdated_suites(project: Project) -> list[str]:
    """But for those that another run holds, which are that run's to finish."""
    return [
        each.suite for each in all_suites(project) if not each.is_current() and not project.is_locked(*each.partition)
    ]
