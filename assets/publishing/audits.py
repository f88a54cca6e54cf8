"""Each audited suite as the report shows it."""

import shlex
from collections import Counter
from collections.abc import Sequence

from assets.audit.state import TABLE_OF, SuiteState
from flawline.audit.items._no_work import no_work_table
from flawline.audit.records import KINDS, VERDICTS
from flawline.audit.verdicts import Ruling, suite_wide
from flawline.audit.write_up import VERDICT_TITLES, write_up
from flawline.checks import Finding
from flawline.errors import DamagedData
from flawline.report.content import AuditedTask, AuditReport, Block, Paragraph, Section, Table
from resources.audit.store import suites_of
from resources.project import Project
from schemas.stored.audit import SuiteManifest


def read_audits(project: Project) -> list[AuditReport]:
    return [_report(SuiteState(project, manifest.suite), manifest) for manifest in suites_of(project)]


def verdict_counts(rulings: Sequence[Ruling]) -> dict[str, int]:
    counted = Counter(ruling.verdict for ruling in rulings)
    return {verdict: counted[verdict] for verdict in VERDICTS}


def state_of(rulings: Sequence[Ruling]) -> str:
    counts = verdict_counts(rulings)
    parts = ", ".join(
        f"{counts[verdict]} {VERDICT_TITLES[verdict].lower()}" for verdict in VERDICTS[::-1] if counts[verdict]
    )
    models = sorted({probing.model for ruling in rulings for probing in ruling.probings if probing.model})
    return f"Audited {'with ' + ' and '.join(models) if models else 'without a model'}: {parts}."


def _report(state: SuiteState, manifest: SuiteManifest) -> AuditReport:
    checks = {
        f"{stage}: {check.name}": check.finding for stage in TABLE_OF for check in state.entry(stage, state.key).checks
    }
    try:
        rulings = state.rulings
    except DamagedData as error:
        damage = {"inputs_intact": Finding("failed", str(error))}
        return AuditReport(
            state.suite,
            "The audit's stored data is damaged.",
            {},
            [],
            benchmark=manifest.benchmark,
            split=manifest.split,
            checks=damage,
        )
    source = (
        [manifest.path, "--suite", manifest.suite]
        if manifest.path
        else [str(manifest.benchmark), "--split", str(manifest.split)]
    )
    return AuditReport(
        suite=state.suite,
        state=state_of(rulings),
        verdict_counts=verdict_counts(rulings),
        tasks=[_task(state.suite, ruling) for ruling in rulings],
        sections=_sections(state, rulings),
        benchmark=manifest.benchmark,
        split=manifest.split,
        dataset_hash=manifest.dataset_hash,
        flawed_item_ids=[ruling.task.id for ruling in rulings if ruling.verdict == "flawed" and manifest.benchmark],
        command=shlex.join(["flawline", "audit", *source]),
        checks=checks,
    )


def _task(suite: str, ruling: Ruling) -> AuditedTask:
    blocks = [block for finding in ruling.own_findings for block in write_up(suite, ruling, finding)]
    # A finding that a person rejected is no longer held against the task.
    standing = [
        each for each in ruling.material if (word := ruling.decisions.get(each.claim.id)) is None or word.is_confirmed
    ]
    return AuditedTask(
        ruling.task.id, ruling.verdict, ruling.reason, blocks, sorted({each.claim.kind for each in standing})
    )


def _sections(state: SuiteState, rulings: Sequence[Ruling]) -> list[Section]:
    def count(kind: str, is_material: bool) -> str:
        return str(
            sum(
                any(each.claim.kind == kind and each.is_material == is_material for each in r.own_findings)
                for r in rulings
            )
        )

    probed = [(kind, str(sum(kind in ruling.probed for ruling in rulings))) for kind in KINDS]
    found = [(kind, count(kind, True), count(kind, False)) for kind in KINDS]
    backends = sorted({probing.backend for ruling in rulings for probing in ruling.probings})
    coverage: list[Block] = [
        Table("Tasks by kind of flaw", ("Kind", "Probed"), probed),
        Paragraph(f"Run on: {', '.join(backends) or 'nothing'}. Only a named person's word makes a task flawed."),
    ]
    sections = [
        Section("What was found", [Table("Tasks by kind of flaw", ("Kind", "Proved and material", "Flagged"), found)]),
        Section("What was probed", coverage, is_public=True),
    ]
    if table := no_work_table(rulings):
        sections.append(Section("Answers that take no work", [table], is_public=True))
    weaknesses: list[Block] = []
    for finding, shown_by in suite_wide(rulings):
        opening, *rest = write_up(state.suite, state.ruling(shown_by[0]), finding)
        weaknesses += [
            opening,
            Paragraph(f"Seen on {len(shown_by)} of {len(rulings)} tasks. The first is {shown_by[0]}."),
            *rest,
        ]
    return [*sections, *([Section("Weaknesses of the whole harness", weaknesses)] if weaknesses else [])]
