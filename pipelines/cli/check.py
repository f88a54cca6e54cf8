"""`flawline check`."""

import json
import traceback
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from flawline.errors import RefusedInput
from pipelines.cli.app import AsJson, app, open_project
from pipelines.cli.terminal import plain, say

if TYPE_CHECKING:
    from assets.evaluation.readiness import Estimate
    from pipelines.operations.check import Checked

HAS_REMARKS, UNCHECKED = 1, 3


@app.command()
def check(
    path: Annotated[str, Argument(metavar="PATH", help="A .tex file, a folder, an archive, Markdown or a PDF.")],
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A model that is sent the manuscript. May be repeated. Default: the rules alone."),
    ] = None,
    variant: Annotated[
        str, Option(metavar="NAME", help="How models search: single-pass, sections, ensemble, or your own.")
    ] = "single-pass",
    calibrate: Annotated[int, Option(metavar="N", help="Plant N errors in copies, and say how many are found.")] = 0,
    round: Annotated[str, Option(metavar="NAME", help="A new name asks afresh.")] = "1",
    budget_usd: Annotated[float | None, Option(metavar="X", help="Stop before spending more.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be asked, and its cost.")] = False,
    as_json: AsJson = False,
) -> None:
    """Look for errors in your own manuscript.

    Exit status: 0 no remarks; 1 some remarks; 2 refused input; 3 some part went unchecked.
    """
    from pipelines.operations.check import check, estimate_check
    from schemas.options.check import CheckOptions

    options = CheckOptions(
        path=path,
        shown_as=path,
        models=model or [],
        variant=variant,
        calibrate=calibrate,
        round=round,
        budget_usd=budget_usd,
    )
    try:
        if dry_run:
            _print_estimates(estimate_check(open_project(may_change=False), options, say), as_json)
            return
        checked = check(open_project(), options, say)
    except RefusedInput:
        raise
    except Exception as error:  # Other commands then exit with 1, which here would mean "some remarks".
        say(f"Error: {error}." if isinstance(error, OSError) else traceback.format_exc())
        say("The check is incomplete. Every reply that had arrived is kept.")
        raise typer.Exit(UNCHECKED) from error
    _print_checked(checked, bool(model), as_json)
    raise typer.Exit(UNCHECKED if checked.gaps else HAS_REMARKS if checked.rows else 0)


def _print_estimates(estimates: "dict[str, Estimate]", as_json: bool) -> None:
    tell = say if as_json else print
    for model, estimate in estimates.items():
        size = f"{estimate.calls} calls to make, about {estimate.input_tokens:,} input tokens"
        tell(plain(f"{model}: {size}, {estimate.cost}."))
    further = "Each remark will add a call, for its challenge." if estimates else "There is no call to make."
    tell(f"Nothing was called or checked. {further}")
    if as_json:
        print("[]")


def _print_checked(checked: "Checked", has_models: bool, as_json: bool) -> None:
    from flawline._manuscripts.page import headline

    tell, findings = say if as_json else print, checked.findings
    if as_json:
        print(json.dumps(checked.rows))
    else:
        for row in checked.rows:
            print(plain(f"{row['file']}:{row['line']}: {row['reason']}"))
    dropped = f"Dropped: {len(findings.refuted)} refuted, and {findings.misquoted} whose quotation is not in the text."
    tell(f"{headline(findings, checked.gaps)} {dropped if has_models else 'Only the rules have read it.'}")
    for gap in checked.gaps:
        say(f"Unchecked: {gap}")
    for sentence in checked.calibration.sentences() if checked.calibration else ():
        tell(sentence)
    tell(plain(f"Page: {checked.page}"))
