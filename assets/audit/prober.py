"""Probes each task that has not been probed as it now is. Each is stored as it ends, so an audit resumes."""

import asyncio
import os
from dataclasses import dataclass

from assets.tables.code_versions import AUDIT, stage_version
from flawline.audit.bench import Runner
from flawline.audit.probing import probe, probes_version
from flawline.audit.records import Probing
from flawline.audit.tasks import Task
from flawline.digests import digest
from flawline.records import Item
from flawline.sandbox import SandboxFault
from resources.audit.runners import Runners
from resources.audit.store import SuiteStore
from resources.calls import Caller, LedgerSession
from resources.event_loop import wait_for, work_through
from resources.models.budget import worst_case_usd
from resources.models.catalog import find_model
from resources.models.client import backend_of
from resources.progress import Log, progress
from schemas.options.audit import AuditOptions


def grader_version(benchmark: str) -> str:
    return stage_version(benchmark, "grades") + stage_version(AUDIT, "runs")


@dataclass
class Prober:
    caller: Caller
    suite: str
    options: AuditOptions

    def __post_init__(self) -> None:
        self.project = self.caller.project
        self._store = SuiteStore(self.project, self.suite)
        self._runners = Runners(self.caller, self.options.timeout_s, grader_version, may_install=self.options.install)

    def _fingerprint(self, runner: Runner) -> str:
        """The model's part comes last, since a pass with a model holds all that one without would."""
        model = self.options.model and digest(find_model(self.project.config, self.options.model).identity)[:16]
        return f"{digest([probes_version(), runner.identity, self.options.round])[:16]}{model or ''}"

    def is_due(self, task: Task) -> bool:
        if task.missing or task.obstacle:
            return False
        try:
            fingerprint = self._fingerprint(self._runners.runner_for(task))
        except SandboxFault:
            return True
        return not any(
            each.fingerprint.startswith(fingerprint) and not each.probing.gap for each in self._store.probings(task)
        )

    def _check_model(self, name: str) -> None:
        """Refuses a missing key, an unknown provider or a budget that cannot be kept, before any task is probed."""
        model = find_model(self.project.config, name)
        backend = backend_of(model, self.project)
        backend.check()
        if self.options.budget_usd is not None:
            worst_case_usd(name, backend, [], model.settings.params)

    def collect(self, log: Log) -> None:
        tasks = self._store.tasks()
        due = [task for task in tasks if self.is_due(task)]
        if due and self.options.model:
            self._check_model(self.options.model)
        log(f"{self.suite}: probing {len(due)} of {len(tasks)} tasks.")
        model = self.options.model
        # One more than the cores, so that the sandbox is not idle while a task is written down.
        workers = max((os.cpu_count() or 1) + 1, self.caller.client(model).model.concurrency if model and due else 0)
        with progress(
            f"Auditing {self.suite}", len(due), log, self.caller.activity if model else None, "probed"
        ) as advance:

            async def do(task: Task) -> None:
                await self._probe(task)
                advance()

            wait_for(work_through(due, do, workers))

    async def _probe(self, task: Task) -> None:
        # A request holds the task's hash wherever it depends on it, so an edit elsewhere buys no reply again.
        item = Item(task.id, task.layout, task.id, self.suite, {}, {})
        session = LedgerSession(self.caller, AUDIT, self.options.round, item, "audit", self.options.model or "")
        try:
            runner = await asyncio.to_thread(self._runners.runner_for, task)
            fingerprint, probing = self._fingerprint(runner), await probe(task, runner, session, self.options.model)
        except SandboxFault as fault:
            fingerprint = ""
            probing = Probing(backend="none", model=self.options.model, obstacle=str(fault), gap=str(fault))
        await asyncio.to_thread(self._store.save_probing, task, fingerprint, probing)
