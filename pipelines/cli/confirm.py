"""`flawline confirm`."""

import sys
from typing import Annotated, NoReturn

import typer
from typer import Option

from flawline.errors import RefusedInput
from pipelines.cli.app import Suite, TaskId, app, open_project
from pipelines.cli.terminal import say


@app.command()
def confirm(
    suite: Suite,
    task: TaskId,
    by: Annotated[str, Option(metavar="NAME", help="The person who has read the evidence.")],
    reject: Annotated[bool, Option("--reject", help="The findings are not flaws.")] = False,
    reason: Annotated[str, Option(metavar="TEXT", help="Kept with the decision.")] = "",
    finding: Annotated[list[str] | None, Option(metavar="ID", help="Default: all that await a decision.")] = None,
    answer: Annotated[
        list[str] | None, Option(metavar="KEY", help="Questions: the right key. Without it, the item is left out.")
    ] = None,
) -> None:
    """Show a task's proved flaws, or a suspect key, then confirm or reject. On a terminal, it asks first."""
    from pipelines.operations.suspects import is_question_suite

    if is_question_suite(suite):
        if finding:
            raise RefusedInput("--finding does not go with a question, which is decided on as a whole.")
        _confirm_key(suite, task, by, reject, reason, answer or [])
    if answer:
        raise RefusedInput("--answer goes with a split of questions, such as questions/mine.")

    from pipelines.cli.shown.audits import print_findings, print_verdict
    from pipelines.operations.findings import decide, propose_decision, ruling_on

    project = open_project()
    decision = propose_decision(project, suite, task, by, not reject, reason, finding or [])
    ruling = ruling_on(project, suite, task)
    print_findings(suite, ruling, [each for each in ruling.material if each.claim.id in decision.findings])
    _ask_first(reject, decision.by)
    is_rebuilt = decide(project, suite, decision, say)
    print_verdict(ruling_on(project, suite, task))
    raise typer.Exit(0 if is_rebuilt else 1)


def _confirm_key(suite: str, task: str, by: str, reject: bool, reason: str, answers: list[str]) -> NoReturn:
    from pipelines.cli.shown.suspects import print_decided, print_suspect
    from pipelines.operations.suspects import decide_on_key, propose_key_decision

    project = open_project()
    proposal = propose_key_decision(project, suite, task, by, not reject, reason, answers)
    print_suspect(proposal)
    _ask_first(reject, proposal.decision.by)
    audited = decide_on_key(project, proposal, say)
    print_decided(project, proposal, audited)
    raise typer.Exit(0 if audited.is_complete else 1)


def _ask_first(reject: bool, by: str) -> None:
    if sys.stdin.isatty() and not typer.confirm(f"{'Reject' if reject else 'Confirm'} this as {by}?"):
        say("Nothing was recorded.")
        raise typer.Exit(1)
