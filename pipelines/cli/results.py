"""The commands that show and check results."""

from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import app


@app.command()
def report(
    open_: Annotated[bool, Option("--open", help="Open it in a browser.")] = False,
    public: Annotated[bool, Option("--public", help="Also write one without item text, keys or replies.")] = False,
) -> None:
    """Rebuild outdated tables and the report. No model is called."""
    from pipelines.operations.report import make_report

    raise typer.Exit(make_report(open_, public))


@app.command()
def sql(
    query: Annotated[str, Argument(metavar="QUERY")],
    as_json: Annotated[bool, Option("--json", help="Print one array of objects, and nothing else.")] = False,
) -> None:
    """Query the tables, read-only, in DuckDB's SQL."""
    from pipelines.operations.sql import run_query

    run_query(query, as_json)


@app.command()
def verify() -> None:
    """Rebuild every table aside, offline, and compare the digests."""
    from pipelines.commands.verify import verify_tables

    raise typer.Exit(verify_tables())
