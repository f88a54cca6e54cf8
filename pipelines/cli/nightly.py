"""`flawline nightly`."""

from datetime import datetime
from typing import Annotated

import typer
from typer import Option

from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import say


@app.command()
def nightly(
    date: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Finish that night's round.")] = None,
) -> None:
    """Run tonight's round of [nightly] now, and check it for drift.

    Exit status: 0 complete and steady; 1 partial, or drifted; 2 refused input.
    """
    from pipelines.cli.shown.scores import print_evaluated
    from pipelines.operations.nightly import run_night

    project = open_project()
    raise typer.Exit(print_evaluated(project, run_night(project, date.date() if date else None, say)))
