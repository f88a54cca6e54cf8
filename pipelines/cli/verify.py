"""`flawline verify`."""

import typer

from flawline.errors import RefusedInput
from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import plain


@app.command()
def verify() -> None:
    """Check that the stored replies still give every table. Nothing is called or changed."""
    from flawline.errors import DamagedData
    from pipelines.operations.verify import verify

    project = open_project(may_change=False)
    try:
        result = verify(project)
    except DamagedData as error:
        print(plain(f"Failed: {error}"))
        raise typer.Exit(1) from None
    if not result.tables:
        raise RefusedInput(f"{project.data} holds no frozen split, so there is nothing to verify.")
    for problem in result.problems:
        print(plain(f"Failed: {problem}"))
    if result.problems:
        raise typer.Exit(1)
    print(f"Verified: all {result.tables} tables were rebuilt from stored data, and came out the same.")
