"""The audit's assets and stages, in order."""

from assets.audit import findings, runs, tasks, verdicts

AUDIT_ASSETS = [tasks.tasks, runs.runs, findings.findings, verdicts.verdicts]
AUDIT_STAGES = (tasks.STAGE, runs.STAGE, findings.STAGE, verdicts.STAGE)
