"""The application that every command is added to, and the arguments that several take."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from flawline import __version__

if TYPE_CHECKING:
    from resources.project import Project

app = typer.Typer(
    help="Does a model catch what is wrong in technical work, how does it fail, and can the score be trusted?",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

BenchmarkName = Annotated[str, Argument(metavar="BENCHMARK", help="Such as twins, papers, analysis or questions.")]
SplitName = Annotated[str, Option(metavar="NAME", help="A named set of items, such as eval.")]
Benchmarks = Annotated[list[str] | None, Argument(metavar="[BENCHMARK]...", help="Default: all.")]
Narrowing = Annotated[str | None, Option(metavar="NAME", help="Only this one.")]
AsJson = Annotated[bool, Option("--json", help="Print one array of objects, and nothing else.")]
Suite = Annotated[str, Argument(metavar="SUITE", help="As `flawline audit` printed it, such as twins/eval.")]
TaskId = Annotated[str, Argument(metavar="TASK")]


def open_project(may_change: bool = True) -> "Project":
    from resources.project import Project

    return Project.from_environment(may_change)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"flawline {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass
