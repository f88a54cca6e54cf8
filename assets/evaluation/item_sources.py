"""Where a split's items come from: a benchmark's generator, or a path, read with a model if the user names one."""

from dataclasses import replace
from pathlib import Path

from flawline.benchmark import BUILTIN_SPLITS, Benchmark
from flawline.digests import digest
from flawline.errors import RefusedInput
from flawline.ordering import stratified_order
from flawline.records import Dataset, Item
from resources.calls import Caller
from resources.event_loop import wait_for
from resources.models.catalog import find_model
from resources.session import LedgerSession
from schemas.options.freeze import FreezeOptions

_REMOTE = ("hf:", "https:")
_ROUND = "1"


def locate(folder: Path, written: str) -> Path:
    """An address on the hub stays as it is written."""
    return Path(written) if written.startswith(_REMOTE) else folder / Path(written).expanduser()


def dataset_of(
    caller: Caller, benchmark: Benchmark, split: str, options: FreezeOptions, is_frozen: bool
) -> Dataset | None:
    """The items to freeze, in their order, or None to keep those that are frozen."""
    options.check()
    if split in BUILTIN_SPLITS and options.model_dump(exclude_none=True):
        raise RefusedInput(f"{split!r} is the name of a built-in split. Choose another with --split.")
    if options.path is not None:
        dataset = _read(caller, benchmark, options.path, options)
    elif options.hard or options.family or options.seed is not None or options.size is not None:
        # With no seed, the name stands in for one, so that the command can be repeated.
        seed = int(digest(split)[:8], 16) if options.seed is None else options.seed
        if options.family:
            dataset = benchmark.generate_families(options.family, seed, options.size, bool(options.hard))
        else:
            generate = benchmark.generate_hard if options.hard else benchmark.generate
            dataset = generate(seed, options.size)
    elif is_frozen:
        return None
    elif split in benchmark.builtin_splits:
        dataset = benchmark.builtin(split)
    else:
        raise RefusedInput(f"{benchmark.name} has no split {split!r} yet. Freeze it with --from PATH or --seed N.")
    return replace(dataset, items=stratified_order(dataset.items))


def _read(caller: Caller, benchmark: Benchmark, written: str, options: FreezeOptions) -> Dataset:
    project = caller.project
    path, given, model = locate(project.folder, written), options.for_benchmark(), options.model
    if not given:
        return benchmark.read_items(path)
    if options.tune_list is not None:
        given["tune_list"] = str(locate(project.folder, options.tune_list))
    if options.more_paths:
        given["more_paths"] = [str(locate(project.folder, each)) for each in options.more_paths]
    if model is None:
        return wait_for(benchmark.prepare_items(path, given, None))
    find_model(project.config, model)

    def session_for(item: Item) -> LedgerSession:
        return LedgerSession(caller, benchmark.name, _ROUND, item, "freeze", model)

    return wait_for(benchmark.prepare_items(path, given, session_for))
