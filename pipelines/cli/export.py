"""`flawline export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pipelines.cli.app import Benchmarks, app, open_project
from pipelines.cli.terminal import plain


@app.command()
def export(
    benchmarks: Benchmarks = None,
    split: Annotated[list[str] | None, Option(metavar="NAME", help="Default: all. May be repeated.")] = None,
    out: Annotated[Path, Option(metavar="PATH", help="The bundle to write.")] = Path("flawline-export.zip"),
) -> None:
    """Bundle splits, their replies and the settings, without secrets, for a colleague to verify offline."""
    from flawline.report.wording import counted
    from pipelines.operations.export import chosen_partitions, export

    project = open_project(may_change=False)
    bundle = export(project, chosen_partitions(project, benchmarks or [], split or []), out)
    for partition, count in bundle.evaluated.items():
        print(plain(f"{partition}: {counted(count, 'model or baseline', 'models and baselines')}"))
    print("The bundle holds the items, their keys and the replies. To check it, unzip it and run `flawline verify`.")
    print(f"Bundle: {bundle.path} ({bundle.path.stat().st_size / 1e6:.1f} MB)")
