"""The commands that take in items and replies."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import BenchmarkName, SplitName, app


@app.command()
def freeze(
    benchmark: BenchmarkName,
    split: SplitName,
    source: Annotated[str | None, Option("--from", metavar="PATH", help="Your own items.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Generate a fresh split with the make-up of eval.")] = None,
    size: Annotated[int | None, Option(metavar="N", help="Generate this many items.")] = None,
) -> None:
    """Check a split's items, and fix them under its name for good."""
    from pipelines.commands.freeze import freeze_split
    from schemas.freeze_options import FreezeOptions

    raise typer.Exit(freeze_split(benchmark, split, FreezeOptions(path=source, seed=seed, size=size)))


@app.command("import")
def import_(
    benchmark: BenchmarkName,
    path: Annotated[Path, Argument(metavar="PATH", help="A table of item_id and text, or a published release.")],
    split: SplitName,
    model: Annotated[str | None, Option(metavar="NAME", help="Stored as import/NAME. Default: the file's.")] = None,
    offline: Annotated[bool, Option("--offline", help="Do not call the judges.")] = False,
) -> None:
    """Grade replies that were collected elsewhere."""
    from pipelines.commands.importing import import_replies

    raise typer.Exit(import_replies(benchmark, path, split, model, offline))
