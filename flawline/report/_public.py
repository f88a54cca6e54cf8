"""The list of what a public report may show. Its pages are drawn from these copies, which hold nothing else.

Cases and calls are passed on, since analyses count them. A page lists only their outcomes and labels (`rows.py`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from flawline.checks import Finding
from flawline.contrasts.timing import FIRST_CALL, LAST_CALL
from flawline.report._trials import conditions_of
from flawline.report.content import AuditedTask, AuditReport, Evaluation, LogbookEntry, Section, SplitReport
from flawline.report.tally import Tally

_BLOCKS = ("paragraph", "table", "figure")


def public_split(split: SplitReport) -> SplitReport:
    runs = [_public_run(each) for each in split.evaluations]
    return SplitReport(split.benchmark, split.split, split.dataset_hash, "", split.items, _statuses(split.checks), runs)


def public_audit(audit: AuditReport) -> AuditReport:
    return AuditReport(
        suite=audit.suite,
        state=audit.state,
        verdict_counts=audit.verdict_counts,
        tasks=[
            AuditedTask(task.task_id, task.verdict, kinds=_confirmed_kinds(task)) for task in _in_public_order(audit)
        ],
        sections=audit.sections,
        benchmark=audit.benchmark,
        split=audit.split,
        dataset_hash=audit.dataset_hash,
        flawed_item_ids=audit.flawed_item_ids,
        command=audit.command,
        checks=_statuses(audit.checks),
        verdict_titles=audit.verdict_titles,
        corrected=audit.corrected,
        headline=audit.headline,
        kind_titles=audit.kind_titles,
    )


def public_sections(sections: Sequence[Section]) -> list[Section]:
    return [
        replace(section, blocks=[block for block in section.blocks if block.kind in _BLOCKS])
        for section in sections
        if section.is_public
    ]


def public_tally(tally: Tally) -> Tally:
    """The version that a provider reports would give away the id behind a model's name."""
    return replace(tally, model_versions=[])


def _public_run(run: Evaluation) -> Evaluation:
    return Evaluation(
        split=run.split,
        model=run.model,
        variant=run.variant,
        round=run.round,
        is_baseline=run.is_baseline,
        is_partial=run.is_partial,
        judge=run.judge,
        is_self_judged=run.is_self_judged,
        scores=run.scores,
        stale=dict.fromkeys(run.stale, "what it rests on has changed"),
        cases=run.cases,
        calls=run.calls,
        judging_costs=run.judging_costs,
        checks=_statuses(run.checks),
        logbook=[_dates(entry) for entry in run.logbook],
        split_sizes=run.split_sizes,
        key_checks={name: found for name, found in run.key_checks.items() if found.status == "passed"}
        | _statuses({name: found for name, found in run.key_checks.items() if found.status != "passed"}),
        panel=run.panel,
        version=run.version,
        shared_usd=run.shared_usd,
        conditions=conditions_of(run) if run.conditions is None else run.conditions,
    )


def _dates(entry: LogbookEntry) -> LogbookEntry:
    model = entry.settings.get("model", {})
    times = {name: model[name] for name in (FIRST_CALL, LAST_CALL) if name in model}
    return LogbookEntry(entry.started_at, entry.items, {"model": times}, entry.is_superseded)


def _statuses(checks: Mapping[str, Finding]) -> dict[str, Finding]:
    return {name: Finding(finding.status, "") for name, finding in checks.items()}


def _in_public_order(audit: AuditReport) -> Sequence[AuditedTask]:
    """Worst first would tell of flaws that nobody has confirmed, so the tasks of one verdict go by their ids."""
    if audit.verdict_titles:
        return audit.tasks
    verdicts = list(dict.fromkeys(["flawed", *(task.verdict for task in audit.tasks)]))
    return sorted(audit.tasks, key=lambda task: (verdicts.index(task.verdict), task.task_id))


def _confirmed_kinds(task: AuditedTask) -> Sequence[str]:
    return task.kinds if task.verdict == "flawed" else ()
