"""`flawline audit`."""

from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import say


@app.command()
def audit(
    source: Annotated[str, Argument(metavar="PATH|BENCHMARK", help="Task folders, a file of tasks, or a benchmark.")],
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also let a model propose answers to try. May be repeated.")
    ] = None,
    split: Annotated[
        list[str] | None, Option(metavar="NAME", help="Default: all that are frozen, or else smoke.")
    ] = None,
    suite: Annotated[str | None, Option(metavar="NAME", help="Default: the name of the file or folder.")] = None,
    round: Annotated[str, Option(metavar="NAME", help="A new name tries everything afresh.")] = "1",
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most that a solution or a grader is given.")] = 300,
    install: Annotated[
        bool, Option("--install", help="With no Docker: download the packages that tasks install.")
    ] = False,
    budget_usd: Annotated[float | None, Option(metavar="X", help="Stop before spending more on a suite.")] = None,
    fail_on: Annotated[
        list[str] | None, Option(metavar="VERDICT", help="Exit with 1 if a task gets it. May be repeated.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say which tasks can be audited here, and what the models would cost.")
    ] = False,
) -> None:
    """Try each task's grader on answers of known worth, or rank the suspect keys of questions.

    Exit status: 0 complete; 1 a verdict of --fail-on, a failed model or sandbox, or a check's error; 2 refused input.
    """
    from pipelines.cli.shown.audits import print_forecast, print_suite
    from pipelines.cli.shown.suspects import print_suspects
    from pipelines.operations import audit as operation
    from schemas.options.audit import AuditOptions

    project, models = open_project(), model or []
    failing = operation.failing_verdicts(source, fail_on or [])
    options = AuditOptions(
        model=next(iter(models), None),
        more_models=models[1:],
        round=round,
        timeout_s=timeout,
        install=install,
        budget_usd=budget_usd,
    )
    if dry_run:
        for forecast in operation.dry_run(project, source, split or [], suite, options):
            print_forecast(forecast)
        return
    audited = operation.audit(project, source, split or [], suite, options, say)
    for each in audited.suites:
        print_suite(each)
    if audited.keys:
        print_suspects(project, audited.keys)
    if audited.suites:
        print(f"Report: {project.report}")
    failed = [ruling.task.id for each in audited.suites for ruling in each.rulings if ruling.verdict in failing]
    if failed:
        say(f"Tasks with a verdict of --fail-on: {len(failed)}. The first is {failed[0]}.")
    raise typer.Exit(0 if audited.is_complete and not failed else 1)
