"""`flawline review`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from flawline.errors import RefusedInput
from pipelines.cli.app import Benchmarks, Narrowing, app, open_project
from pipelines.cli.terminal import plain, say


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
    from flawline.report.wording import counted
    from pipelines.operations.review import finish_review, write_sheet

    project = open_project()
    if read is not None and by is not None:
        reviewed = finish_review(project, read, by, say)
        print(plain("\n".join([f"Stored {counted(reviewed.verdicts, 'verdict')} by {by}.", *reviewed.agreements])))
        print(f"Report: {project.report}")
        raise typer.Exit(0 if reviewed.is_complete else 1)
    rows, judged = write_sheet(project, out, benchmarks or [], split, size, seed)
    replies = len({entry.reply for entry in rows.values()})
    print(f"Sheet: {out}, with {counted(len(rows), 'row')} on {replies:,} of {judged:,} judged replies (seed {seed}).")
    print(f"Fill in the column verdict, then run: flawline review --read {shlex.quote(str(out))} --by NAME")
