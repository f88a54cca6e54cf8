"""The command line. Each command imports what it needs when it is run, so that the others start quickly."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from flawline import __version__
from flawline.errors import RefusedInput
from pipelines.terminal import say

REFUSED, INTERRUPTED = 2, 130

app = typer.Typer(
    help="Does a model catch what is wrong in technical work, how does it fail, and can the score be trusted?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

BenchmarkName = Annotated[str, Argument(metavar="BENCHMARK")]
SplitName = Annotated[str, Option(metavar="NAME", help="The name of the split.")]


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"flawline {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def run(
    benchmarks: Annotated[list[str] | None, Argument(metavar="[BENCHMARK]...", help="Default: all.")] = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name in flawline.toml, a LiteLLM id, local or baselines. May be repeated."),
    ] = None,
    split: SplitName = "smoke",
    variant: Annotated[list[str] | None, Option(metavar="NAME", help="A way of asking. May be repeated.")] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Ask N times, as rounds 1 to N.")] = None,
    round: Annotated[str | None, Option(metavar="NAME", help="Name the round. A new name asks afresh.")] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Ask only the first N items, keeping pairs whole.")] = None,
    budget_usd: Annotated[float | None, Option(metavar="X", help="Stop before spending more.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be asked, and its cost.")] = False,
    offline: Annotated[bool, Option("--offline", help="Use stored replies, and call nothing.")] = False,
) -> None:
    """Evaluate models and the baselines, and write the report.

    Exit status: 0 complete; 1 some items are not scored, or a check found an error; 2 refused input.
    """
    from pipelines.commands.run import run_evaluations
    from schemas.run_options import RunOptions

    options = RunOptions(
        variants=variant or [],
        repeats=repeats,
        round=round,
        limit=limit,
        budget_usd=budget_usd,
        dry_run=dry_run,
        offline=offline,
    )
    raise typer.Exit(run_evaluations(benchmarks or [], model or [], split, options))


@app.command()
def freeze(
    benchmark: BenchmarkName,
    split: SplitName,
    source: Annotated[str | None, Option("--from", metavar="PATH", help="Your own items.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Generate a fresh split with the make-up of eval.")] = None,
    size: Annotated[int | None, Option(metavar="N", help="Generate this many items.")] = None,
) -> None:
    """Check a split's items, and fix them under its name for good."""
    from pipelines.commands.freeze import freeze_split
    from schemas.run_options import FreezeOptions

    raise typer.Exit(freeze_split(benchmark, split, FreezeOptions(path=source, seed=seed, size=size)))


@app.command("import")
def import_(
    benchmark: BenchmarkName,
    path: Annotated[Path, Argument(metavar="PATH", help="A table of item_id and text, or a published release.")],
    split: SplitName,
    model: Annotated[str | None, Option(metavar="NAME", help="Stored as import/NAME. Default: the file's.")] = None,
    offline: Annotated[bool, Option("--offline", help="Do not call the judges.")] = False,
) -> None:
    """Grade replies that were collected elsewhere."""
    from pipelines.commands.importing import import_replies

    raise typer.Exit(import_replies(benchmark, path, split, model, offline))


@app.command()
def report(open_: Annotated[bool, Option("--open", help="Open it in a browser.")] = False) -> None:
    """Rebuild outdated tables and the report. No model is called."""
    from pipelines.commands.publish import make_report

    raise typer.Exit(make_report(open_))


@app.command()
def sql(
    query: Annotated[str, Argument(metavar="QUERY")],
    as_json: Annotated[bool, Option("--json", help="Print one array of objects, and nothing else.")] = False,
) -> None:
    """Query the tables, read-only, in DuckDB's SQL."""
    from pipelines.commands.sql import run_query

    run_query(query, as_json)


@app.command()
def verify() -> None:
    """Rebuild every table aside, offline, and compare the digests."""
    from pipelines.commands.verify import verify_tables

    raise typer.Exit(verify_tables())


@app.command()
def ui(
    port: Annotated[int, Option(metavar="N")] = 3000,
    host: Annotated[str, Option(metavar="ADDRESS")] = "127.0.0.1",
) -> None:
    """Start the Dagster UI, with its daemon."""
    from pipelines.commands.setup import start_ui

    start_ui(host, port)


@app.command()
def init() -> None:
    """Write a flawline.toml to fill in, and a workspace.yaml for Dagster."""
    from pipelines.commands.setup import initialise

    initialise()


def main() -> None:
    try:
        app(prog_name="flawline")
    except RefusedInput as error:
        say(f"Error: {error}")
        sys.exit(REFUSED)
    except OSError as error:
        say(f"Error: {error}. What was stored is kept: mend the cause, and repeat the command.")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
