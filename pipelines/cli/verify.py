"""`flawline verify`."""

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
def verify() -> None:
    """Rebuild every table aside, offline, and compare the digests."""
    from flawline.errors import DamagedData
    from pipelines.operations.verify import verify

    project = open_project(may_change=False)
    try:
        result = verify(project)
    except DamagedData as error:
        print(plain(f"Failed: {error}"))
        raise typer.Exit(1) from None
    if not result.tables:
        raise RefusedInput(f"{project.data} holds no frozen split, so there is nothing to verify.")
    for problem in result.problems:
        print(plain(f"Failed: {problem}"))
    if result.problems:
        raise typer.Exit(1)
    print(f"Verified: all {result.tables} tables were rebuilt from stored data, to the same digests.")
