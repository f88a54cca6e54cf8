"""Grade replies that were collected elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assets.evaluation.planner import Work, baselines_beside
from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput, name_some
from flawline.records import Import, ImportedCollection, Item
from flawline.registry import find_benchmark
from flawline.sandbox import NoSandbox
from pipelines.instance.launcher import Launcher
from pipelines.operations.imported_replies import check_import, store_import
from pipelines.operations.run import Evaluated, evaluate
from resources.progress import Log
from resources.project import Project
from resources.sandbox import open_sandbox
from schemas.names import IMPORT_PREFIX, Partition, check_name
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions


def import_replies(
    project: Project,
    name: str,
    path: Path | Sequence[Path],
    split_name: str,
    model: str | None,
    is_offline: bool,
    log: Log,
    index_base: str | None = None,
    scorer: str | None = None,
) -> Evaluated:
    benchmark = find_benchmark(name)
    split = Partition(name, check_name("split", split_name))
    project.variants(benchmark)  # Bad settings are refused before anything is stored.
    paths = [path] if isinstance(path, Path) else list(path)
    source, *more = (str(each.resolve() if each.exists() else each) for each in paths)
    options = {name: value for name, value in (("index_base", index_base), ("scorer", scorer)) if value is not None}
    frozen = project.splits.items(name, split_name) if project.splits.find(name, split_name) else None
    found, place = benchmark.read_import(paths, options, frozen), name_some(paths)
    if found.has_items and frozen is not None:
        released = benchmark.read_items(Path(source)).items
        found = _narrowed(benchmark, found, released, frozen)
    if not found.collections:
        raise RefusedInput(f"{place} holds no reply to any item of the split {split_name!r}.")
    collections = {}
    for each in _named(found.collections, model, place):
        partition = Partition(name, split_name, check_name("model", IMPORT_PREFIX + each.model))
        collections[partition.collection(each.variant, check_name("round", each.round))] = each
    for note in found.notes:
        log(note)
    if not found.has_items and split_name not in benchmark.builtin_splits:
        project.splits.manifest(name, split_name)
    if benchmark.needs_sandbox:
        _check_sandbox(project, log)
    # A freeze from the same files would tell the same again.
    with Launcher(project, lambda line: None if line in found.notes else log(line)) as launcher:
        if found.has_items:
            is_frozen = launcher.freeze(
                split, FreezeOptions(path=source, more_paths=more or None, index_base=index_base)
            )
        else:
            is_frozen = launcher.freeze_if_needed([split])
        if not is_frozen:
            return Evaluated(is_complete=False)
        for each in collections.values():
            check_import(place, each, project.splits.items(name, split_name), split_name)
        for key, each in collections.items():
            store_import(project, key, each, log)
        work: Work = {key.partition: RunOptions(offline=is_offline) for key in collections}
        floors = RunOptions(variants=list(dict.fromkeys(key.variant for key in collections)))
        return evaluate(launcher, work | baselines_beside(project, split, floors))


def _check_sandbox(project: Project, log: Log) -> None:
    try:
        if open_sandbox(project).name == "unsandboxed":
            log("The imported code will run with no sandbox, as [sandbox] asks.")
    except NoSandbox as missing:
        raise RefusedInput(f"Nothing was imported, because its code cannot be run. {missing}") from None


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


def _named(collections: Sequence[ImportedCollection], model: str | None, path: str) -> list[ImportedCollection]:
    """`--model` names the one model that the path holds, or picks among several."""
    if model is None:
        return list(collections)
    model, models = model.removeprefix(IMPORT_PREFIX), dict.fromkeys(each.model for each in collections)
    if len(models) == 1:
        return [replace(each, model=check_name("model", model)) for each in collections]
    if model not in models:
        raise RefusedInput(f"{path} holds several models, and --model must be one of them: {name_some(models, 20)}.")
    return [each for each in collections if each.model == model]
