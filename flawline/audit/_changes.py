"""What an edit of a task did to its proved, material findings."""

from dataclasses import dataclass
from typing import Literal

from flawline.audit.records import Claim
from flawline.audit.verdicts import Ruling

State = Literal["fixed", "remains", "new", "not_tried_again"]


@dataclass(frozen=True)
class Change:
    state: State
    claim: Claim


def changes_between(before: Ruling, after: Ruling) -> list[Change]:
    """A finding is fixed only if what found it has been tried on the edited task."""
    changes, unmatched = [], [finding.claim for finding in after.material]
    for old in (finding.claim for finding in before.material):
        alike = [new for new in unmatched if (new.kind, new.probe) == (old.kind, old.probe)]
        same = [new for new in alike if _trials(new, after) == _trials(old, before)]
        # A probe stops at its first proof, so another proof may hide that the old one still holds.
        successors = same or ([] if _ends_otherwise(old, before, after) else alike)
        if successors:
            unmatched.remove(successors[0])
            changes.append(Change("remains", successors[0]))
        else:
            changes.append(Change("fixed" if _was_tried(old, before, after) else "not_tried_again", old))
    return [*changes, *(Change("new", claim) for claim in unmatched)]


def _trials(claim: Claim, ruling: Ruling) -> list[str]:
    return [ruling.runs[step.run].trial.name for step in claim.evidence]


def _ends_otherwise(claim: Claim, before: Ruling, after: Ruling) -> bool:
    endings = {(run.trial.name, run.trial.condition): run for run in after.runs.values() if run.has_grade}
    for step in claim.evidence:
        trial = before.runs[step.run].trial
        again = endings.get((trial.name, trial.condition))
        if again and again.status != step.status:
            return True
    return False


def _was_tried(claim: Claim, before: Ruling, after: Ruling) -> bool:
    if _ends_otherwise(claim, before, after):
        return True
    # A flaw at least as bad may have ended the probing early.
    if any(finding.claim.kind in ("score_without_work", "cannot_run", claim.kind) for finding in after.material):
        return False
    needs_model = all(probing.model for probing in before.probings if claim in probing.claims)
    whole = [probing for probing in after.probings if not (probing.gap or probing.obstacle)]
    return any(probing.model or not needs_model for probing in whole)
