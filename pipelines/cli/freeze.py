"""`flawline freeze`."""

from typing import Annotated, Any

import typer
from typer import Option

from pipelines.cli.app import BenchmarkName, SplitName, app, open_project
from pipelines.cli.terminal import plain, say

IndexBase = Annotated[
    str | None,
    Option(metavar="0|1|none", help="Questions: the index of the first choice, or none if keys are choices' texts."),
]


def _papers(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel="Papers, with --from")


@app.command()
def freeze(
    benchmark: BenchmarkName,
    split: SplitName,
    source: Annotated[str | None, Option("--from", metavar="PATH", help="Your items or family, or a release.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Generate fresh items, of the kinds in eval.")] = None,
    size: Annotated[int | None, Option(metavar="N", help="Generate this many items.")] = None,
    hard: Annotated[bool, Option("--hard", help="Generate items of the kinds in hard.")] = False,
    index_base: IndexBase = None,
    family: Annotated[list[str] | None, Option(metavar="NAME", help="Twins: only this family. Repeatable.")] = None,
    subset: Annotated[str | None, _papers("NAME", "One subset of FLAWS: openai or gemini.")] = None,
    tune: Annotated[int | None, _papers("N", "Freeze N papers as SPLIT-tune, and the rest as SPLIT-eval.")] = None,
    tune_list: Annotated[str | None, _papers("FILE", "The same, with the papers that the file lists.")] = None,
    per_paper: Annotated[int | None, _papers("N", "Plant up to N errors in each of your papers. Default: 4.")] = None,
    model: Annotated[str | None, _papers("NAME", "Plant with this model, and not by rule.")] = None,
    budget_usd: Annotated[float | None, _papers("X", "The most that planting may cost.")] = None,
) -> None:
    """Make a split: check its items, and fix them under its name for good."""
    from pipelines.operations.freeze import freeze
    from schemas.options.freeze import FreezeOptions

    options = FreezeOptions(
        path=source,
        seed=seed,
        size=size,
        hard=hard or None,
        index_base=index_base,
        family=family or None,
        subset=subset,
        tune=tune,
        tune_list=tune_list,
        per_paper=per_paper,
        model=model,
        budget_usd=budget_usd,
    )
    frozen = freeze(open_project(), benchmark, split, options, say)
    for each in frozen.splits:
        if source is not None:
            say(f"Source: {each.source}")
        print(plain(f"Frozen: {each.benchmark} {each.split}, {each.items} items, dataset hash {each.dataset_hash}"))
    raise typer.Exit(0 if frozen.is_complete else 1)
