"""A split's suspect keys, and a decision on one."""

import shlex
import textwrap
from collections.abc import Sequence

from flawline.questions._items import spelt_out, statement_of
from flawline.questions.analyses._audit_page import CORRECTED, described
from flawline.report.addresses import audit_page
from flawline.report.content import Paragraph, Section, Table
from pipelines.cli.terminal import plain, print_table
from pipelines.operations.suspects import AuditedKeys, Proposal
from resources.project import Project

_MOST_SUSPECTS = 15
_MOST_REASON_CHARS = 160


def print_suspects(project: Project, audited: AuditedKeys) -> None:
    for audit, rows in audited.audits:
        print(plain(f"{audit.suite}. {audit.state}"))
        undecided = [row for row in rows if row["decision"] is None][:_MOST_SUSPECTS]
        cells = [
            [row["task_id"], f"{row['suspicion']:.2f}", row["suggested_answer"] or "", _short(row["reason"])]
            for row in undecided
        ]
        if cells:
            print_table(("Item", "Suspicion", "Suggested", "Why"), cells)
        _print_sections(audit.sections)
        if undecided:
            command = shlex.join(["flawline", "confirm", audit.suite, undecided[0]["task_id"]])
            print(plain(f"To decide on one: {command} --by NAME [--answer KEY | --reject]"))
        print(f"All are in the table audit_suspects, and at {project.report.parent / audit_page(audit.suite)}")


def print_suspect(proposal: Proposal) -> None:
    item = proposal.item
    key = " or ".join(spelt_out(item, answer) for answer in item.key["answers"]) or "none"
    print(plain(f"{statement_of(item.inputs)}\n\nKey: {key}\n{proposal.suspicion}\n"), flush=True)


def print_decided(project: Project, proposal: Proposal, audited: AuditedKeys) -> None:
    print(plain(f"{proposal.item.id}: {described(proposal.item, proposal.decision)}"))
    _print_sections([each for audit, _ in audited.audits for each in audit.sections if each.title == CORRECTED])
    print(f"Report: {project.report}")


def _short(reason: str) -> str:
    return textwrap.shorten(reason, _MOST_REASON_CHARS, placeholder=" …")


def _print_sections(sections: Sequence[Section]) -> None:
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Paragraph):
            print(plain(block.text))
        elif isinstance(block, Table):
            print_table(block.columns, block.rows, block.caption)
