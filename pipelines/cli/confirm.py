"""`flawline confirm`."""

import sys
from typing import Annotated

import typer
from typer import Option

from pipelines.cli.app import Suite, TaskId, app, open_project
from pipelines.cli.terminal import say


@app.command()
def confirm(
    suite: Suite,
    task: TaskId,
    by: Annotated[str, Option(metavar="NAME", help="The person who has read the evidence.")],
    reject: Annotated[bool, Option("--reject", help="The findings are not flaws.")] = False,
    reason: Annotated[str, Option(metavar="TEXT", help="Kept with the decision.")] = "",
    finding: Annotated[list[str] | None, Option(metavar="ID", help="Default: all material ones.")] = None,
) -> None:
    """Show a task's proved flaws, then confirm or reject them. On a terminal, it asks first."""
    from pipelines.cli.shown.audits import print_findings, print_verdict
    from pipelines.operations.findings import decide, propose_decision, ruling_on

    project = open_project()
    decision = propose_decision(project, suite, task, by, not reject, reason, finding or [])
    ruling = ruling_on(project, suite, task)
    print_findings(suite, ruling, [each for each in ruling.material if each.claim.id in decision.findings])
    if sys.stdin.isatty() and not typer.confirm(f"{'Reject' if reject else 'Confirm'} this as {decision.by}?"):
        say("Nothing was recorded.")
        raise typer.Exit(1)
    is_rebuilt = decide(project, suite, decision, say)
    print_verdict(ruling_on(project, suite, task))
    raise typer.Exit(0 if is_rebuilt else 1)
