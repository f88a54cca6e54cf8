"""Each audited suite as the report shows it."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence

from assets.audit.state import TABLE_OF, SuiteState
from flawline.audit._kinds import TITLES
from flawline.audit.items._no_work import no_work_table
from flawline.audit.records import KINDS, VERDICTS
from flawline.audit.verdicts import Ruling, suite_wide, worst_first
from flawline.audit.write_up import VERDICT_TITLES, _headline, _standing_flaws, write_up
from flawline.checks import Finding
from flawline.errors import DamagedData
from flawline.report._cells import TaskCount
from flawline.report.content import AuditedTask, AuditReport, Block, Paragraph, Section, Table, Verbatim
from flawline.report.wording import counted
from resources.audit.store import suites_of
from resources.project import Project
from schemas.stored.audit import SuiteManifest

_MOST_NOTE_CHARS = 140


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
        tasks=[_task(state.suite, ruling) for ruling in worst_first(rulings)],
        sections=_sections(state, rulings),
        benchmark=manifest.benchmark,
        split=manifest.split,
        dataset_hash=manifest.dataset_hash,
        flawed_item_ids=[ruling.task.id for ruling in rulings if ruling.verdict == "flawed" and manifest.benchmark],
        command=shlex.join(["flawline", "audit", *source]),
        checks=checks,
        headline=_outcome(rulings),
        kind_titles=TITLES,
    )


def _outcome(rulings: Sequence[Ruling]) -> str:
    counts = verdict_counts(rulings)
    accused = counts["flawed"] + counts["awaiting_confirmation"]
    audited = accused + counts["clean"]
    if not audited:
        return "No task could be audited."
    tasks = counted(audited, "task")
    found = f"A flaw was proved in {accused:,} of {tasks}." if accused else f"No flaw stands in {tasks}."
    if audited < len(rulings):
        found += f" Another {len(rulings) - audited:,} could not be audited."
    return found


def _task(suite: str, ruling: Ruling) -> AuditedTask:
    flaws = _standing_flaws(ruling)
    others = [finding for finding in ruling.own_findings if finding not in flaws]
    blocks = [block for finding in (*flaws, *others) for block in write_up(suite, ruling, finding)]
    if any(flaw.claim.id not in ruling.decisions for flaw in flaws):
        command = shlex.join(["flawline", "confirm", suite, ruling.task.id, "--by", "NAME"])
        blocks.append(Verbatim("To decide", f"# It is a flaw\n{command}\n# It is none\n{command} --reject"))
    kinds = sorted({flaw.claim.kind for flaw in flaws})
    if flaws:
        note = " ".join(dict.fromkeys(_headline(ruling, flaw) for flaw in flaws))
        return AuditedTask(ruling.task.id, ruling.verdict, "", blocks, kinds, note)
    if ruling.verdict == "clean":
        note = _headline(ruling, others[0]) if others else ""
    else:
        note = textwrap.shorten(ruling.reason.partition(" It printed:")[0], _MOST_NOTE_CHARS, placeholder=" …")
    return AuditedTask(ruling.task.id, ruling.verdict, ruling.reason, blocks, kinds, note)


def _found(rulings: Sequence[Ruling]) -> list[Block]:
    rows = []
    for kind, title in TITLES.items():
        proved, doubtful = [], []
        for ruling in rulings:
            if any(flaw.claim.kind == kind for flaw in _standing_flaws(ruling)):
                proved.append(ruling.task.id)
            elif any(each.claim.kind == kind and not each.is_material for each in ruling.own_findings):
                doubtful.append(ruling.task.id)
        if proved or doubtful:
            rows.append((title, TaskCount(proved), TaskCount(doubtful)))
    caption = "Tasks with each kind of flaw. A sign is a finding that was not proved, or that is not counted"
    return [Table(caption, ("Kind of flaw", "Proved", "Only a sign"), rows, name="flaws")] if rows else []


def _looked_for(rulings: Sequence[Ruling]) -> list[Block]:
    rows = [(TITLES[kind], TaskCount(each.task.id for each in rulings if kind in each.probed)) for kind in KINDS]
    backends = sorted({probing.backend for ruling in rulings for probing in ruling.probings})
    return [
        Paragraph("A clean task may still have a flaw of a kind that was not looked for in it."),
        Table("Tasks in which each kind of flaw was looked for", ("Kind of flaw", "Tasks"), rows, name="looked for"),
        Paragraph(f"The answers were run on: {', '.join(backends) or 'nothing'}."),
    ]


def _shared_weaknesses(state: SuiteState, rulings: Sequence[Ruling]) -> list[Block]:
    blocks: list[Block] = []
    for finding, shown_by in suite_wide(rulings):
        headline, summary, *rest = write_up(state.suite, state.ruling(shown_by[0]), finding)
        seen = f"Seen on {len(shown_by)} of {len(rulings)} tasks. The first is {shown_by[0]}."
        blocks += [headline, summary, Paragraph(seen, is_literal=True), *rest]
    return blocks


def _sections(state: SuiteState, rulings: Sequence[Ruling]) -> list[Section]:
    no_work = no_work_table(rulings)
    sections = [
        Section("Weaknesses that the tasks share", _shared_weaknesses(state, rulings)),
        Section("Answers that take no work", [no_work] if no_work else [], is_public=True),
        Section("Flaws by kind", _found(rulings)),
        Section("What was looked for", _looked_for(rulings), is_public=True),
    ]
    return [section for section in sections if section.blocks]
