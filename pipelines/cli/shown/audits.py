"""A suite's verdicts, and a task's findings."""

import shlex
import textwrap
from collections.abc import Mapping, Sequence

from assets.audit.forecast import Forecast
from assets.publishing.audits import state_of
from flawline.audit._changes import Change, State
from flawline.audit._kinds import TITLES
from flawline.audit.items._no_work import no_work_table
from flawline.audit.verdicts import Finding, Ruling, suite_wide, worst_first
from flawline.audit.write_up import VERDICT_TITLES, _headline, _standing_flaws, standing, write_up
from flawline.report.content import Block, Paragraph, Verbatim
from flawline.report.wording import counted
from pipelines.cli.terminal import plain, print_table, say
from pipelines.operations.audit import AuditedSuite
from pipelines.operations.findings import Listing

_STATES: dict[State, str] = {"fixed": "Fixed", "remains": "Remains", "new": "New", "not_tried_again": "Not tried again"}
_SHOWN_CHARS = 250


def print_suite(audited: AuditedSuite) -> None:
    rulings, gaps = worst_first(audited.rulings), audited.gaps
    print(plain(f"{audited.suite}, {len(rulings)} tasks. {state_of(rulings)}"))
    rows = [
        (
            each.task.id,
            VERDICT_TITLES[each.verdict],
            ", ".join(dict.fromkeys(TITLES[flaw.claim.kind] for flaw in _standing_flaws(each))),
            _shortened(each.reason),
        )
        for each in rulings
        if each.verdict != "clean"
    ]
    if rows:
        print_table(("Task", "Verdict", "Proved", "Why"), rows)
    print_changes(audited.changes)
    _print_suite_wide(rulings)
    if table := no_work_table(rulings):
        print_table(table.columns, table.rows, table.caption)
    if flags := sum(not finding.is_material for each in rulings for finding in each.own_findings):
        command = shlex.join(["flawline", "findings", audited.suite])
        print(plain(f"Findings that are not proved or not counted: {flags}. To list them: {command}"))
    if pending := next((each for each in rulings if each.verdict == "awaiting_confirmation"), None):
        print(plain(f"To read and decide: flawline confirm {shlex.join([audited.suite, pending.task.id])} --by NAME"))
    if gaps:
        say(f"Tasks not fully tried: {len(gaps)}. Repeat the command to try them again. {gaps[0]}")


def _shortened(text: str) -> str:
    return textwrap.shorten(text, _SHOWN_CHARS, placeholder=" …")


def _print_suite_wide(rulings: Sequence[Ruling]) -> None:
    for finding, shown_by in suite_wide(rulings):
        print(plain(f"{standing(finding)}, on {len(shown_by)} of {len(rulings)} tasks: {finding.claim.summary}"))


def print_changes(changes: Mapping[str, Sequence[Change]]) -> None:
    rows = [
        (task_id, _STATES[change.state], TITLES[change.claim.kind], _shortened(change.claim.summary))
        for task_id, each in changes.items()
        for change in each
    ]
    if rows:
        print_table(("Task", "Now", "Kind", "Finding"), rows, "Since each task's last edit")


def print_listing(listing: Listing) -> None:
    rulings = listing.rulings
    print(plain(f"{listing.suite}, {len(rulings)} tasks, worst first. {state_of(rulings)}\n"))
    for ruling in rulings:
        is_accused = ruling.verdict in ("flawed", "awaiting_confirmation")
        print(plain(f"{ruling.task.id}: {VERDICT_TITLES[ruling.verdict]}.{'' if is_accused else f' {ruling.reason}'}"))
        for finding in ruling.own_findings:
            print(plain(f"    {_headline(ruling, finding)} {finding.claim.summary}"))
    print_changes(listing.changes)
    _print_suite_wide(rulings)
    print(plain(f"\nFor a task's evidence: flawline findings {shlex.quote(listing.suite)} TASK"))


def print_forecast(forecast: Forecast) -> None:
    outlooks = forecast.outlooks
    ready = sum(each.can_be_tried for each in outlooks)
    print(plain(f"{forecast.suite}: by their files, {ready} of {len(outlooks)} tasks can be audited here."))
    by_note: dict[tuple[bool, str], list[str]] = {}
    for each in outlooks:
        by_note.setdefault((each.can_be_tried, each.note), []).append(each.task_id)
    rows = [("Yes" if can else "No", _some(names), note) for (can, note), names in sorted(by_note.items())]
    print_table(("Here", "Tasks", "Note"), rows)
    for cost in forecast.costs:
        calls = f"about {cost.least_calls:,} to {cost.most_calls:,} calls"
        print(plain(f"{cost.model}: {counted(cost.tasks, 'task')} to try, {calls}, {cost.cost}."))
    print("Nothing was run. A task may still turn out to need a network or a program that is not here.")


def _some(names: Sequence[str], most: int = 40) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def print_blocks(blocks: Sequence[Block]) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            print(plain(block.text), end="\n\n")
        elif isinstance(block, Verbatim):
            print(plain(f"{block.caption}\n{textwrap.indent(block.text, '    ')}"), end="\n\n")


def print_findings(suite: str, ruling: Ruling, findings: Sequence[Finding]) -> None:
    for finding in findings:
        print(f"Finding {finding.claim.id}")
        print_blocks(write_up(suite, ruling, finding))


def print_verdict(ruling: Ruling) -> None:
    print(plain(f"{ruling.task.id}: {VERDICT_TITLES[ruling.verdict]}. {ruling.reason}"), flush=True)
