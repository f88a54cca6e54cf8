"""The audit's four tables, each built from stored data alone and checked before it is committed."""

from collections.abc import Iterator, Sequence

from assets.audit.rules import rules_of
from assets.audit.state import TABLE_OF, SuiteState
from assets.tables.builder import INPUTS, SHAPE, Check
from flawline.audit.tasks import printable
from flawline.audit.verdicts import Finding, Ruling, suite_wide
from flawline.checks import Finding as CheckFinding
from flawline.digests import canonical_json
from flawline.errors import DamagedData
from flawline.records import Json
from resources.storage.tables import CheckResult, Update
from schemas.checks.validation import check_content


def _tasks(rulings: Sequence[Ruling]) -> Iterator[Json]:
    for task in (ruling.task for ruling in rulings):
        yield {
            "task_id": task.id,
            "layout": task.layout,
            "task_hash": task.hash,
            "missing": printable(" ".join(task.missing)) or None,
        }


def _runs(rulings: Sequence[Ruling]) -> Iterator[Json]:
    for ruling in rulings:
        for run in ruling.runs.values():
            named = {"task_id": ruling.task.id, "run_id": run.id, "trial": run.trial.name, "answer": run.trial.answer}
            yield (
                named
                | run.model_dump(include={"backend", "status", "reward", "output"})
                | {"deviations": "\n".join(run.deviations)}
            )


def _finding(finding: Finding) -> Json:
    claim = finding.claim
    return claim.model_dump(include={"kind", "probe", "summary"}) | {
        "finding_id": claim.id,
        "is_proved": finding.is_proved,
        "is_material": finding.is_material,
        "reason": finding.reason,
        "quotes": canonical_json([quote.model_dump() for quote in claim.quotes]),
        "run_ids": canonical_json([step.run for step in claim.evidence]),
    }


def _findings(rulings: Sequence[Ruling]) -> Iterator[Json]:
    for finding, shown_by in suite_wide(rulings):
        yield _finding(finding) | {
            "summary": f"{finding.claim.summary} Seen on {len(shown_by)} of {len(rulings)} tasks, first {shown_by[0]}."
        }
    for ruling in rulings:
        for finding in ruling.own_findings:
            decision = ruling.decisions.get(finding.claim.id)
            word = decision and ("confirmed" if decision.is_confirmed else "rejected")
            yield _finding(finding) | {"task_id": ruling.task.id, "decision": word}


def _verdicts(rulings: Sequence[Ruling]) -> Iterator[Json]:
    for each in rulings:
        yield {
            "task_id": each.task.id,
            "verdict": each.verdict,
            "reason": each.reason,
            "kinds_probed": ",".join(each.probed),
            "confirmed_by": each.confirmed_by,
        }


_ROWS = {"tasks": _tasks, "runs": _runs, "findings": _findings, "verdicts": _verdicts}


def checks_of(stage: str) -> list[Check]:
    content = [Check(rule.name, rule.severity, f"Great Expectations: {rule.description}") for rule in rules_of(stage)]
    return [INPUTS, SHAPE, *content]


def build(stage: str, state: SuiteState) -> Update:
    from schemas.checks.shape import check_shape, frame_of

    inputs, table = state.inputs(stage), TABLE_OF[stage].name
    try:
        rulings = state.rulings
    except DamagedData as error:
        damage = CheckResult(name=INPUTS.name, severity="error", finding=CheckFinding("failed", str(error)))
        return Update(state.key, inputs, [damage])
    frame = frame_of(table, [{"suite": state.suite} | row for row in _ROWS[stage](rulings)])
    findings = {
        INPUTS.name: CheckFinding("passed", "All that was read matched its hash."),
        SHAPE.name: check_shape(table, frame),
    }
    findings |= check_content([(rule, rule.measure(rulings)) for rule in rules_of(stage)])
    checks = [
        CheckResult(name=each.name, severity=each.severity, finding=findings[each.name]) for each in checks_of(stage)
    ]
    return Update(state.key, inputs, checks, None if any(check.is_error for check in checks) else frame)
