"""`flawline audit`."""

from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import say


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
    from pipelines.cli.shown.audits import print_suite
    from pipelines.operations.audit import audit
    from schemas.options.audit import AuditOptions

    project = open_project()
    options = AuditOptions(model=model, round=round, timeout_s=timeout, install=install, budget_usd=budget_usd)
    audited = audit(project, source, split or [], suite, options, say)
    for each in audited.suites:
        print_suite(each)
    if audited.suites:
        print(f"Report: {project.report}")
    raise typer.Exit(0 if audited.is_complete else 1)
