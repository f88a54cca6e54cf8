"""`flawline worker`."""

from typing import Annotated

from typer import Option

from pipelines.cli.app import app, open_project


@app.command()
def worker(concurrency: Annotated[int, Option(metavar="N", min=1, help="Runs at a time.")] = 1) -> None:
    """Start a Celery worker for the instance's run launcher."""
    from pipelines.operations.worker import prepare_worker

    prepare_worker(open_project(), concurrency).take_over()
