"""One item: its statement and key, what would be sent for it, and what a model made of it."""

import tempfile
from pathlib import Path

from assets.evaluation.collection import Collection
from assets.evaluation.state import PartitionState
from flawline.errors import RefusedInput, name_some, suggest
from flawline.records import Case, Item
from flawline.registry import find_benchmark
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.calls import Caller, Wanted
from resources.event_loop import wait_for
from resources.models.catalog import is_agent, is_model, models_to_evaluate
from resources.progress import Log
from resources.project import Project
from resources.session import LedgerSession
from resources.storage.ledger import Ledger
from schemas.names import CollectionKey, Partition, check_name

_MOST_SUGGESTED = 20


def find_item(project: Project, split: Partition, item_id: str, log: Log) -> Item:
    """A built-in split is frozen on first use."""
    is_builtin = check_name("split", split.split) in find_benchmark(split.benchmark).builtin_splits
    if is_builtin and not project.splits.find(split.benchmark, split.split):
        with Launcher(project, log) as launcher:
            launcher.freeze_if_needed([split])
    items = {item.id: item for item in project.splits.items(split.benchmark, split.split)}
    if item_id not in items:
        hint = suggest(item_id, items) if len(items) <= _MOST_SUGGESTED else f" Its ids are {name_some(items)}."
        raise RefusedInput(f"{split} has no item {item_id!r}.{hint}")
    return items[item_id]


def first_calls(project: Project, split: Partition, item: Item, model: str | None, variant: str | None) -> list[Wanted]:
    """What a run would send before any reply has come. By default, to the first model in the first variant."""
    benchmark = find_benchmark(split.benchmark)
    chosen = project.variant(benchmark, variant or benchmark.variants[0].name)
    name = model if model and is_model(model) else models_to_evaluate(project.config)[0]
    wanted: list[Wanted] = []
    # The ledger is an empty one, or a call that it holds would be replayed and not wanted.
    with tempfile.TemporaryDirectory() as empty, Caller(project, is_offline=True, ledger=Ledger(Path(empty))) as caller:
        caller.on_wanted = wanted.append
        session = LedgerSession(caller, benchmark.name, "1", item, "answer", name, chosen.params)
        ask = benchmark.ask_agent if is_agent(project.config, name) else benchmark.ask
        reply = wait_for(ask(item.inputs, chosen, session))
    if not wanted:
        raise RefusedInput(f"Nothing would be sent to {name} for {item.id}. {reply.error or ''}")
    return wanted


def graded_replies(
    project: Project, partition: Partition, item: Item, variant: str | None, round: str | None, log: Log
) -> dict[CollectionKey, Case]:
    """In each variant and round of the model, or in those that are named."""
    keys = project.manifests.matching(partition, variant, round)
    if not PartitionState(project, partition).is_current():
        with Launcher(project, log) as launcher:
            publish(launcher)
    state = PartitionState(project, partition)
    cases = {key: case for key in keys for case in Collection(state, key).cases("labels") if case.item.id == item.id}
    if not cases:
        raise RefusedInput(f"{partition.model} has not been asked {item.id}.")
    return cases
