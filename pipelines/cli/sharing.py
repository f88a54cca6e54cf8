"""The commands that put results before other people: to compare, to review and to export."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from flawline.errors import RefusedInput
from pipelines.cli.app import app

Benchmarks = Annotated[list[str] | None, Argument(metavar="[BENCHMARK]...", help="Default: all.")]
Narrowing = Annotated[str | None, Option(metavar="NAME", help="Only this one.")]


@app.command()
def compare(
    first: Annotated[str, Argument(metavar="A", help="A model, variant or round, or several: sonnet,terse,2.")],
    second: Annotated[str, Argument(metavar="B", help="What is compared with A.")],
    benchmark: Narrowing = None,
    split: Narrowing = None,
    model: Narrowing = None,
    variant: Narrowing = None,
    round: Narrowing = None,
    metric: Annotated[list[str] | None, Option(metavar="NAME", help="Default: the headline. May be repeated.")] = None,
    gate: Annotated[bool, Option("--fail-on-regression", help="Exit with 1 if B is significantly worse.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one array of objects, and nothing else.")] = False,
) -> None:
    """Test B against A on the same items, and list what changed. No model is called."""
    from pipelines.commands.compare import run_comparison

    given = {"split": split, "model": model, "variant": variant, "round": round}
    shared = {kind: name for kind, name in given.items() if name is not None}
    raise typer.Exit(run_comparison((first, second), benchmark, shared, metric or [], as_json, gate))


@app.command()
def review(
    benchmarks: Benchmarks = None,
    split: Narrowing = None,
    size: Annotated[int, Option(metavar="N", min=1, help="The number of replies.")] = 30,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same sample.")] = 0,
    out: Annotated[Path, Option(metavar="PATH", help="The sheet to write, .csv or .xlsx.")] = Path("review.csv"),
    read: Annotated[Path | None, Option(metavar="PATH", help="A sheet that has been filled in.")] = None,
    by: Annotated[str | None, Option(metavar="NAME", help="Who filled it in.")] = None,
) -> None:
    """Write a blinded sample of judged replies as a sheet, or read back a person's verdicts, which then stand."""
    if (read is None) != (by is None):
        raise RefusedInput("To store a sheet's verdicts, give both --read PATH and --by NAME.")
    if read and (benchmarks or split):
        raise RefusedInput("--read takes the whole sheet, and no benchmark or split.")
    from pipelines.commands.review import finish_review, start_review

    if read is not None and by is not None:
        raise typer.Exit(finish_review(read, by))
    raise typer.Exit(start_review(out, benchmarks or [], split, size, seed))


@app.command()
def export(
    benchmarks: Benchmarks = None,
    split: Annotated[list[str] | None, Option(metavar="NAME", help="Default: all. May be repeated.")] = None,
    out: Annotated[Path, Option(metavar="PATH", help="The bundle to write.")] = Path("flawline-export.zip"),
) -> None:
    """Bundle splits, their replies and the settings, without secrets, for a colleague to verify offline."""
    from pipelines.commands.export import export_splits

    raise typer.Exit(export_splits(benchmarks or [], split or [], out))
