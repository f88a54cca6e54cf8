"""The commands that audit tasks."""

from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import app

Suite = Annotated[str, Argument(metavar="SUITE", help="As `flawline audit` printed it, such as twins/eval.")]
TaskId = Annotated[str, Argument(metavar="TASK")]


@app.command()
def audit(
    source: Annotated[str, Argument(metavar="PATH|BENCHMARK", help="Task folders, a file of tasks, or a benchmark.")],
    model: Annotated[str | None, Option(metavar="NAME", help="Also let a model propose answers to try.")] = None,
    split: Annotated[
        list[str] | None, Option(metavar="NAME", help="Default: all that are frozen, or else smoke.")
    ] = None,
    suite: Annotated[str | None, Option(metavar="NAME", help="Default: the name of the file or folder.")] = None,
    round: Annotated[str, Option(metavar="NAME", help="A new name probes afresh.")] = "1",
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most that a solution or a grader is given.")] = 300,
    install: Annotated[bool, Option("--install", help="Download the packages that emulated tasks install.")] = False,
    budget_usd: Annotated[float | None, Option(metavar="X", help="Stop before spending more on a suite.")] = None,
) -> None:
    """Probe each task for flaws, and give it a verdict.

    Exit status: 0 complete; 1 a model or the sandbox failed, or a check found an error; 2 refused input.
    """
    from pipelines.operations.audit import audit_suites
    from schemas.options.audit import AuditOptions

    options = AuditOptions(model=model, round=round, timeout_s=timeout, install=install, budget_usd=budget_usd)
    raise typer.Exit(audit_suites(source, split or [], suite, options))


@app.command()
def findings(suite: Suite, task: TaskId) -> None:
    """Show an audited task's verdict, findings and flags, with their evidence."""
    from pipelines.operations.findings import show_findings

    show_findings(suite, task)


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
    from pipelines.operations.findings import decide

    raise typer.Exit(decide(suite, task, by, not reject, reason, finding or []))


@app.command()
def replay(
    suite: Suite,
    task: TaskId,
    run: Annotated[str | None, Argument(metavar="[RUN]", help="Default: every run that a finding rests on.")] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most that a solution or a grader is given.")] = 300,
) -> None:
    """Run a finding's saved runs again. The exit status is 1 if one ends differently."""
    from pipelines.operations.findings import replay_runs

    raise typer.Exit(replay_runs(suite, task, run, timeout))
