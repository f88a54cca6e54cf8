"""`flawline replay`."""

from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import Suite, TaskId, app, open_project

_SHOWN_CHARS = 100_000


@app.command()
def replay(
    suite: Suite,
    task: TaskId,
    run: Annotated[str | None, Argument(metavar="[RUN]", help="Default: every run that a finding rests on.")] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The most that a solution or a grader is given.")] = 300,
) -> None:
    """Run a finding's saved runs again. The exit status is 1 if one ends differently."""
    from flawline.audit.write_up import describe_run
    from pipelines.cli.shown.audits import print_blocks
    from pipelines.operations.findings import replay

    is_same = True
    for replayed in replay(open_project(), suite, task, run, timeout):
        print_blocks([describe_run(replayed.again, _SHOWN_CHARS)])
        opening, saved = "The" if replayed.agrees else "NOT the", replayed.saved
        print(f"{opening} same as the saved run ({saved.status}, on {saved.backend}).\n")
        is_same &= replayed.agrees
    raise typer.Exit(0 if is_same else 1)
