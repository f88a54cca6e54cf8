"""`flawline compare`."""

import json
from typing import Annotated

import typer
from typer import Argument, Option

from pipelines.cli.app import AsJson, Narrowing, app, open_project
from pipelines.cli.terminal import say


@app.command()
def compare(
    first: Annotated[str, Argument(metavar="A", help="A model, variant or round, or several: sonnet,terse,2.")],
    second: Annotated[str, Argument(metavar="B", help="What is compared with A.")],
    benchmark: Narrowing = None,
    split: Narrowing = None,
    model: Narrowing = None,
    variant: Narrowing = None,
    round: Narrowing = None,
    metric: Annotated[list[str] | None, Option(metavar="NAME", help="Default: the headline. May be repeated.")] = None,
    gate: Annotated[bool, Option("--fail-on-regression", help="Exit with 1 if B is significantly worse.")] = False,
    as_json: AsJson = False,
) -> None:
    """Test B against A on the same items, and list what changed. No model is called."""
    from pipelines.cli.shown.comparisons import print_comparison
    from pipelines.operations.compare import compare_named, comparison_rows

    given = {"split": split, "model": model, "variant": variant, "round": round}
    shared = {kind: name for kind, name in given.items() if name is not None}
    comparisons = compare_named(open_project(), (first, second), benchmark, shared, metric or [])
    rows = comparison_rows(comparisons)
    if as_json:
        print(json.dumps(rows))
    else:
        for comparison in comparisons:
            print_comparison(comparison, tests=len(rows))
    worse = [f"{row['benchmark']} {row['split']}, {row['metric']}" for row in rows if row["verdict"] == "worse"]
    if gate and worse:
        say(f"Regression: {second} is significantly worse than {first} on {'; '.join(worse)}.")
        raise typer.Exit(1)
