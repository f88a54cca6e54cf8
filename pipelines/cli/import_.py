"""`flawline import`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import BenchmarkName, SplitName, app, open_project
from pipelines.cli.terminal import say


@app.command("import")
def import_(
    benchmark: BenchmarkName,
    path: Annotated[Path, Argument(metavar="PATH", help="A table of item_id and text, a release, or episodes.")],
    split: SplitName,
    model: Annotated[str | None, Option(metavar="NAME", help="Stored as import/NAME. Default: the file's.")] = None,
    offline: Annotated[bool, Option("--offline", help="Do not call the judges.")] = False,
) -> None:
    """Grade replies that were collected elsewhere."""
    from pipelines.cli.shown.scores import print_evaluated
    from pipelines.operations.import_replies import import_replies

    project = open_project()
    raise typer.Exit(print_evaluated(project, import_replies(project, benchmark, path, split, model, offline, say)))
