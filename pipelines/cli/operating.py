"""The commands for nights and for several machines."""

from datetime import datetime
from typing import Annotated

import typer
from typer import Option

from pipelines.cli.app import app


@app.command()
def nightly(
    date: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Finish that night's round.")] = None,
) -> None:
    """Run tonight's round of [nightly] now, and check it for drift.

    Exit status: 0 complete and steady; 1 partial, or drifted; 2 refused input.
    """
    from pipelines.operations.nightly import run_night

    raise typer.Exit(run_night(date and date.date()))


@app.command()
def worker(concurrency: Annotated[int, Option(metavar="N", min=1, help="Runs at a time.")] = 1) -> None:
    """Start a Celery worker for the instance's run launcher."""
    from pipelines.operations.worker import start_worker

    start_worker(concurrency)
