"""The commands that set a project up."""

from typing import Annotated

from typer import Option

from pipelines.cli.app import app


@app.command()
def ui(
    port: Annotated[int, Option(metavar="N")] = 3000,
    host: Annotated[str, Option(metavar="ADDRESS")] = "127.0.0.1",
) -> None:
    """Start the Dagster UI, with its daemon."""
    from pipelines.operations.setup import start_ui

    start_ui(host, port)


@app.command()
def init() -> None:
    """Write a flawline.toml to fill in, and a workspace.yaml for Dagster."""
    from pipelines.operations.setup import initialise

    initialise()
