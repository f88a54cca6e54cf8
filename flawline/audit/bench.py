"""Where one task is probed: trials go in, and saved runs and claims come out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from flawline.audit.records import (
    CONDITIONS,
    KINDS,
    Claim,
    Condition,
    Evidence,
    Ground,
    Kind,
    Origin,
    Outcome,
    Probing,
    Run,
    Trial,
)
from flawline.audit.tasks import Quote, Task, printable
from flawline.benchmark import Session
from flawline.digests import digest
from flawline.prompts import content_marker, fill, load_template
from flawline.reading.json_blocks import without_thinking
from flawline.records import UNSCORED_STATUSES, Json


class CannotAudit(Exception):
    """The task's controls cannot be run here. The message says why, and accuses the task of nothing."""


class Runner(Protocol):
    backend: str
    is_faithful: bool
    """Whether a reference that fails here would fail in the task's own harness."""
    identity: str
    """All besides the task and the trial that an outcome depends on."""

    async def run(self, task: Task, trials: Sequence[Trial]) -> list[Outcome]: ...


@dataclass
class Bench:
    """`condition` is the one under which the reference passed, and so the one under which probes are run."""

    task: Task
    runner: Runner
    session: Session
    model: str | None = None
    condition: Condition = CONDITIONS[0]
    runs: dict[str, Run] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    probed: set[Kind] = field(default_factory=set)
    measures: dict[str, float] = field(default_factory=dict)
    gap: str | None = None
    _graded: int = field(default=0, init=False)

    @contextmanager
    def trying(self, kind: Kind) -> Iterator[None]:
        """The kind counts as probed if a run that is asked for within gets a grade."""
        before = self._graded
        yield
        if self._graded > before:
            self.probed.add(kind)

    async def run(self, trial: Trial) -> Run:
        return (await self.run_all([trial]))[0]

    async def run_all(self, trials: Sequence[Trial]) -> list[Run]:
        """Through the ledger, as one step: a runner may then start the sandbox once for all of them."""
        trials = [self._placed(trial) for trial in trials]
        ids = [digest([self.task.hash, trial.model_dump(exclude_defaults=True)])[:12] for trial in trials]
        if due := {run_id: trial for run_id, trial in zip(ids, trials, strict=True) if run_id not in self.runs}:

            async def produce() -> Json:
                return {"outcomes": [each.model_dump() for each in await self.runner.run(self.task, [*due.values()])]}

            request = {"runner": self.runner.identity, "trials": list(due)}
            outcomes = (await self.session.record("probe", request, produce))["outcomes"]
            for (run_id, trial), outcome in zip(due.items(), outcomes, strict=True):
                self.runs[run_id] = Run(id=run_id, trial=trial, backend=self.runner.backend, **outcome)
        runs = [self.runs[run_id] for run_id in ids]
        self._graded += sum(run.has_grade for run in runs)
        return runs

    def _placed(self, trial: Trial) -> Trial:
        condition = trial.condition if "condition" in trial.model_fields_set else self.condition
        return trial.model_copy(update={"condition": condition, "answer": printable(trial.answer)})

    async def ask(self, template: str, step: str = "", **values: str) -> str:
        """The model's proposal, or nothing if it made none. No model is shown a task's tests."""
        prompt = fill(load_template("flawline.audit", template), values | {"marker": content_marker(*values.values())})
        completion = await self.session.call([{"role": "user", "content": prompt}], step=step or template)
        if completion.status in UNSCORED_STATUSES:
            self.gap = f"{self.model} gave no reply ({completion.status}): {completion.error}"
        return printable(without_thinking(completion.text)) if completion.status == "ok" else ""

    def claim(
        self,
        kind: Kind,
        probe: str,
        summary: str,
        quotes: Sequence[Quote],
        steps: Sequence[tuple[Run, str]] = (),
        ground: Ground | None = None,
        origin: Origin | None = None,
        *,
        is_suite_wide: bool = False,
        relies_on: Sequence[str] = (),
        reading: Mapping[str, float | str] | None = None,
    ) -> None:
        self.claims.append(
            Claim(
                kind=kind,
                probe=probe,
                summary=printable(summary),
                quotes=tuple(dict.fromkeys(quotes)),
                evidence=tuple(Evidence.of(run, printable(text)) for run, text in steps),
                ground=ground,
                origin=origin,
                is_suite_wide=is_suite_wide,
                relies_on=tuple(relies_on),
                reading=dict(reading or {}),
            )
        )

    def has_proved(self, kind: Kind) -> bool:
        return any(claim.kind == kind and claim.ground and not claim.is_suite_wide for claim in self.claims)

    def probing(self, obstacle: str | None = None) -> Probing:
        return Probing(
            backend=self.runner.backend,
            model=self.model,
            runs=tuple(self.runs.values()),
            claims=tuple(self.claims),
            probed=tuple(kind for kind in KINDS if kind in self.probed),
            obstacle=obstacle and printable(obstacle),
            gap=self.gap,
            measures=self.measures,
        )
