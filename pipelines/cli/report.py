"""`flawline report`."""

import webbrowser
from typing import Annotated

import typer
from typer import Option

from pipelines.cli.app import app, open_project
from pipelines.cli.terminal import say


@app.command()
def report(
    open_: Annotated[bool, Option("--open", help="Open it in a browser.")] = False,
    public: Annotated[bool, Option("--public", help="Also write one without item text, keys or replies.")] = False,
) -> None:
    """Rebuild outdated tables and the report. No model is called."""
    from pipelines.operations.report import report

    written = report(open_project(), public, say)
    print(f"Report: {written.path}")
    if open_:
        webbrowser.open(written.path.as_uri())
    raise typer.Exit(0 if written.is_current else 1)
