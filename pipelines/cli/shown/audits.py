"""A suite's verdicts, and a task's findings."""

import shlex
import textwrap
from collections.abc import Sequence

from assets.publishing.audits import state_of
from flawline.audit.items._no_work import no_work_table
from flawline.audit.verdicts import Finding, Ruling, suite_wide
from flawline.audit.write_up import VERDICT_TITLES, standing, write_up
from flawline.report.content import Block, Paragraph, Verbatim
from pipelines.cli.terminal import plain, print_table, say
from pipelines.operations.audit import AuditedSuite


def print_suite(audited: AuditedSuite) -> None:
    rulings, gaps = audited.rulings, audited.gaps
    print(plain(f"{audited.suite}, {len(rulings)} tasks. {state_of(rulings)}"))
    rows = [
        (
            each.task.id,
            VERDICT_TITLES[each.verdict],
            ", ".join(sorted({f.claim.kind for f in each.material})),
            each.reason[:250],
        )
        for each in rulings
        if each.verdict != "clean"
    ]
    if rows:
        print_table(("Task", "Verdict", "Proved", "Why"), rows)
    for finding, shown_by in suite_wide(rulings):
        print(plain(f"{standing(finding)}, on {len(shown_by)} of {len(rulings)} tasks: {finding.claim.summary}"))
    if table := no_work_table(rulings):
        print_table(table.columns, table.rows, table.caption)
    if flags := sum(not finding.is_material for each in rulings for finding in each.own_findings):
        print(f"Flags, which decide no verdict: {flags}. They are in the report, and in the table audit_findings.")
    if pending := next((each for each in rulings if each.verdict == "awaiting_confirmation"), None):
        print(plain(f"To read and decide: flawline confirm {shlex.join([audited.suite, pending.task.id])} --by NAME"))
    if gaps:
        say(f"Tasks not fully probed: {len(gaps)}. Repeat the command to try them again. {gaps[0]}")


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
