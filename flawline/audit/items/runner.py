"""Puts a reply through a benchmark's own way of asking and its own grader, as if a model had given it."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from flawline.audit.items.probes import probes_of
from flawline.audit.items.tasks import item_of
from flawline.audit.records import Outcome, Trial
from flawline.audit.tasks import Task
from flawline.benchmark import Abilities, Benchmark
from flawline.records import Case, Completion, Json, Message, Reply
from flawline.sandbox import Sandbox, SandboxFault

BASELINE = "baseline/"
"""A trial whose name starts so is answered by the benchmark's own baseline of that name."""


@dataclass
class _Replying:
    """A session in which the model always says `text`."""

    text: str
    open_sandbox: Callable[[], Sandbox]

    async def call(
        self, messages: Sequence[Message], *, step: str = "answer", model: str | None = None, params: Json | None = None
    ) -> Completion:
        return Completion("ok", self.text)

    def abilities(self, model: str | None = None) -> Abilities:
        return Abilities(takes_pdf=False)

    async def record(self, step: str, request: Json, produce: Callable[[], Awaitable[Json]]) -> Json:
        return await produce()

    def sources(self) -> Sequence[str]:
        return ()

    def sandbox(self) -> Sandbox:
        return self.open_sandbox()


class ItemRunner:
    """`version` changes with the grader's code."""

    is_faithful = True

    def __init__(self, benchmark: Benchmark, version: str, open_sandbox: Callable[[], Sandbox]) -> None:
        self._benchmark, self._open_sandbox = benchmark, open_sandbox
        self.backend = f"the {benchmark.name} grader"
        self.identity = f"{self.backend} {version}"

    async def run(self, task: Task, trials: Sequence[Trial]) -> list[Outcome]:
        return [await self._run_one(task, trial) for trial in trials]

    async def _run_one(self, task: Task, trial: Trial) -> Outcome:
        benchmark, item, session = self._benchmark, item_of(task), _Replying(trial.answer, self._open_sandbox)
        inputs = dict(item.inputs)
        if trial.hides:
            inputs["files"] = {name: text for name, text in inputs["files"].items() if name not in trial.hides}
        is_baseline = trial.name.startswith(BASELINE)
        ask = benchmark.baselines[trial.name.removeprefix(BASELINE)].answer if is_baseline else benchmark.ask
        reply: Reply = await ask(inputs, benchmark.variants[0], session)
        if reply.status == "error":  # No model was called, so the failure is the sandbox's, and is not to be recorded.
            raise SandboxFault(reply.error)
        if reply.status != "ok":
            return Outcome(status="error", output=reply.error or reply.status)
        grade = benchmark.grade(item, reply)
        is_correct = benchmark.is_correct(grade.outcome)
        if trial.scoring:
            is_correct = probes_of(benchmark.name).meets(Case(item, reply, grade), trial.scoring)
        return Outcome(
            status="passed" if is_correct else "failed",
            reward=float(is_correct),
            output=f"{grade.outcome} {json.dumps(grade.detail)[:1000]}",
            answer_output=reply.text[:1000] if is_baseline else "",
        )
