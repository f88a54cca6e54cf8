"""`flawline findings`."""

from pipelines.cli.app import Suite, TaskId, app, open_project


@app.command()
def findings(suite: Suite, task: TaskId) -> None:
    """Show an audited task's verdict, findings and flags, with their evidence."""
    from pipelines.cli.shown.audits import print_findings, print_verdict
    from pipelines.operations.findings import ruling_on

    ruling = ruling_on(open_project(), suite, task)
    print_findings(suite, ruling, ruling.own_findings)
    print_verdict(ruling)
