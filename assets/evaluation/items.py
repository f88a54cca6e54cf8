"""items: a split, checked and then frozen under its name for good."""

from dataclasses import replace

import dagster as dg

from assets.budgets import freeze_budget
from assets.evaluation.collection import Collection, rules_of
from assets.evaluation.item_sources import dataset_of
from assets.evaluation.state import PartitionState
from assets.partitions import report_check, splits_of
from assets.tables.builder import Stage, build_table, checks_of
from assets.tables.presentation import Presentation
from assets.tables.table_asset import Events, conclude, table_asset
from flawline._long_texts import abridged, long_inputs
from flawline.benchmark import Benchmark
from flawline.checks import Finding
from flawline.digests import canonical_json, digest
from flawline.errors import RefusedInput
from flawline.records import Item, Json
from flawline.registry import find_benchmark
from resources.calls import Caller
from resources.dagster_resources import (
    FreezeOptionsResource,
    LedgerResource,
    ModelsResource,
    ProjectResource,
    SandboxResource,
    caller_of,
    partition_of,
)
from resources.progress import Log
from resources.project import Project
from resources.storage.item_files import dataset_hash
from resources.storage.tables import CheckResult, Update
from schemas.checks.catalogue import Check
from schemas.names import Partition, check_name
from schemas.options.freeze import FreezeOptions
from schemas.tables import ITEMS

OVERLAP = Check("no_overlap", "warning", "No question of this split is in another.")


def items_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    checks = item_checks(benchmark)

    @table_asset(benchmark.name, STAGE, checks, splits_of(benchmark.name))
    def items(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        freeze: FreezeOptionsResource,
        models: ModelsResource,
        ledger: LedgerResource,
        sandbox: SandboxResource,
    ) -> Events:
        """A frozen split, with its content hash, source, seed and generator version."""
        split = partition_of(benchmark.name, context.partition_key)
        opened = project.hold(split, context.log.warning)
        with caller_of(opened, models, ledger, sandbox, freeze_budget(opened, freeze)) as caller:
            update = freeze_items(caller, split, freeze, context.log.warning)
        shown = Presentation(STAGE, PartitionState(opened, split), [update])
        yield from conclude(shown, checks, _origin(opened, split))

    return items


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
            "inputs": canonical_json(abridged(item.inputs)),
            "answer_key": canonical_json(item.key),
            "is_long": bool(long_inputs(item.inputs)),
        }
        for position, item in enumerate(items)
    ]


STAGE = Stage(ITEMS, Collection, _rows)


def item_checks(benchmark: Benchmark) -> list[Check]:
    outside = [Check(check.name, "error", check.description) for check in benchmark.key_checks]
    return [*checks_of(ITEMS, rules_of(benchmark, ITEMS)), OVERLAP, *outside]


def freeze_items(caller: Caller, split: Partition, options: FreezeOptions, log: Log = lambda note: None) -> Update:
    """The split's table. New items are frozen only if no check finds an error. The split's lock must be held."""
    project, benchmark = caller.project, find_benchmark(split.benchmark)
    frozen = project.splits.find(split.benchmark, check_name("split", split.split))
    dataset = dataset_of(caller, benchmark, split.split, options, is_frozen=frozen is not None)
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
        update = freeze_items(Caller(project, is_offline=True), split, FreezeOptions())
        project.tables.commit(STAGE.name, split, [update])
    errors = [check.finding.message for check in update.checks if check.is_error]
    if errors:
        raise RefusedInput(f"The items of {split} failed a check. {errors[0]}")
    return True


def report_items(context: dg.AssetExecutionContext, project: Project, split: Partition, is_new: bool) -> None:
    """Shows the UI a split that another job froze, with its checks. `items` cannot share a job with models."""
    key = dg.AssetKey([split.benchmark, STAGE.name])
    earlier = dg.AssetRecordsFilter(key, asset_partitions=[split.split])
    if not is_new and context.instance.fetch_materializations(earlier, limit=1).records:
        return
    shown = Presentation(STAGE, PartitionState(project, split), [])
    metadata = shown.metadata() | _origin(project, split)
    context.log_event(dg.AssetMaterialization(key, partition=split.split, metadata=metadata))
    for result in shown.check_results(item_checks(find_benchmark(split.benchmark))):
        report_check(context.instance, context.run.run_id, result, key, split)


def _origin(project: Project, split: Partition) -> Json:
    frozen = project.splits.find(split.benchmark, split.split)
    shown = {"dataset_hash", "source", "seed", "generator_version"}
    return frozen.model_dump(include=shown, exclude_none=True) if frozen else {}
