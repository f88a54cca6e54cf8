"""`flawline list`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument

from pipelines.cli.app import AsJson, app, open_project
from pipelines.cli.terminal import print_records


class Kind(StrEnum):
    splits = "splits"
    models = "models"
    variants = "variants"
    runs = "runs"


@app.command("list")
def list_(kind: Annotated[Kind, Argument(metavar="splits|models|variants|runs")], as_json: AsJson = False) -> None:
    """List the project's splits, models, variants or runs."""
    from pipelines.operations import inventory

    project = open_project()
    listed = {
        Kind.splits: inventory.list_splits,
        Kind.models: inventory.list_models,
        Kind.variants: inventory.list_variants,
        Kind.runs: inventory.list_runs,
    }[kind](project)
    print_records(listed, as_json, when_none=f"There are no {kind} yet.")
