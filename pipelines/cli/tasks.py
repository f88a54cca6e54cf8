"""`flawline tasks`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from pipelines.cli.app import BenchmarkName, SplitName, app, open_project


@app.command()
def tasks(
    benchmark: BenchmarkName,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A new or an empty folder.")],
    split: SplitName,
) -> None:
    """Write each task's prompt and data, for an agent that works elsewhere."""
    from pipelines.operations.tasks import write_tasks

    count = write_tasks(open_project(), benchmark, folder, split)
    print(f"{folder}: a folder for each of {count} tasks, with no key. When the agent has worked in them:")
    print(f"  flawline import {shlex.join([benchmark, str(folder), '--split', split])} --model NAME")
