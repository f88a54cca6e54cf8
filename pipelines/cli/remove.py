"""`flawline remove`."""

import sys
from typing import Annotated

import typer
from typer import Option

from flawline.errors import RefusedInput
from pipelines.cli.app import BenchmarkName, Narrowing, SplitName, app, open_project
from pipelines.cli.terminal import plain, say


@app.command()
def remove(
    benchmark: BenchmarkName,
    split: SplitName,
    model: Annotated[str, Option(metavar="NAME", help="The model whose runs are removed.")],
    variant: Narrowing = None,
    round: Narrowing = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Take a mistaken run out of the tables, the report and the UI. The ledger keeps what was paid for."""
    from pipelines.operations.remove import remove, to_remove
    from schemas.names import Partition, check_name

    project = open_project()
    keys = to_remove(
        project, Partition(benchmark, check_name("split", split), check_name("model", model)), variant, round
    )
    if not yes:
        say("\n".join(["This would remove:", *(f"  {key}" for key in keys)]))
        if not sys.stdin.isatty() or not typer.confirm("Remove them?", err=True):
            raise RefusedInput("Nothing was removed. To remove them without being asked, add --yes.")
    is_current = remove(project, keys, say)
    for key in keys:
        print(plain(f"Removed: {key}"))
    print("The ledger keeps the replies, so the same run would cost nothing.")
    raise typer.Exit(0 if is_current else 1)
