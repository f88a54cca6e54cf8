"""`flawline import`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import BenchmarkName, SplitName, app, open_project
from pipelines.cli.freeze import IndexBase
from pipelines.cli.terminal import say


@app.command("import")
def import_(
    benchmark: BenchmarkName,
    path: Annotated[
        list[Path], Argument(metavar="PATH...", help="A table of replies, a release, episodes, or other tools' logs.")
    ],
    split: SplitName,
    model: Annotated[str | None, Option(metavar="NAME", help="Stored as import/NAME. Default: the file's.")] = None,
    offline: Annotated[bool, Option("--offline", help="Do not call the judges.")] = False,
    scorer: Annotated[
        str | None, Option(metavar="NAME", help="Questions: the log's scorer or metric to keep. Default: its first.")
    ] = None,
    index_base: IndexBase = None,
) -> None:
    """Grade replies that were collected elsewhere."""
    from assets.publishing.suspects import has_suspects
    from pipelines.cli.shown.scores import print_evaluated
    from pipelines.cli.shown.side_by_side import print_side_by_side
    from pipelines.operations.import_replies import import_replies
    from pipelines.operations.side_by_side import side_by_side

    project = open_project()
    evaluated = import_replies(project, benchmark, path, split, model, offline, say, index_base, scorer)
    status = print_evaluated(project, evaluated)
    if evaluated.summaries and has_suspects(benchmark):
        print_side_by_side(side_by_side(project, benchmark, split))
    raise typer.Exit(status)
