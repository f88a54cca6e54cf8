"""`flawline report`."""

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
def report(
    open_: Annotated[bool, Option("--open", help="Open it in a browser.")] = False,
    public: Annotated[bool, Option("--public", help="Also write one without item text, keys or replies.")] = False,
) -> None:
    """Rebuild outdated tables and the report. No model is called."""
    from pipelines.operations.report import report

    written = report(open_project(), public, say)
    print(f"Report: {written.path}")
    if open_:
        webbrowser.open(written.path.as_uri())
    raise typer.Exit(0 if written.is_current else 1)
