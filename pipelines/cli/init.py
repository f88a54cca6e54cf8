"""`flawline init`."""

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
def init() -> None:
    """Write a flawline.toml to fill in, and a workspace.yaml for Dagster."""
    from pipelines.operations.setup import initialise

    for line in initialise(open_project()):
        print(line)
