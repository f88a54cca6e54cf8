"""items: a split, checked and then frozen under its name for good."""

from dataclasses import replace

from assets.collection import Collection
from assets.freshness import PartitionState
from assets.preparing import prepare
from assets.stage import Check, Stage, build_table, checks_of
from flawline.benchmark import BUILTIN_SPLITS, Benchmark
from flawline.checks import Finding
from flawline.digests import canonical_json, digest
from flawline.errors import RefusedInput
from flawline.ordering import stratified_order
from flawline.records import Dataset, Item, Json
from flawline.registry import find_benchmark
from resources.progress import Log
from resources.project import Project
from resources.splits import dataset_hash
from resources.table_store import CheckResult, Update
from schemas.freeze_options import FreezeOptions
from schemas.names import Partition, check_name
from schemas.tables import ITEMS

OVERLAP = Check("no_overlap", "warning", "No question of this split is in another.")


def _rows(collection: Collection) -> list[Json]:
    return _rows_of(list(collection.items.values()))


def _rows_of(items: list[Item]) -> list[Json]:
    content_hash = dataset_hash(items)
    return [
        {
            "item_id": item.id,
            "dataset_hash": content_hash,
            "position": position,
            "kind": item.kind,
            "group_id": item.group,
            "stratum": item.stratum,
            "inputs": canonical_json(item.inputs),
            "answer_key": canonical_json(item.key),
        }
        for position, item in enumerate(items)
    ]


STAGE = Stage(ITEMS, "A frozen split, with its content hash, source, seed and generator version.", _rows)


def item_checks(benchmark: Benchmark) -> list[Check]:
    outside = [Check(check.name, "error", check.description) for check in benchmark.key_checks]
    return [*checks_of(benchmark, ITEMS), OVERLAP, *outside]


def freeze(project: Project, split: Partition, options: FreezeOptions, log: Log = lambda note: None) -> Update:
    """The split's table. New items are frozen only if no check finds an error. The caller holds the split's lock."""
    benchmark, frozen = find_benchmark(split.benchmark), project.splits.find(split.benchmark, split.split)
    dataset = _dataset(project, benchmark, check_name("split", split.split), options, is_frozen=frozen is not None)
    for note in dataset.notes if dataset else ():
        log(note)
    items = dataset.items if dataset else project.splits.items(split.benchmark, split.split)
    version = dataset.generator_version if dataset else None
    project.splits.refuse_other_content(split.benchmark, split.split, items, version)

    passed = {name: found for name, found in (frozen.key_checks if frozen else {}).items() if found.status == "passed"}
    findings = {check.name: passed.get(check.name) or check.run(items) for check in benchmark.key_checks}
    checks = [CheckResult(name=name, severity="error", finding=finding) for name, finding in findings.items()]
    checks.append(CheckResult(name=OVERLAP.name, severity=OVERLAP.severity, finding=_overlap(project, split, items)))

    collection = Collection(PartitionState(project, split), split.collection())
    collection.items = {item.id: item for item in items}
    update = build_table(replace(STAGE, build=lambda _: _rows_of(items)), collection, checks)
    if dataset and update.frame is not None:
        is_builtin = not options.model_dump(exclude_none=True)
        project.splits.freeze(split.benchmark, split.split, dataset, findings, is_builtin)
    return replace(update, inputs=PartitionState(project, split).inputs(STAGE.name, split.collection()))


def _dataset(
    project: Project, benchmark: Benchmark, split: str, options: FreezeOptions, is_frozen: bool
) -> Dataset | None:
    """The items to freeze, in their order, or None to keep those that are frozen."""
    options.check()
    if split in BUILTIN_SPLITS and options.model_dump(exclude_none=True):
        raise RefusedInput(f"{split!r} is the name of a built-in split. Choose another with --split.")
    if options.path is not None:
        dataset = prepare(project, benchmark, options.path, options)
    elif options.hard or options.seed is not None or options.size is not None:
        # With no seed, the name stands in for one, so that the command can be repeated.
        seed = int(digest(split)[:8], 16) if options.seed is None else options.seed
        generate = benchmark.generate_hard if options.hard else benchmark.generate
        dataset = generate(seed, options.size)
    elif is_frozen:
        return None
    elif split in benchmark.builtin_splits:
        dataset = benchmark.builtin(split)
    else:
        raise RefusedInput(f"{benchmark.name} has no split {split!r} yet. Freeze it with --from PATH or --seed N.")
    return replace(dataset, items=stratified_order(dataset.items))


def _overlap(project: Project, split: Partition, items: list[Item]) -> Finding:
    own = {digest(item.inputs) for item in items}
    shared = {
        other.split: sum(digest(item.inputs) in own for item in project.splits.items(split.benchmark, other.split))
        for other in project.splits.all(split.benchmark)
        if other.split != split.split
    }
    if overlaps := [f"{count} with {name}" for name, count in shared.items() if count]:
        return Finding("failed", f"The split shares questions with others: {', '.join(overlaps)}.")
    return Finding("passed", f"No question is in any of {len(shared)} other splits.")


def ensure_items(project: Project, split: Partition) -> bool:
    """Freeze a built-in split on first use, and rebuild any split's outdated table. True if anything was done."""
    if split.split not in find_benchmark(split.benchmark).builtin_splits:
        project.splits.manifest(split.benchmark, split.split)
    with project.lock(*split):
        if PartitionState(project, split).is_current():
            return False
        update = freeze(project, split, FreezeOptions())
        project.tables.commit(STAGE.name, split, [update])
    if errors := [check.finding.message for check in update.checks if check.is_error]:
        raise RefusedInput(f"The items of {split} failed a check. {errors[0]}")
    return True
