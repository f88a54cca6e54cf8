"""A person's dealings with an audited suite and its tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from assets.audit.prober import grader_version
from assets.audit.sources import is_as_frozen
from assets.audit.state import SuiteState
from flawline.audit._changes import Change
from flawline.audit._standing import reach_in_words
from flawline.audit.bench import CannotAudit
from flawline.audit.records import Decision, Run
from flawline.audit.tasks import printable
from flawline.audit.verdicts import Finding, Ruling, worst_first
from flawline.audit.write_up import replay_command
from flawline.errors import RefusedInput, suggest
from flawline.records import Json
from flawline.sandbox import SandboxFault
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.audit.runners import Runners
from resources.calls import Caller
from resources.event_loop import wait_for
from resources.progress import Log
from resources.project import Project
from schemas.options.audit import AuditOptions
from schemas.stored.manifests import now

_SLOW = "?slow"


@dataclass(frozen=True)
class Replayed:
    saved: Run
    again: Run

    @property
    def agrees(self) -> bool:
        values = zip(self.saved.values, self.again.values, strict=False)
        # A call that is slow may run out of time on one day and not on another.
        has_same_values = all(old == new for old, new in values if _SLOW not in (old, new))
        return has_same_values and (self.again.status, self.again.reward) == (self.saved.status, self.saved.reward)


@dataclass(frozen=True)
class Listing:
    """`rulings` are worst first. `changes` are by edited task."""

    suite: str
    rulings: Sequence[Ruling]
    changes: Mapping[str, Sequence[Change]]


def listing_of(project: Project, suite: str, task_id: str | None = None) -> Listing:
    state = SuiteState(project, suite)
    rulings = worst_first(state.rulings) if task_id is None else [state.ruling(task_id)]
    return Listing(suite, rulings, {name: each for name, each in state.changes.items() if task_id in (None, name)})


def as_records(listing: Listing) -> list[Json]:
    return [
        {
            "suite": listing.suite,
            "task_id": ruling.task.id,
            "verdict": ruling.verdict,
            "reason": ruling.reason,
            "graded_runs": ruling.graded_runs,
            "kinds_probed": list(ruling.probed),
            "findings": [_as_record(listing.suite, ruling, finding) for finding in ruling.findings],
            "since_edit": [
                {
                    "state": each.state,
                    "finding_id": each.claim.id,
                    "kind": each.claim.kind,
                    "summary": each.claim.summary,
                }
                for each in listing.changes.get(ruling.task.id, ())
            ],
        }
        for ruling in listing.rulings
    ]


def _as_record(suite: str, ruling: Ruling, finding: Finding) -> Json:
    claim, decision = finding.claim, ruling.decisions.get(finding.claim.id)
    return {
        "finding_id": claim.id,
        "kind": claim.kind,
        "probe": claim.probe,
        "is_proved": finding.is_proved,
        "is_material": finding.is_material,
        "is_suite_wide": claim.is_suite_wide,
        "summary": claim.summary,
        "reason": finding.reason,
        "reach": reach_in_words(claim) if finding.is_material else None,
        "quotes": [quote.model_dump() for quote in claim.quotes],
        "replay": [replay_command(suite, ruling.task.id, step.run) for step in claim.evidence],
        "decision": decision and ("confirmed" if decision.is_confirmed else "rejected"),
    }


def ruling_on(project: Project, suite: str, task_id: str) -> Ruling:
    return SuiteState(project, suite).ruling(task_id)


def propose_decision(
    project: Project, suite: str, task_id: str, by: str, is_confirmed: bool, reason: str, finding_ids: Sequence[str]
) -> Decision:
    """On these findings, or all material ones. Nothing is stored yet."""
    state = SuiteState(project, suite)
    ruling = state.ruling(task_id)
    if not by.strip() or not by.isprintable():
        raise RefusedInput("--by needs the name of the person who decides.")
    if not is_as_frozen(project, state.store.manifest(), task_id):
        raise RefusedInput(f"{task_id} has been edited since it was audited. Audit it again first.")
    material = {finding.claim.id: finding for finding in ruling.material}
    if not material:
        raise RefusedInput(f"{task_id} has no flaw to decide on. Its verdict is {ruling.verdict}.")
    for finding_id in set(finding_ids) - material.keys():
        raise RefusedInput(f"{task_id} has no finding {finding_id!r} to decide on.{suggest(finding_id, material)}")
    return Decision(
        task_id=task_id,
        task_hash=ruling.task.hash,
        findings=tuple(dict.fromkeys(finding_ids or material)),
        is_confirmed=is_confirmed,
        by=by.strip(),
        reason=printable(reason),
        at=now(),
    )


def decide(project: Project, suite: str, decision: Decision, log: Log) -> bool:
    """Stores it, and rebuilds the tables. False if a check stopped that."""
    state = SuiteState(project, suite)
    with project.lock(*state.partition, on_wait=lambda: log(f"Waiting for the audit of {suite} to end.")):
        state.store.decide(decision)
    with Launcher(project, log) as launcher:
        return publish(launcher)


def replay(project: Project, suite: str, task_id: str, run_id: str | None, timeout_s: float) -> Iterator[Replayed]:
    """The named run, or else each that a finding rests on, as it ends."""
    AuditOptions(timeout_s=timeout_s).check()
    ruling = SuiteState(project, suite).ruling(task_id)
    wanted = [run_id] if run_id else [step.run for finding in ruling.own_findings for step in finding.claim.evidence]
    if not wanted:
        raise RefusedInput(f"{task_id} has no finding that rests on a run. Name one from the table audit_runs.")
    if run_id and run_id not in ruling.runs:
        raise RefusedInput(f"{task_id} has no saved run {run_id!r}.{suggest(run_id, ruling.runs)}")
    try:
        runner = Runners(Caller(project, is_offline=True), timeout_s, grader_version).runner_for(ruling.task)
        for saved in (ruling.runs[each] for each in dict.fromkeys(wanted)):
            (outcome,) = wait_for(runner.run(ruling.task, [saved.trial]))
            yield Replayed(saved, Run(id=saved.id, trial=saved.trial, backend=runner.backend, **outcome.model_dump()))
    except (SandboxFault, CannotAudit) as error:
        raise RefusedInput(f"{task_id} cannot be replayed here. {error}") from error
