"""`flawline list`."""

from collections.abc import Callable, Sequence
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
    listers: dict[Kind, Callable[..., Sequence[object]]] = {
        Kind.splits: inventory.list_splits,
        Kind.models: inventory.list_models,
        Kind.variants: inventory.list_variants,
        Kind.runs: inventory.list_runs,
    }
    print_records(listers[kind](project), as_json, when_none=f"There are no {kind} yet.")
