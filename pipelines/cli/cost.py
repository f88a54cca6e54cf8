"""`flawline cost`."""

from typing import TYPE_CHECKING

from pipelines.cli.app import AsJson, app, open_project
from pipelines.cli.terminal import print_records, print_table

if TYPE_CHECKING:
    from pipelines.operations.cost import Spending

_COLUMNS = ("Model", "Split", "Role", "Calls", "Input tokens", "Output tokens", "Cost")


@app.command()
def cost(as_json: AsJson = False) -> None:
    """Show the dollars and tokens spent, by model, split and role."""
    from pipelines.operations.cost import spending

    rows = spending(open_project())
    if as_json or not rows:
        print_records(rows, as_json, when_none="No call has been made yet.")
        return
    judges, models = [row for row in rows if row.role == "judge"], [row for row in rows if row.role != "judge"]
    for title, own in (("Models", models), ("Judges", judges)):
        if own:
            print_table(_COLUMNS, [_cells(row) for row in own], f"{title}: {_total(own)}")
    print(f"Total: {_total(rows)}")


def _cells(row: "Spending") -> list[str]:
    from flawline.report.wording import dollars

    role = row.role if row.is_in_tables or row.role in ("freeze", "audit") else f"{row.role}, not in the tables"
    tokens = ["unknown" if count is None else f"{count:,}" for count in (row.input_tokens, row.output_tokens)]
    return [row.model, f"{row.benchmark} {row.split or ''}", role, f"{row.calls:,}", *tokens, dollars(row.cost_usd)]


def _total(rows: "list[Spending]") -> str:
    from flawline.report.wording import dollars

    known = dollars(sum(row.cost_usd or 0 for row in rows))
    return f"at least {known}, as some costs are unknown" if any(row.cost_usd is None for row in rows) else known
