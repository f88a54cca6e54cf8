"""The one place that says what a request has to do: which partitions, which of their collections, and which items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assets.evaluation.collection_settings import asking_header, judging_header, panel_for
from assets.evaluation.state import BEFORE_JUDGING, PartitionState
from flawline.benchmark import Baseline, Benchmark, Variant
from flawline.digests import digest
from flawline.errors import DamagedData, RefusedInput, name_some, suggest
from flawline.ordering import first_items
from flawline.records import Item
from flawline.registry import benchmarks, find_benchmark
from resources.models.catalog import find_model, is_agent, is_model
from resources.project import Project
from resources.storage.ledger import Ledger
from resources.storage.manifests import asks_alike
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, CollectionKey, Partition
from schemas.options.run import RunOptions
from schemas.stored.manifests import ItemRecord, Manifest

BASELINES = "baselines"
"""In a list of models, it asks for the baselines alone."""

Work = dict[Partition, RunOptions]


@dataclass(frozen=True)
class Plan:
    """A collection's manifest, with a record for each item asked for, and the items that have no final one."""

    manifest: Manifest
    variant: Variant
    pending: list[Item]

    @property
    def key(self) -> CollectionKey:
        return self.manifest.header.key


def baselines_of(benchmark: Benchmark) -> list[str]:
    return [f"{BASELINE_PREFIX}{name}" for name in benchmark.baselines]


def plan_run(project: Project, names: Sequence[str], models: Sequence[str], split: str, options: RunOptions) -> Work:
    """These models on the named benchmarks, or on all that have the split, with the baselines beside them."""
    chosen, work = _benchmarks(project, names, split, options), Work()
    models = [model for model in models if model != BASELINES]
    for benchmark in chosen:
        variants = [variant for variant in options.variants if variant in project.variants(benchmark)]
        own_options = options.model_copy(update={"variants": variants or [benchmark.variants[0].name]})
        for model in models:
            partition = Partition(benchmark.name, split, model)
            if len(chosen) == 1 or not _is_anothers(project, partition):
                check_partition(project, partition)
                work[partition] = as_asked_of(project, partition, own_options)
        asked = [each.variants for partition, each in work.items() if partition.benchmark == benchmark.name]
        if asked or not any(is_agent(project.config, model) for model in models):
            variants = list(dict.fromkeys(variant for each in asked or [own_options.variants] for variant in each))
            work |= baselines_beside(
                project, Partition(benchmark.name, split), options.model_copy(update={"variants": variants})
            )
    for model in set(models) - {partition.model for partition in work}:
        check_partition(project, Partition(chosen[0].name, split, model))
    return work


def as_asked_of(project: Project, partition: Partition, options: RunOptions) -> RunOptions:
    """An agent has its own way of working, so it is asked once, whichever variants are named."""
    if not is_agent(project.config, partition.model):
        return options
    return options.model_copy(update={"variants": [find_benchmark(partition.benchmark).agent_variant]})


def is_closed_to(project: Project, partition: Partition) -> bool:
    """Whether its model is an agent, and its benchmark takes none."""
    return is_agent(project.config, partition.model) and not find_benchmark(partition.benchmark).agent_variant


def baselines_beside(project: Project, partition: Partition, options: RunOptions) -> Work:
    """The same variants, rounds and items for each baseline. They are free, and need no budget."""
    free = options.model_copy(
        update={"budget_usd": None, "budget_name": None, "night_budget_usd": None, "batch": False}
    )
    baselines = find_benchmark(partition.benchmark).baselines
    names = [name for name, baseline in baselines.items() if _applies(project, partition, baseline)]
    return {partition._replace(model=f"{BASELINE_PREFIX}{name}"): free for name in names}


def _applies(project: Project, partition: Partition, baseline: Baseline) -> bool:
    """One that knows none of the items would show a floor for a shortcut that was never tried."""
    if baseline.knows is None or not project.splits.find(partition.benchmark, partition.split):
        return True
    try:
        return any(baseline.knows(item.inputs) for item in project.splits.items(partition.benchmark, partition.split))
    except DamagedData:  # The split's own check tells of it.
        return False


def missing_baselines(project: Project) -> list[tuple[Partition, RunOptions]]:
    """What the baselines lack of the items that models have been asked, as in a run of the UI."""
    headers = (project.manifests.header(key) for key in project.manifests.collections())
    asked = {header.key: header.items for header in headers if header and header.key.benchmark in benchmarks()}
    wanted: dict[CollectionKey, RunOptions] = {}
    for key, items in sorted(asked.items(), key=lambda each: each[1]):  # The largest comes last, and stands.
        if is_model(key.model) and key.variant in project.variants(find_benchmark(key.benchmark)):
            options = RunOptions(variants=[key.variant], round=key.round, limit=max(items, 1))
            for baseline, free in baselines_beside(project, key.partition, options).items():
                floor = baseline.collection(key.variant, key.round)
                if asked.get(floor, 0) < items:
                    wanted[floor] = free
    return [(floor.partition, options) for floor, options in wanted.items()]


def outdated_splits(project: Project, partitions: Iterable[Partition]) -> list[Partition]:
    """The splits behind these partitions that are still to be frozen, or whose table is outdated."""
    splits = dict.fromkeys(partition.without_model for partition in partitions)
    return [split for split in splits if not PartitionState(project, split).is_current()]


def has_work(project: Project, partition: Partition, options: RunOptions) -> bool:
    if not project.splits.find(partition.benchmark, partition.split):
        return True
    ledger, state = Ledger(project.ledger_folder), PartitionState(project, partition)
    for plan in plan_asking(project, partition, options, ledger):
        present = project.manifests.header(plan.key)
        if plan.pending or not present or not asks_alike(present, plan.manifest.header):
            return True
    selected = selected_collections(project, partition, options)
    return not state.is_current() or any(is_judging_due(state, key, ledger) for key in selected)


def _benchmarks(project: Project, names: Sequence[str], split: str, options: RunOptions) -> list[Benchmark]:
    """Unless they are named, benchmarks that lack the split or the variants are passed over."""
    chosen = [find_benchmark(name) for name in dict.fromkeys(names or benchmarks())]
    known_variants = {name for benchmark in chosen for name in project.variants(benchmark)}
    for variant in options.variants:
        if variant not in known_variants:
            raise RefusedInput(f"There is no variant {variant!r}.{suggest(variant, known_variants)}")
    if options.variants and not names:
        chosen = [benchmark for benchmark in chosen if project.variants(benchmark).keys() & set(options.variants)]
    return project.splits.having(chosen, split, are_named=bool(names))


def _is_anothers(project: Project, partition: Partition) -> bool:
    """A baseline or an import belongs to one benchmark."""
    if partition.model.startswith(BASELINE_PREFIX):
        return partition.model not in baselines_of(find_benchmark(partition.benchmark))
    if is_closed_to(project, partition):
        return True
    return not is_model(partition.model) and not project.manifests.collections(partition)


def check_partition(project: Project, partition: Partition) -> None:
    known = baselines_of(find_benchmark(partition.benchmark))
    if partition.model.startswith(BASELINE_PREFIX) and partition.model not in known:
        raise RefusedInput(f"{partition.benchmark} has no {partition.model}.{suggest(partition.model, known)}")
    if is_closed_to(project, partition):
        raise RefusedInput(f"{partition.model} is an agent, which works on analysis and not on {partition.benchmark}.")
    if partition.model.startswith(IMPORT_PREFIX) and not project.manifests.collections(partition):
        raise RefusedInput(f"Nothing has been imported as {partition.model} for the split {partition.split!r}.")


def selected_collections(project: Project, partition: Partition, options: RunOptions) -> list[CollectionKey]:
    """Unless it is named, a collection whose settings have changed is left alone: nothing is bought again unasked."""
    check_partition(project, partition)
    benchmark = find_benchmark(partition.benchmark)
    if options.rebuild_only:
        return []
    if partition.model.startswith(IMPORT_PREFIX):
        return project.manifests.collections(partition)
    existing = [] if options.names_collections() else project.manifests.collections(partition)
    if existing:
        return [key for key in existing if _would_ask_alike(project, key)]
    variants = dict.fromkeys(as_asked_of(project, partition, options).variants or [benchmark.variants[0].name])
    return [partition.collection(variant, round) for round in options.rounds() for variant in variants]


def _would_ask_alike(project: Project, key: CollectionKey) -> bool:
    header = project.manifests.header(key)
    if header is None or key.variant not in project.variants(find_benchmark(key.benchmark)):
        return False
    return not is_model(key.model) or asks_alike(header, asking_header(project, key))


def plan_asking(project: Project, partition: Partition, options: RunOptions, ledger: Ledger) -> list[Plan]:
    keys = selected_collections(project, partition, options)
    if partition.model.startswith(IMPORT_PREFIX):
        return []
    benchmark, items = find_benchmark(partition.benchmark), project.splits.items(partition.benchmark, partition.split)
    plans = []
    for key in keys:
        manifest = project.manifests.resume(asking_header(project, key), "replies")
        variant = project.variant(benchmark, key.variant)
        wanted = set(manifest.records)
        if options.names_collections() or not wanted:
            askable = [item for item in items if benchmark.is_asked(item, variant.base)]
            wanted |= {item.id for item in first_items(askable, options.limit)}
        asked = [item for item in items if item.id in wanted]
        manifest.records = {item.id: manifest.records.get(item.id) or ItemRecord(item_id=item.id) for item in asked}
        pending = [item for item in asked if not is_settled(project, manifest.records[item.id], ledger)]
        plans.append(Plan(manifest, variant, pending))
    return plans


def is_judging_due(state: PartitionState, key: CollectionKey, ledger: Ledger) -> bool:
    stored = state.project.manifests.load(key, "judging")
    if stored is None:
        return bool(panel_for(state.project, key))
    return (
        not asks_alike(stored.header, judging_header(state.project, key))
        or stored.header.judged_tables != digest(state.digests(key, BEFORE_JUDGING))
        or not all(is_settled(state.project, record, ledger) for record in stored.records.values())
    )


def is_settled(project: Project, record: ItemRecord, ledger: Ledger) -> bool:
    if not record.is_final or any(step.entry not in ledger.shard(step.shard) for step in record.steps):
        return False
    if record.timed_out_after_s is None:
        return True
    limits = (find_model(project.config, step.model).settings.timeout_s for step in record.steps if step.model)
    return max(limits) <= record.timed_out_after_s


def missing_entries(project: Project, key: CollectionKey, ledger: Ledger) -> str | None:
    """Where the ledger lacks what the collection's manifests rest on."""
    manifests = (project.manifests.load(key, "replies"), project.manifests.load(key, "judging"))
    steps = [step for each in manifests if each for record in each.records.values() for step in record.steps]
    lost = [step for step in steps if step.entry not in ledger.shard(step.shard)]
    places = dict.fromkeys(project.ledger_folder / step.shard / step.file for step in lost)
    return f"{name_some(places)}: the ledger lacks {len(lost)} entries of {key}." if lost else None
