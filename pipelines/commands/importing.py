"""`flawline import`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assets.freshness import PartitionState
from assets.importing import check_import, store_import
from assets.planning import baselines_of
from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput, name_some
from flawline.records import Import, ImportedCollection, Item
from flawline.registry import find_benchmark
from pipelines.commands.run import Work, evaluate
from pipelines.launcher import Launcher
from pipelines.terminal import say
from resources.project import Project
from schemas.freeze_options import FreezeOptions
from schemas.names import IMPORT_PREFIX, Partition, check_name
from schemas.run_options import RunOptions


def import_replies(name: str, path: Path, split_name: str, model: str | None, is_offline: bool) -> int:
    project, benchmark = Project.from_environment(), find_benchmark(name)
    split = Partition(name, check_name("split", split_name))
    project.variants(benchmark)  # Bad settings are refused before anything is stored.
    source = str(path.resolve() if path.exists() else path)
    found = benchmark.read_replies(path)
    if found.has_items and project.splits.find(name, split_name):
        released = benchmark.read_items(Path(source)).items
        found = _narrowed(benchmark, found, released, project.splits.items(name, split_name))
    if not found.collections:
        raise RefusedInput(f"{path} holds no reply to any item of the split {split_name!r}.")
    collections = {
        Partition(name, split_name, check_name("model", IMPORT_PREFIX + each.model)).collection(
            each.variant, check_name("round", each.round)
        ): each
        for each in _named(found.collections, model, path)
    }
    for note in found.notes:
        say(note)
    if not found.has_items and split_name not in benchmark.builtin_splits:
        project.splits.manifest(name, split_name)
    with Launcher(project) as launcher:
        if found.has_items or not PartitionState(project, split).is_current():
            options = FreezeOptions(path=source if found.has_items else None)
            if not launcher.freeze(split, options):
                return 1
        for each in collections.values():
            check_import(str(path), each, project.splits.items(name, split_name), split_name)
        for key, each in collections.items():
            store_import(project, key, each, say)
        work: Work = {key.partition: RunOptions(offline=is_offline) for key in collections}
        floors = RunOptions(variants=list(dict.fromkeys(key.variant for key in collections)))
        work |= {Partition(name, split_name, baseline): floors for baseline in baselines_of(benchmark)}
        return evaluate(project, launcher, work)


def _narrowed(benchmark: Benchmark, found: Import, released: Sequence[Item], frozen: Sequence[Item]) -> Import:
    """A split that was frozen from a part of this release takes the replies to that part."""
    by_id, ids = {item.id: item for item in released}, {item.id for item in frozen}
    if not all(item.id in by_id and benchmark.is_same_item(item, by_id[item.id]) for item in frozen):
        return found
    if len(frozen) == len(released):
        return found if all(by_id[item.id] == item for item in frozen) else replace(found, has_items=False)
    collections = [
        replace(each, completions=kept)
        for each in found.collections
        if (kept := {item_id: reply for item_id, reply in each.completions.items() if item_id in ids})
    ]
    note = f"The split has {len(frozen)} of the {len(released)} items. Replies to the others are not imported."
    return Import(collections, notes=(*found.notes, note))


def _named(collections: Sequence[ImportedCollection], model: str | None, path: Path) -> list[ImportedCollection]:
    """`--model` names the one model that the path holds, or picks among several."""
    if model is None:
        return list(collections)
    model, models = model.removeprefix(IMPORT_PREFIX), dict.fromkeys(each.model for each in collections)
    if len(models) == 1:
        return [replace(each, model=check_name("model", model)) for each in collections]
    if model not in models:
        raise RefusedInput(f"{path} holds several models, and --model must be one of them: {name_some(models, 20)}.")
    return [each for each in collections if each.model == model]
