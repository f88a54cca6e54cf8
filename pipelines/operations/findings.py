"""`flawline findings`, `confirm` and `replay`: a person's dealings with one audited task."""

import sys
import textwrap
from collections.abc import Sequence

import typer

from assets.audit.sources import is_as_frozen
from assets.audit.state import SuiteState
from assets.evaluation.state import code_version
from flawline.audit.bench import CannotAudit
from flawline.audit.records import Decision, Run
from flawline.audit.tasks import printable
from flawline.audit.verdicts import Finding, Ruling
from flawline.audit.write_up import VERDICT_TITLES, describe_run, write_up
from flawline.errors import RefusedInput, suggest
from flawline.report.content import Block, Paragraph, Verbatim
from flawline.sandbox import SandboxFault
from pipelines.cli.terminal import plain, say
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.audit.runners import Runners
from resources.event_loop import wait_for
from resources.project import Project
from schemas.options.audit import AuditOptions
from schemas.stored.manifests import now

_REPLAYED_CHARS = 100_000


def _print(blocks: Sequence[Block]) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            print(plain(block.text), end="\n\n")
        elif isinstance(block, Verbatim):
            print(plain(f"{block.caption}\n{textwrap.indent(block.text, '    ')}"), end="\n\n")


def _print_findings(suite: str, ruling: Ruling, findings: Sequence[Finding]) -> None:
    for finding in findings:
        print(f"Finding {finding.claim.id}")
        _print(write_up(suite, ruling, finding))


def _print_verdict(ruling: Ruling) -> None:
    print(plain(f"{ruling.task.id}: {VERDICT_TITLES[ruling.verdict]}. {ruling.reason}"), flush=True)


def show_findings(suite: str, task_id: str) -> None:
    ruling = SuiteState(Project.from_environment(), suite).ruling(task_id)
    _print_findings(suite, ruling, ruling.own_findings)
    _print_verdict(ruling)


def decide(suite: str, task_id: str, by: str, is_confirmed: bool, reason: str, finding_ids: Sequence[str]) -> int:
    project = Project.from_environment()
    state = SuiteState(project, suite)
    ruling = state.ruling(task_id)
    if not by.strip() or not by.isprintable():
        raise RefusedInput("--by needs the name of the person who decides.")
    if not is_as_frozen(project, state.store.manifest(), task_id):
        raise RefusedInput(f"{task_id} has been edited since it was audited. Audit it again first.")
    material = {finding.claim.id: finding for finding in ruling.material}
    if not material:
        raise RefusedInput(f"{task_id} has no proved, material flaw to decide on. Its verdict is {ruling.verdict}.")
    for finding_id in set(finding_ids) - material.keys():
        raise RefusedInput(f"{task_id} has no material finding {finding_id!r}.{suggest(finding_id, material)}")
    chosen = tuple(dict.fromkeys(finding_ids or material))
    _print_findings(suite, ruling, [material[finding_id] for finding_id in chosen])
    if sys.stdin.isatty() and not typer.confirm(f"{'Confirm' if is_confirmed else 'Reject'} this as {by.strip()}?"):
        say("Nothing was recorded.")
        return 1
    decision = Decision(
        task_id=task_id,
        task_hash=ruling.task.hash,
        findings=chosen,
        is_confirmed=is_confirmed,
        by=by.strip(),
        reason=printable(reason),
        at=now(),
    )
    with project.lock(*state.partition, on_wait=lambda: say(f"Waiting for the audit of {suite} to end.")):
        state.store.decide(decision)
    _print_verdict(SuiteState(project, suite).ruling(task_id))
    with Launcher(project) as launcher:
        return 0 if launcher.audit(suite, AuditOptions(rebuild_only=True)) and publish(project, launcher) else 1


def replay_runs(suite: str, task_id: str, run_id: str | None, timeout_s: float) -> int:
    project = Project.from_environment()
    AuditOptions(timeout_s=timeout_s).check()
    ruling = SuiteState(project, suite).ruling(task_id)
    wanted = [run_id] if run_id else [step.run for finding in ruling.own_findings for step in finding.claim.evidence]
    if not wanted:
        raise RefusedInput(f"{task_id} has no finding that rests on a run. Name one from the table audit_runs.")
    if run_id and run_id not in ruling.runs:
        raise RefusedInput(f"{task_id} has no saved run {run_id!r}.{suggest(run_id, ruling.runs)}")
    is_same = True
    try:
        runner = Runners(project, timeout_s, code_version()).runner_for(ruling.task)
        for saved in (ruling.runs[each] for each in dict.fromkeys(wanted)):
            (outcome,) = wait_for(runner.run(ruling.task, [saved.trial]))
            again = Run(id=saved.id, trial=saved.trial, backend=runner.backend, **outcome.model_dump())
            _print([describe_run(again, _REPLAYED_CHARS)])
            # A call that is slow may run out of time on one day and not on another.
            values = [
                (old, new) for old, new in zip(saved.values, again.values, strict=False) if "?slow" not in (old, new)
            ]
            agrees = (again.status, again.reward) == (saved.status, saved.reward) and all(
                old == new for old, new in values
            )
            print(f"{'The' if agrees else 'NOT the'} same as the saved run ({saved.status}, on {saved.backend}).\n")
            is_same &= agrees
    except (SandboxFault, CannotAudit) as error:
        raise RefusedInput(f"{task_id} cannot be replayed here. {error}") from error
    return 0 if is_same else 1
