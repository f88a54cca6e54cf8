"""The commands that take in items and replies."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pipelines.cli.app import BenchmarkName, SplitName, app


def _papers(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel="Papers, with --from")


@app.command()
def freeze(
    benchmark: BenchmarkName,
    split: SplitName,
    source: Annotated[str | None, Option("--from", metavar="PATH", help="Your items, or a release.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Generate a fresh split with the make-up of eval.")] = None,
    size: Annotated[int | None, Option(metavar="N", help="Generate this many items.")] = None,
    hard: Annotated[bool, Option("--hard", help="Generate items with the make-up of hard.")] = False,
    subset: Annotated[str | None, _papers("NAME", "One subset of FLAWS: openai or gemini.")] = None,
    tune: Annotated[int | None, _papers("N", "Freeze N papers as SPLIT-tune, and the rest as SPLIT-eval.")] = None,
    tune_list: Annotated[str | None, _papers("FILE", "The same, with the papers that the file lists.")] = None,
    per_paper: Annotated[int | None, _papers("N", "Plant up to N errors in each of your papers. Default: 4.")] = None,
    model: Annotated[str | None, _papers("NAME", "Plant with this model, and not by rule.")] = None,
    budget_usd: Annotated[float | None, _papers("X", "The most that planting may cost.")] = None,
) -> None:
    """Check a split's items, and fix them under its name for good."""
    from pipelines.commands.freeze import freeze_split
    from schemas.freeze_options import FreezeOptions

    options = FreezeOptions(
        path=source,
        seed=seed,
        size=size,
        hard=hard or None,
        subset=subset,
        tune=tune,
        tune_list=tune_list,
        per_paper=per_paper,
        model=model,
        budget_usd=budget_usd,
    )
    raise typer.Exit(freeze_split(benchmark, split, options))


@app.command("import")
def import_(
    benchmark: BenchmarkName,
    path: Annotated[Path, Argument(metavar="PATH", help="A table of item_id and text, a release, or episodes.")],
    split: SplitName,
    model: Annotated[str | None, Option(metavar="NAME", help="Stored as import/NAME. Default: the file's.")] = None,
    offline: Annotated[bool, Option("--offline", help="Do not call the judges.")] = False,
) -> None:
    """Grade replies that were collected elsewhere."""
    from pipelines.commands.importing import import_replies

    raise typer.Exit(import_replies(benchmark, path, split, model, offline))


@app.command()
def tasks(
    benchmark: BenchmarkName,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A new or an empty folder.")],
    split: SplitName,
) -> None:
    """Write each task's prompt and data, for an agent that works elsewhere."""
    from pipelines.commands.tasks import write_tasks

    raise typer.Exit(write_tasks(benchmark, folder, split))
