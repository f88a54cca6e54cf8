"""The application that every command is added to."""

from typing import Annotated

import typer
from typer import Argument, Option

from flawline import __version__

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
