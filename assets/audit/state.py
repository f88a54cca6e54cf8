"""A suite's rulings, from stored data alone, and what its tables are built from."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from assets.audit.rules import rules_of
from assets.tables.builder import content_checks, results_of
from assets.tables.code_versions import AUDIT, stage_version
from assets.tables.freshness import TableState
from flawline.audit._changes import Change, changes_between
from flawline.audit.tasks import Task
from flawline.audit.verdicts import Ruling, rule_on_suite
from flawline.digests import digest
from flawline.errors import RefusedInput, suggest
from flawline.records import Json
from resources.audit.store import SuiteStore, suites_of
from resources.project import Project
from resources.storage.tables import CheckResult, TableStore
from schemas.names import CollectionKey, Partition
from schemas.tables import AUDIT_TABLES, Table

if TYPE_CHECKING:
    import polars as pl

TABLE_OF = {table.name.removeprefix("audit_"): table for table in AUDIT_TABLES}
"""By the stage's name, in order."""


class SuiteState(TableState):
    def __init__(self, project: Project, suite: str, tables: TableStore | None = None) -> None:
        super().__init__(project, Partition(AUDIT, suite), tables)
        self.suite, self.store, self.key = suite, SuiteStore(project, suite), self.partition.collection()

    @property
    def stages(self) -> list[str]:
        return list(TABLE_OF)

    @cached_property
    def rulings(self) -> list[Ruling]:
        return self._rule_on(self.store.tasks())

    @cached_property
    def changes(self) -> dict[str, list[Change]]:
        """For each edited task, what became of its findings."""
        earlier = {task.id: task for task in self.store.earlier_tasks()}
        if not earlier:
            return {}
        before = self._rule_on([earlier.get(each.task.id, each.task) for each in self.rulings])
        pairs = zip(before, self.rulings, strict=True)
        return {new.task.id: changes_between(old, new) for old, new in pairs if new.task.id in earlier}

    def _rule_on(self, tasks: list[Task]) -> list[Ruling]:
        probings = {task.id: [each.probing for each in self.store.probings(task)] for task in tasks}
        return rule_on_suite(tasks, probings, self.store.decisions())

    def ruling(self, task_id: str) -> Ruling:
        known = {ruling.task.id: ruling for ruling in self.rulings}
        if task_id not in known:
            raise RefusedInput(f"{self.suite} has no task {task_id!r}.{suggest(task_id, list(known)[:2000])[:300]}")
        return known[task_id]

    def inputs(self, stage: str, key: CollectionKey) -> str:
        stored = self.store.manifest().dataset_hash if stage == "tasks" else self.store.version()
        return digest([stage_version(AUDIT, stage), stored])


@dataclass(frozen=True)
class Suite:
    """A suite as the builder of tables sees it."""

    state: SuiteState
    key: CollectionKey

    @property
    def key_columns(self) -> Json:
        return {"suite": self.state.suite}

    def check_content(self, table: Table, rows: list[Json], frame: "pl.DataFrame") -> list[CheckResult]:
        from schemas.checks.suites import Expected
        from schemas.checks.validation import check_rules, check_table

        rules = rules_of(table)
        findings = check_table(table.name, frame, Expected())
        findings |= check_rules([(rule, rule.measure(self.state.rulings)) for rule in rules])
        return results_of(content_checks(table, rules), findings)


def all_suites(project: Project, tables: TableStore | None = None) -> list[SuiteState]:
    return [SuiteState(project, manifest.suite, tables) for manifest in suites_of(project)]


def outdated_suites(project: Project) -> list[str]:
    """But for those that another run holds, which are that run's to finish."""
    return [
        each.suite for each in all_suites(project) if not each.is_current() and not project.is_locked(*each.partition)
    ]
