"""`flawline nightly`."""

import json
import math
import shlex
import sys
import webbrowser
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from flawline.errors import RefusedInput
from pipelines.cli.app import AsJson, BenchmarkName, Benchmarks, Narrowing, SplitName, Suite, TaskId, app, open_project
from pipelines.cli.terminal import plain, print_table, say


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
