"""`flawline findings`."""

from typing import Annotated

from typer import Argument, Option

from pipelines.cli.app import Suite, app, open_project


@app.command()
def findings(
    suite: Suite,
    task: Annotated[str | None, Argument(metavar="[TASK]", help="Default: a list of the whole suite.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one array, with an object for each task.")] = False,
) -> None:
    """Show an audited suite's findings, worst first, or one task's with their evidence."""
    import json

    from pipelines.cli.shown.audits import print_changes, print_findings, print_listing, print_verdict
    from pipelines.operations.findings import as_records, listing_of

    listing = listing_of(open_project(), suite, task)
    if as_json:
        print(json.dumps(as_records(listing), indent=1))
    elif task is None:
        print_listing(listing)
    else:
        (ruling,) = listing.rulings
        print_findings(suite, ruling, ruling.own_findings)
        print_changes(listing.changes)
        print_verdict(ruling)
