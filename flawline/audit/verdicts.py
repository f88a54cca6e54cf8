"""From saved runs to findings, and from findings and people's decisions to a verdict. Nothing here runs anything."""

from collections.abc import Sequence
from dataclasses import dataclass

from flawline.audit.records import KINDS, Claim, Decision, Ground, Kind, Origin, Probing, Run, Verdict
from flawline.audit.tasks import Task

REFERENCE, NO_OP = "reference", "no-op"
"""The names of the two controls."""

_WHY_MATERIAL: dict[Ground, str] = {
    "misscored": "A realistic answer gets the wrong score.",
    "contradiction": "What the task says and what its grader takes are at odds.",
    "wrong_key": "The key is wrong.",
    "reference_fails": "The task's own solution does not pass.",
    "leak": "The agent can read the answer.",
    "unmeetable": "No answer can meet the requirement.",
}
_WHY_UNREALISTIC: dict[Origin | None, str] = {
    "hidden_values": "The answer was built from values that no agent sees.",
    "possibly_right": "The answer agreed with the reference on every input tried, and so may be right.",
    None: "It is not known where the answer came from.",
}


@dataclass(frozen=True)
class Finding:
    """A claim, checked against the saved runs. `reason` says why it is, or is not, material."""

    claim: Claim
    is_proved: bool
    is_material: bool
    reason: str


@dataclass(frozen=True)
class Ruling:
    """`pending` are the findings that wait for a person, and `decisions` those made, by the finding's id."""

    verdict: Verdict
    reason: str
    probed: tuple[Kind, ...] = ()
    pending: tuple[Finding, ...] = ()
    confirmed_by: str | None = None


def runs_of(probings: Sequence[Probing]) -> dict[str, Run]:
    return {run.id: run for probing in probings for run in probing.runs}


def findings_of(probings: Sequence[Probing]) -> list[Finding]:
    """Material ones first."""
    found = {claim.id: _weigh(claim, probing) for probing in probings for claim in probing.claims}
    return sorted(found.values(), key=lambda finding: (not finding.is_material, not finding.is_proved))


def _weigh(claim: Claim, probing: Probing) -> Finding:
    if claim.ground is None:
        return Finding(claim, False, False, "No run proves it.")
    runs = runs_of([probing])
    if not claim.evidence or any(step.run not in runs or runs[step.run].status != step.status for step in claim.evidence):
        return Finding(claim, False, False, "Its saved runs do not bear it out.")
    controls = {run.trial.name for run in probing.runs if run.backend == runs[claim.evidence[0].run].backend}
    if not {REFERENCE, NO_OP} <= controls:
        return Finding(claim, False, False, "Its controls were not run on the same backend.")
    if claim.is_suite_wide:
        return Finding(claim, True, False, "It is a weakness of the whole harness, and decides no task.")
    if claim.ground == "misscored" and claim.origin in _WHY_UNREALISTIC:
        return Finding(claim, True, False, _WHY_UNREALISTIC[claim.origin])
    return Finding(claim, True, True, _WHY_MATERIAL[claim.ground])


def decisions_on(task: Task, decisions: Sequence[Decision]) -> dict[str, Decision]:
    """The latest word on each finding of this very version of the task."""
    return {found: each for each in decisions if each.task_hash == task.hash for found in each.findings}


def rule_on(task: Task, probings: Sequence[Probing], decisions: Sequence[Decision]) -> Ruling:
    """`probings` and `decisions` are oldest first."""
    if task.missing:
        return Ruling("needs_input", " ".join(task.missing))
    completed = [probing for probing in probings if not probing.obstacle]
    if not completed:
        unprobed = task.obstacle or "It has not been probed yet. Repeat the audit to go on."
        return Ruling("not_audited", (probings[-1].obstacle if probings else None) or unprobed)
    probed = tuple(kind for kind in KINDS if any(kind in probing.probed for probing in completed))
    decided = decisions_on(task, decisions)
    material = [finding for finding in findings_of(completed) if finding.is_material]
    pending = tuple(finding for finding in material if finding.claim.id not in decided)
    for finding in material:
        if (decision := decided.get(finding.claim.id)) and decision.is_confirmed:
            return Ruling("flawed", finding.claim.summary, probed, pending, decision.by)
    if pending:
        return Ruling("awaiting_confirmation", pending[0].claim.summary, probed, pending)
    unprobed = ", ".join(kind for kind in KINDS if kind not in probed) or "none"
    rejected = f" Findings rejected: {len(material)}." if material else ""
    return Ruling("clean", f"No material flaw stands.{rejected} Kinds not probed: {unprobed}.", probed)
