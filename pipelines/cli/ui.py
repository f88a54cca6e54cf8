"""`flawline ui`."""

from typing import Annotated

from typer import Option

from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import say


@app.command()
def ui(
    port: Annotated[int, Option(metavar="N")] = 3000,
    host: Annotated[str, Option(metavar="ADDRESS")] = "127.0.0.1",
) -> None:
    """Start the Dagster UI, with its daemon."""
    from pipelines.operations.setup import prepare_ui
    from resources.report_address import report_url

    project = open_project()
    program = prepare_ui(project, host, port)
    say(f"Starting the Dagster UI at http://{host}:{port} for {project.folder}. Ctrl-C stops it.")
    say(f"The report is served at {report_url(project)}")
    program.take_over()
