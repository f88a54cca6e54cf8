"""`flawline findings`."""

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
def findings(suite: Suite, task: TaskId) -> None:
    """Show an audited task's verdict, findings and flags, with their evidence."""
    from pipelines.cli.shown.audits import print_findings, print_verdict
    from pipelines.operations.findings import ruling_on

    ruling = ruling_on(open_project(), suite, task)
    print_findings(suite, ruling, ruling.own_findings)
    print_verdict(ruling)
