"""`flawline init`."""

from pipelines.cli.app import app, open_project


@app.command()
def init() -> None:
    """Write a flawline.toml to fill in, and a workspace.yaml for Dagster."""
    from pipelines.operations.setup import initialise

    for line in initialise(open_project()):
        print(line)
