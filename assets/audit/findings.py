"""findings: what the saved runs prove, and what they only suggest."""

import dagster as dg

from assets.audit.state import Suite
from assets.audit.suite_asset import build, suite_asset
from assets.tables.builder import Stage
from assets.tables.table_asset import Events
from flawline.audit.verdicts import Finding, suite_wide
from flawline.digests import canonical_json
from flawline.records import Json
from resources.dagster_resources import (
    ProjectResource,
)
from schemas.tables import AUDIT_FINDINGS


def _rows(suite: Suite) -> list[Json]:
    rulings, rows = suite.state.rulings, []
    for finding, shown_by in suite_wide(rulings):
        summary = f"{finding.claim.summary} Seen on {len(shown_by)} of {len(rulings)} tasks, first {shown_by[0]}."
        rows.append(_row(finding) | {"summary": summary})
    for ruling in rulings:
        for finding in ruling.own_findings:
            decision = ruling.decisions.get(finding.claim.id)
            word = decision and ("confirmed" if decision.is_confirmed else "rejected")
            rows.append(_row(finding) | {"task_id": ruling.task.id, "decision": word})
    return rows


def _row(finding: Finding) -> Json:
    claim = finding.claim
    return {
        "finding_id": claim.id,
        "kind": claim.kind,
        "probe": claim.probe,
        "summary": claim.summary,
        "is_proved": finding.is_proved,
        "is_material": finding.is_material,
        "reason": finding.reason,
        "quotes": canonical_json([quote.model_dump() for quote in claim.quotes]),
        "run_ids": canonical_json([step.run for step in claim.evidence]),
    }


STAGE = Stage(AUDIT_FINDINGS, Suite, _rows)


@suite_asset(STAGE)
def findings(context: dg.AssetExecutionContext, project: ProjectResource) -> Events:
    """Proved flaws and flags, weighed from the saved runs alone."""
    yield from build(context, STAGE, project)
