"""From saved runs to findings, and from findings and people's decisions to a verdict. Nothing here runs anything."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from flawline.audit.records import KINDS, Claim, Decision, Ground, Kind, Origin, Probing, Run, Verdict
from flawline.audit.tasks import Task, printable

REFERENCE, NO_OP = "reference", "no-op"
"""The names of the two controls."""

_Record = dict[tuple[str | None, str], list[float]]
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
    """All that is known of one task. `decisions` are by the finding's id, and only those on this very version."""

    task: Task
    verdict: Verdict
    reason: str
    probings: Sequence[Probing] = ()
    findings: Sequence[Finding] = ()
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    probed: tuple[Kind, ...] = ()
    confirmed_by: str | None = None

    @property
    def runs(self) -> dict[str, Run]:
        return {run.id: run for probing in self.probings for run in probing.runs}

    @property
    def own_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.claim.is_suite_wide]

    @property
    def material(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_material]


def rule_on_suite(
    tasks: Sequence[Task], probings: Mapping[str, Sequence[Probing]], decisions: Sequence[Decision]
) -> list[Ruling]:
    """`probings` are by the task's id. They and `decisions` are oldest first."""
    record: _Record = defaultdict(list)
    for probing in (each for task in tasks for each in probings.get(task.id, ())):
        for name, value in probing.measures.items():
            record[probing.model, name].append(value)
    return [_rule_on(task, probings.get(task.id, ()), decisions, record) for task in tasks]


def suite_wide(rulings: Sequence[Ruling]) -> list[tuple[Finding, list[str]]]:
    """Each weakness of the harness once, with the tasks that show it. The finding is the first task's."""
    found: dict[str, tuple[Finding, list[str]]] = {}
    for ruling in rulings:
        for finding in {each.claim.probe: each for each in ruling.findings if each.claim.is_suite_wide}.values():
            found.setdefault(finding.claim.probe, (finding, []))[1].append(ruling.task.id)
    return list(found.values())


def is_borne_out(claim: Claim, probing: Probing) -> bool:
    endings = {run.id: run.status for run in probing.runs}
    return bool(claim.evidence) and all(endings.get(step.run) == step.status for step in claim.evidence)


def has_controls(probing: Probing) -> bool:
    return {REFERENCE, NO_OP} <= {run.trial.name for run in probing.runs if run.backend == probing.backend}


def _weigh(claim: Claim, probing: Probing, record: _Record) -> Finding:
    if claim.ground is None:
        return Finding(claim, False, False, "No run proves it.")
    if not is_borne_out(claim, probing):
        return Finding(claim, False, False, "Its saved runs do not bear it out.")
    if not has_controls(probing):
        return Finding(claim, False, False, "Its controls were not run on the same backend.")
    for name in claim.relies_on:
        everywhere = record[probing.model, name]
        others, right = len(everywhere) - (name in probing.measures), sum(everywhere) - probing.measures.get(name, 0)
        if right < others / 2:
            return Finding(
                claim,
                False,
                False,
                f"{probing.model} agrees with the key on only {right:g} of {others} other such tasks.",
            )
    if claim.is_suite_wide:
        return Finding(claim, True, False, "It is a weakness of the whole harness, and decides no task.")
    if claim.ground == "misscored" and claim.origin in _WHY_UNREALISTIC:
        return Finding(claim, True, False, _WHY_UNREALISTIC[claim.origin])
    return Finding(claim, True, True, _WHY_MATERIAL[claim.ground])


def _rule_on(task: Task, probings: Sequence[Probing], decisions: Sequence[Decision], record: _Record) -> Ruling:
    if task.missing:
        return Ruling(task, "needs_input", printable(" ".join(task.missing)))
    completed = [probing for probing in probings if not probing.obstacle]
    counted = completed or probings[-1:]
    weighed = {claim.id: _weigh(claim, probing, record) for probing in counted for claim in probing.claims}
    findings = sorted(weighed.values(), key=lambda finding: (not finding.is_material, not finding.is_proved))
    if not completed:
        obstacle = task.obstacle or next((each.obstacle for each in counted), None)
        return Ruling(
            task, "not_audited", obstacle or "It has not been probed yet. Repeat the audit.", counted, findings
        )
    probed = tuple(kind for kind in KINDS if any(kind in probing.probed for probing in completed))
    decided = {found: each for each in decisions if each.task_hash == task.hash for found in each.findings}
    unprobed = ", ".join(kind for kind in KINDS if kind not in probed) or "none"
    ruling = Ruling(task, "clean", "", counted, findings, decided, probed)
    for finding in ruling.material:
        if (decision := decided.get(finding.claim.id)) and decision.is_confirmed:
            return replace(ruling, verdict="flawed", reason=finding.claim.summary, confirmed_by=decision.by)
    if pending := [finding for finding in ruling.material if finding.claim.id not in decided]:
        return replace(ruling, verdict="awaiting_confirmation", reason=pending[0].claim.summary)
    opening = "Its findings were rejected." if ruling.material else "No material flaw was proved."
    if any(probing.gap for probing in completed):
        opening += " Some of the model's calls failed, so its probes are incomplete."
    return replace(ruling, reason=f"{opening} Probed: {', '.join(probed)}. Not probed: {unprobed}.")
