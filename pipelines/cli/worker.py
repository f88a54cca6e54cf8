"""`flawline worker`."""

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
def worker(concurrency: Annotated[int, Option(metavar="N", min=1, help="Runs at a time.")] = 1) -> None:
    """Start a Celery worker for the instance's run launcher."""
    from pipelines.operations.worker import prepare_worker

    prepare_worker(open_project(), concurrency).take_over()
