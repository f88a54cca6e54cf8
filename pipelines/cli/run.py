"""`flawline run`."""

from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import SplitName, app, open_project
from pipelines.cli.terminal import plain, say


@app.command()
def run(
    benchmarks: Annotated[list[str] | None, Argument(metavar="[BENCHMARK]...", help="Default: all.")] = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name in flawline.toml, a LiteLLM id, local or baselines. May be repeated."),
    ] = None,
    split: SplitName = "smoke",
    variant: Annotated[list[str] | None, Option(metavar="NAME", help="A way of asking. May be repeated.")] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Ask N times, as rounds 1 to N.")] = None,
    round: Annotated[str | None, Option(metavar="NAME", help="Name the round. A new name asks afresh.")] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Ask only the first N items, keeping pairs whole.")] = None,
    budget_usd: Annotated[float | None, Option(metavar="X", help="Stop before spending more.")] = None,
    batch: Annotated[bool, Option("--batch", help="Half the price. Repeat the command later to collect.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be asked, and its cost.")] = False,
    offline: Annotated[bool, Option("--offline", help="Use stored replies, and call nothing.")] = False,
) -> None:
    """Evaluate models and the baselines, and write the report.

    Exit status: 0 complete; 1 some items are not scored, or a check found an error; 2 refused input.
    """
    from pipelines.cli.shown.scores import print_evaluated
    from pipelines.operations.run import run
    from schemas.options.run import RunOptions

    project = open_project()
    options = RunOptions(
        variants=variant or [],
        repeats=repeats,
        round=round,
        limit=limit,
        budget_usd=budget_usd,
        batch=batch,
        dry_run=dry_run,
        offline=offline,
    )
    evaluated = run(project, benchmarks or [], model or [], split, options, say)
    if not dry_run:
        raise typer.Exit(print_evaluated(project, evaluated))
    for partition, estimate in evaluated.estimates.items():
        print(plain(f"{partition}: {estimate}."))
    print("Nothing was called. Follow-up calls, and judges, depend on the replies and are not counted.")
