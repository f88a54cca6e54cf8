"""From saved runs to findings, and from findings and people's decisions to a verdict. Nothing here runs anything."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from flawline.audit._kinds import listed
from flawline.audit._standing import current_probings, models_behind, reach_of
from flawline.audit.records import KINDS, Claim, Decision, Ground, Kind, Origin, Probing, Run, Verdict
from flawline.audit.tasks import Task, printable

REFERENCE, NO_OP = "reference", "no-op"
"""The names of the two controls."""

_LEAST_MODELS = 2
_NOTHING_TRIED = (
    "Its reference passes, but no other answer could be made and graded. "
    "Give a model with --model, or known answers in the task's folders answers/right and answers/wrong."
)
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
    """All that is known of one task. `decisions` are by the finding's id, and only those on this very version.

    `findings` are worst first.
    """

    task: Task
    verdict: Verdict
    reason: str
    probings: Sequence[Probing] = ()
    findings: Sequence[Finding] = ()
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    probed: tuple[Kind, ...] = ()
    confirmed_by: str | None = None

    @property
    def graded_runs(self) -> int:
        return sum(run.has_grade for run in self.runs.values())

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
    for probing in (each for task in tasks for each in current_probings(probings.get(task.id, ()))):
        for name, value in probing.measures.items():
            record[probing.model, name].append(value)
    return [_rule_on(task, probings.get(task.id, ()), decisions, record) for task in tasks]


def worst_first(rulings: Sequence[Ruling]) -> list[Ruling]:
    """Accused tasks by how far their worst flaw can move a score, then those not audited, then the clean."""

    def place(ruling: Ruling) -> tuple[int, int]:
        if ruling.verdict in ("flawed", "awaiting_confirmation"):
            rejected = {found for found, decision in ruling.decisions.items() if not decision.is_confirmed}
            return 0, min(reach_of(each.claim) for each in ruling.material if each.claim.id not in rejected)
        return (2, not ruling.own_findings) if ruling.verdict == "clean" else (1, 0)

    return sorted(rulings, key=place)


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
        return Finding(claim, False, False, "The task's own solution and an empty answer were not run beside it.")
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


def _needs_second_model(finding: Finding, probings: Sequence[Probing]) -> Finding:
    """An item has no tests or examples that a model's answer must also meet, so one model's word is too little."""
    if not (finding.is_proved and finding.claim.relies_on):
        return finding
    backers, others = models_behind(finding.claim, probings)
    if backers < _LEAST_MODELS:
        return Finding(finding.claim, False, False, "One model alone says so. Give a second with --model.")
    if backers <= others:
        return Finding(finding.claim, False, False, f"{backers} models say so, and {others} agree with the key.")
    return finding


def _findings(
    task: Task, counted: Sequence[Probing], kept: Sequence[Probing], decided: Mapping[str, Decision], record: _Record
) -> list[Finding]:
    """What a person decided on stands as it was put to them, and is not put to them again in other runs."""
    settled = {
        claim.id: _weigh(claim.model_copy(update={"relies_on": ()}), probing, record)
        for probing in kept
        for claim in probing.claims
        if claim.id in decided
    }
    said = {(each.claim.probe, each.claim.summary) for each in settled.values()}
    weighed: dict[str, Finding] = {}
    for probing in counted:
        for claim in probing.claims:
            if claim.id not in settled and (claim.probe, claim.summary) not in said:
                finding = _weigh(claim, probing, record)
                weighed[claim.id] = _needs_second_model(finding, counted) if task.layout == "item" else finding
    return sorted(
        [*settled.values(), *weighed.values()],
        key=lambda finding: (not finding.is_material, not finding.is_proved, reach_of(finding.claim)),
    )


def _rule_on(task: Task, probings: Sequence[Probing], decisions: Sequence[Decision], record: _Record) -> Ruling:
    if task.missing:
        return Ruling(task, "needs_input", printable(" ".join(task.missing)))
    decided = {found: each for each in decisions if each.task_hash == task.hash for found in each.findings}
    current = current_probings(probings)
    completed = [probing for probing in current if not probing.obstacle]
    if not completed:
        last = current[-1:]
        reason = task.obstacle or next((each.obstacle for each in last), None)
        findings = _findings(task, last, [], {}, record)
        return Ruling(task, "not_audited", reason or "It has not been tried yet. Repeat the audit.", last, findings)

    present = {claim.id for probing in completed for claim in probing.claims}
    earlier = [
        probing
        for probing in probings
        if not probing.obstacle and any(claim.id in decided.keys() - present for claim in probing.claims)
    ]
    kept = [*earlier, *completed]
    findings = _findings(task, completed, kept, decided, record)
    probed = tuple(kind for kind in KINDS if any(kind in probing.probed for probing in completed))
    ruling = Ruling(task, "clean", "", kept, findings, decided, probed)
    for finding in ruling.material:
        if (decision := decided.get(finding.claim.id)) and decision.is_confirmed:
            return replace(ruling, verdict="flawed", reason=finding.claim.summary, confirmed_by=decision.by)
    if pending := [finding for finding in ruling.material if finding.claim.id not in decided]:
        return replace(ruling, verdict="awaiting_confirmation", reason=pending[0].claim.summary)
    was_tried = any(run.has_grade and run.trial.name not in (REFERENCE, NO_OP) for run in ruling.runs.values())
    if not (was_tried or ruling.material):
        return replace(ruling, verdict="not_audited", reason=_NOTHING_TRIED)
    opening = "Its findings were rejected" if ruling.material else "No flaw that counts against it was proved"
    opening += f" in {ruling.graded_runs} graded runs."
    if any(probing.gap for probing in completed):
        opening += " Some of the model's calls failed, so not everything was tried."
    untried = listed(kind for kind in KINDS if kind not in probed) or "nothing"
    return replace(ruling, reason=f"{opening} Looked for: {listed(probed) or 'nothing'}. Not looked for: {untried}.")
