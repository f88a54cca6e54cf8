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
from resources.calls import Caller
from resources.event_loop import wait_for, work_through
from resources.models.budget import worst_case_usd
from resources.models.catalog import find_model
from resources.models.client import backend_of
from resources.progress import Log, progress
from resources.session import LedgerSession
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

    def _fingerprint(self, runner: Runner, model: str | None) -> str:
        """The model's part comes last, since a pass with a model holds all that one without would."""
        identity = model and digest(find_model(self.project.config, model).identity)[:16]
        return f"{digest([probes_version(), runner.identity, self.options.round])[:16]}{identity or ''}"

    def is_due(self, task: Task) -> bool:
        return bool(self.passes_due(task))

    def passes_due(self, task: Task) -> list[str | None]:
        """The models that have yet to probe the task. None stands for a pass without one."""
        wanted: list[str | None] = [*self.options.all_models()] or [None]
        if task.missing or task.obstacle:
            return []
        try:
            runner = self._runners.runner_for(task)
        except SandboxFault:
            return wanted
        done = [each.fingerprint for each in self._store.probings(task) if not each.probing.gap]
        return [
            model for model in wanted if not any(each.startswith(self._fingerprint(runner, model)) for each in done)
        ]

    def _check_model(self, name: str) -> None:
        """Refuses a missing key, an unknown provider or a budget that cannot be kept, before any task is probed."""
        model = find_model(self.project.config, name)
        backend = backend_of(model, self.project)
        backend.check()
        if self.options.budget_usd is not None:
            worst_case_usd(name, backend, [], model.settings.params)

    def collect(self, log: Log) -> None:
        tasks = self._store.tasks()
        due = [(task, passes) for task in tasks if (passes := self.passes_due(task))]
        models = self.options.all_models() if due else []
        for model in models:
            self._check_model(model)
        log(f"{self.suite}: auditing {len(due)} of {len(tasks)} tasks.")
        # One more than the cores, so that the sandbox is not idle while a task is written down.
        workers = max([(os.cpu_count() or 1) + 1, *(self.caller.client(model).model.concurrency for model in models)])
        with progress(
            f"Auditing {self.suite}", len(due), log, self.caller.activity if models else None, "probed"
        ) as advance:

            async def do(job: tuple[Task, list[str | None]]) -> None:
                task, passes = job
                for model in passes:
                    await self._probe(task, model)
                advance()

            wait_for(work_through(due, do, workers))

    async def _probe(self, task: Task, model: str | None) -> None:
        # A request holds the task's hash wherever it depends on it, so an edit elsewhere buys no reply again.
        item = Item(task.id, task.layout, task.id, self.suite, {}, {})
        session = LedgerSession(self.caller, AUDIT, self.options.round, item, "audit", model or "")
        try:
            runner = await asyncio.to_thread(self._runners.runner_for, task)
            fingerprint, probing = self._fingerprint(runner, model), await probe(task, runner, session, model)
        except SandboxFault as fault:
            fingerprint = ""
            probing = Probing(backend="none", model=model, obstacle=str(fault), gap=str(fault))
        if model:
            settings = find_model(self.project.config, model).settings
            probing = probing.model_copy(update={"model_source": digest([settings.id, settings.command])[:16]})
        await asyncio.to_thread(self._store.save_probing, task, fingerprint, probing)
