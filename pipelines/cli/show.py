"""`flawline show`."""

from typing import Annotated

from typer import Argument, Option

from pipelines.cli.app import BenchmarkName, Narrowing, SplitName, app, open_project
from pipelines.cli.terminal import say


@app.command()
def show(
    benchmark: BenchmarkName,
    item: Annotated[str, Argument(metavar="ITEM", help="The item's id.")],
    split: SplitName = "smoke",
    prompt: Annotated[bool, Option("--prompt", help="Show only what would be sent.")] = False,
    model: Annotated[str | None, Option(metavar="NAME", help="Also its reply, how it was read, and the grade.")] = None,
    variant: Narrowing = None,
    round: Narrowing = None,
) -> None:
    """Show an item and its key, its prompt, or a model's reply to it. No model is called."""
    from flawline.registry import find_benchmark
    from pipelines.cli.shown.items import print_calls, print_item, print_reply
    from pipelines.operations.show import find_item, first_calls, graded_replies
    from schemas.names import Partition

    project, chosen = open_project(), find_benchmark(benchmark)
    partition = Partition(benchmark, split, model or "")
    found = find_item(project, partition.without_model, item, say)
    if prompt:
        print_calls(first_calls(project, partition.without_model, found, model, variant))
        return
    cases = graded_replies(project, partition, found, variant, round, say) if model else {}
    print_item(chosen, found)
    for key, case in cases.items():
        print_reply(chosen, key, case)
