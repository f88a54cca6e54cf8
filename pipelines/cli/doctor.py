"""`flawline doctor`."""

from typing import Annotated

import typer
from typer import Option

from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import plain


@app.command()
def doctor(
    model: Annotated[list[str] | None, Option(metavar="NAME", help="Default: all. May be repeated.")] = None,
) -> None:
    """Check the settings, each model's key and price, the sandbox and the disk. Each model gets one tiny call.

    Exit status: 0 nothing failed; 1 something did.
    """
    from pipelines.operations.doctor import examine

    has_failed = False
    for each in examine(open_project(), model or []):
        print(plain(f"{each.state:<8}{each.subject}: {each.message}"), flush=True)
        has_failed |= each.state == "failed"
    raise typer.Exit(int(has_failed))
